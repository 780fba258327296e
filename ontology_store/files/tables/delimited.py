"""CSV, TSV and plain lists."""

import csv
import io
import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice

from ontology_store.errors import InvalidInputError
from ontology_store.files.document import Choices, Document
from ontology_store.files.limits import MAX_CELLS, MAX_ROWS, check_count
from ontology_store.files.notes import Notes
from ontology_store.files.tables.header import HEADER_WITHIN, Header, Row, find_header, no_header
from ontology_store.files.tables.rows import TableReader
from ontology_store.schema import Value
from ontology_store.validation import at, clean_value

DELIMITERS = {"csv": ",", "tsv": "\t"}

_USUAL = ",;\t"
# Excel's own way to name the delimiter.
_DECLARED = re.compile(r'\s*"?sep=([^\w\n" ])"?[,;\t ]*(?=\n)', re.IGNORECASE)
_LINE = re.compile(r".*\n|.+")
_BULLET = re.compile(r"\s*(?:[-*•]|\d+[.)])\s+")
# A spreadsheet runs a cell that starts with one of these signs, unless an apostrophe comes first.
# In much of Europe it starts a cell at each semicolon, whatever the file's own delimiter.
_FORMULA = re.compile(r"(?<![^;])(?='*[=+\-@])")
_GUARD = re.compile(r"(?<![^;])'(?='*[=+\-@])")


def parse_list(text: str, slot: str, domain: str | None) -> Document:
    check_count(text.count("\n"), MAX_ROWS, "lines")
    notes = Notes()
    values: list[Value] = []
    has_bullets = all(_BULLET.match(line) for _, line in _filled_lines(text))
    for number, line in _filled_lines(text):
        if has_bullets and not values:
            notes.add("Bullets and numbering were taken off, as in", line.strip())
        with at(f"Line {number}"):
            values.append(clean_value(Value(_BULLET.split(line, 1)[-1] if has_bullets else line)))
    return Document(lists={slot: values}, notes=notes.sentences(), domain=domain)


def _filled_lines(text: str) -> Iterator[tuple[int, str]]:
    return ((number, line[0]) for number, line in enumerate(_LINE.finditer(text), 1) if line[0].strip())


def looks_like_table(text: str, choices: Choices) -> bool:
    """For text whose name does not say. One known heading is too little: it could be a value."""
    header = _best_header(text, ",", choices)[1]
    return header is not None and header.rank > (0 if choices.columns else 1)


def parse_table(text: str, choices: Choices, usual_delimiter: str) -> Document:
    check_count(text.count("\n"), MAX_ROWS, "lines")
    delimiter, header = _best_header(text, usual_delimiter, choices)
    if header is None:
        raise no_header(_top(text, delimiter), choices)
    check_count(text.count(delimiter), MAX_CELLS, "cells")
    # Being strict is what finds a quote left open, but it would also refuse a space after a closing one.
    trimmed = re.sub(f'(?<!")" ++(?={re.escape(delimiter)}|$)', '"', text, flags=re.MULTILINE)
    reader = TableReader(choices, "Line")
    reader.read(header, _no_wider(header, _rows(trimmed, delimiter, strict=True)), choices.slot)
    return reader.document()


def _best_header(text: str, usual_delimiter: str, choices: Choices) -> tuple[str, Header | None]:
    """The delimiter is the one that shows the likeliest header, or else the one that parts most rows."""
    declared = _DECLARED.match(text)
    tops = {each: _top(text, each) for each in (declared[1] if declared else usual_delimiter + _USUAL)}
    headers = {delimiter: find_header(rows, choices) for delimiter, rows in tops.items()}
    if any(header and header.roles for header in headers.values()):
        return max(headers.items(), key=lambda pair: _merit(pair[1]))
    # Any text passes for a row of slots' names, so such a header says nothing of its delimiter.
    parted = {delimiter: sum(len(cells) > 1 for _, cells in rows) for delimiter, rows in tops.items()}
    # A tie goes against the comma, which titles and decimals hold too.
    delimiter = max(parted, key=lambda each: (parted[each], parted[each] > 0 and each != ","))
    return delimiter, headers[delimiter]


def _top(text: str, delimiter: str) -> list[Row]:
    return list(islice(_rows(text[: csv.field_size_limit() - 1], delimiter, strict=False), HEADER_WITHIN))


def _merit(header: Header | None) -> tuple[int, ...]:
    return (header.rank, len(header.cells) > 1, -header.number) if header else ()


def _rows(text: str, delimiter: str, strict: bool) -> Iterator[Row]:
    declared = _DECLARED.match(text)
    skipped = declared[0].count("\n") if declared else 0
    lines = (line[0] for line in _LINE.finditer(text, declared.end() if declared else 0))
    reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=True, strict=strict)
    number = skipped + 1
    try:
        for cells in reader:
            yield number, [_GUARD.sub("", cell.strip()) for cell in cells]
            number = skipped + reader.line_num + 1
    except csv.Error as error:
        raise InvalidInputError(f"Line {number}: {error}. Check its quotes.") from None


def _no_wider(header: Header, rows: Iterable[Row]) -> Iterator[Row]:
    for number, cells in rows:
        if number > header.number and any(cells[len(header.cells) :]):
            raise InvalidInputError(
                f"Line {number}: It has more cells than the header. "
                "Put quotes round a value that holds a comma."
            )
        yield number, cells


def dump_table(rows: Iterable[Sequence[str]], delimiter: str) -> str:
    text = io.StringIO()
    writer = csv.writer(text, delimiter=delimiter, lineterminator="\n")
    writer.writerows([_FORMULA.sub("'", cell) for cell in row] for row in rows)
    return text.getvalue()
