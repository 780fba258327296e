"""Values as a table (CSV, TSV) or as a plain list."""

import csv
import io
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import islice

from ontology_store.errors import InvalidInputError
from ontology_store.files.document import Document
from ontology_store.names import quoted
from ontology_store.schema import Value
from ontology_store.validation import at, clean_value

_COLUMNS = {
    "value": "value",
    "values": "value",
    "slot": "slot",
    "synonyms": "synonyms",
    "synonym": "synonyms",
    "id": "id",
}
_DELIMITERS = ",;\t"
# A title or a note may stand above the header.
_HEADER_WITHIN = 20
_SYNONYM = re.compile(r"(?:\\[\\|]|[^|])+")


def split_synonyms(cell: str) -> tuple[str, ...]:
    """Synonyms are parted by `|`. A backslash before a bar or a backslash makes that plain text."""
    parts = (re.sub(r"\\([\\|])", r"\1", part).strip() for part in _SYNONYM.findall(cell))
    return tuple(filter(None, parts))


def join_synonyms(synonyms: Iterable[str]) -> str:
    return "|".join(re.sub(r"[\\|]", r"\\\g<0>", synonym) for synonym in synonyms)


def parse_list(text: str) -> list[Value]:
    values = []
    for number, line in enumerate(text.split("\n"), 1):
        if line.strip():
            with at(f"Line {number}"):
                values.append(clean_value(Value(line)))
    return values


def parse_table(text: str, slot: str | None, usual_delimiter: str) -> Document:
    """With `slot`, rows that name no slot go to it, and rows that name another are left out."""
    delimiter, start, header = _find_header(text, usual_delimiter)
    columns = _columns(header)
    if slot is None and "slot" not in columns:
        raise InvalidInputError('It has no "slot" column. Add one, or name the slot with --slot.')
    lists: dict[str, list[Value]] = {}
    for line, cells in _rows(text, delimiter, strict=True):
        if line > start and any(cells) and cells != header:
            with at(f"Line {line}"):
                owner, value = _entry(cells, columns, len(header), slot)
            lists.setdefault(owner, []).append(value)
    unread = [name for name in header if name and name.casefold() not in _COLUMNS]
    notes = [f"The column {quoted(name)} was not read." for name in unread]
    if slot is not None:
        notes += [f"The rows for {quoted(other)} were left out." for other in lists if other != slot]
        lists = {slot: lists.get(slot, [])}
    return Document(lists=lists, notes=tuple(notes))


def _rows(text: str, delimiter: str, strict: bool) -> Iterator[tuple[int, list[str]]]:
    # Being strict is what finds a quote left open, but it would also refuse a space after a closing one.
    trimmed = re.sub(f'(?<!")" +(?={delimiter}|$)', '"', text, flags=re.MULTILINE) if strict else text
    reader = csv.reader(io.StringIO(trimmed), delimiter=delimiter, skipinitialspace=True, strict=strict)
    line = 1
    try:
        for cells in reader:
            yield line, [cell.strip() for cell in cells]
            line = reader.line_num + 1
    except csv.Error as error:
        raise InvalidInputError(f"Line {line}: {error}. Check its quotes.") from None


def _find_header(text: str, usual_delimiter: str) -> tuple[str, int, list[str]]:
    """The row that names the most known columns, "value" among them, and the delimiter that shows them."""
    best, found = 0, None
    top = text[: csv.field_size_limit() - 1]
    for delimiter in dict.fromkeys(usual_delimiter + _DELIMITERS):
        for line, cells in islice(_rows(top, delimiter, strict=False), _HEADER_WITHIN):
            names = {_COLUMNS.get(cell.casefold()) for cell in cells} - {None}
            if "value" in names and len(names) > best:
                best, found = len(names), (delimiter, line, cells)
    if found is None:
        raise InvalidInputError(
            'No header with a "value" column. Add one; "slot", "synonyms" and "id" are optional. '
            "A bare list of values is read from a .txt file."
        )
    return found


def _columns(header: Sequence[str]) -> dict[str, int]:
    columns: dict[str, int] = {}
    for place, cell in enumerate(header):
        name = _COLUMNS.get(cell.casefold())
        if name and columns.setdefault(name, place) != place:
            raise InvalidInputError(f'It has two "{name}" columns. Keep one.')
    return columns


def _entry(
    cells: Sequence[str], columns: Mapping[str, int], width: int, slot: str | None
) -> tuple[str, Value]:
    if any(cells[width:]):
        raise InvalidInputError(
            "It has more cells than the header. Put quotes round a value that holds a comma."
        )
    row = {name: cells[place] for name, place in columns.items() if place < len(cells)}
    owner = row.get("slot") or slot
    if owner is None:
        raise InvalidInputError("It names no slot. Fill that in, or give --slot.")
    value = Value(row.get("value", ""), split_synonyms(row.get("synonyms", "")), row.get("id") or None)
    return owner, clean_value(value)
