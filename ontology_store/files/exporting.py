"""Writing an ontology, or its values as a table, over no file whose content would be lost."""

import os
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Literal

from ontology_store.errors import InvalidInputError
from ontology_store.files.disk import read_bytes, read_text, replace_file
from ontology_store.files.document import Document, parse_ontology
from ontology_store.files.formats import dump, read_file
from ontology_store.files.synonyms import join_synonyms
from ontology_store.files.tables.delimited import DELIMITERS, dump_table
from ontology_store.files.trees import parse_tree
from ontology_store.names import quoted, unknown_name
from ontology_store.schema import Ontology, Value

Kind = Literal["yaml", "json", "csv", "tsv", "xlsx"]

_KINDS: dict[str, Kind] = {
    ".yaml": "yaml",
    ".yml": "yaml",
    ".json": "json",
    ".csv": "csv",
    ".tsv": "tsv",
    ".xlsx": "xlsx",
}
_HEADER = ("slot", "value", "synonyms", "id")
_SHEET = "dst values"
# A spreadsheet cuts a longer cell without a word.
_LONGEST_CELL = 32_767


def kind_of(path: str | os.PathLike[str]) -> Kind:
    if (kind := _KINDS.get(Path(path).suffix.lower())) is None:
        raise InvalidInputError(f"Cannot export to {path}. End its name with one of: {', '.join(_KINDS)}.")
    return kind


def is_table(kind: Kind) -> bool:
    return kind not in ("yaml", "json")


def value_lists(ontology: Ontology, slot: str | None) -> dict[str, Sequence[Value]]:
    """Every list that has values, or the one that `slot` uses, which may be another slot's."""
    slots = ontology.slots
    if slot is None:
        return {name: found.values for name, found in slots.items() if found.values}
    if slot not in slots:
        raise unknown_name("slot", slot, slots)
    return {slot: slots[slots[slot].values_from or slot].values}


def render(ontology: Ontology, kind: Kind, slot: str | None = None) -> bytes:
    if kind == "yaml" or kind == "json":
        if slot is not None:
            raise InvalidInputError("--slot is for a table of values. Export to .csv, .tsv or .xlsx.")
        return dump(ontology, kind).encode()
    lists = value_lists(ontology, slot)
    if not (count := sum(map(len, lists.values()))):
        raise InvalidInputError(f"{slot or 'The ontology'} lists no values for a table. Export it as YAML.")
    if kind != "xlsx":
        return dump_table(_rows(lists), DELIMITERS[kind]).encode()
    from ontology_store.files.tables.xlsx import ROWS_IN_A_SHEET, dump_workbook

    if count >= ROWS_IN_A_SHEET:
        raise InvalidInputError(f"{count:,} values are more than a sheet holds. Export them as CSV.")
    return dump_workbook(list(_rows(lists)), _SHEET)


def _rows(lists: dict[str, Sequence[Value]]) -> Iterator[Sequence[str]]:
    yield _HEADER
    for slot, values in lists.items():
        for value in values:
            if len(synonyms := join_synonyms(value.synonyms)) >= _LONGEST_CELL:
                raise InvalidInputError(
                    f"The synonyms of {quoted(value.value)} are more than a cell holds. Export as YAML."
                )
            yield slot, value.value, synonyms, value.id or ""


def write_file(
    path: str | os.PathLike[str],
    ontology: Ontology,
    slot: str | None = None,
    never_held: Callable[[Document], Iterable[str]] = lambda _: (),
) -> None:
    """`never_held` names what only the file that is there now has. If there is any, that file stays."""
    kind = kind_of(path)
    content = render(ontology, kind, slot)
    # Without this mark, Excel reads UTF-8 in the machine's own encoding.
    mark = "\ufeff".encode() if kind in DELIMITERS and not content.isascii() else b""
    try:
        if lost := next(iter(never_held(_replaced(Path(path), kind, slot))), None):
            raise InvalidInputError(
                f"{path} exists, and the store has never held {lost}. "
                "Import the file first, delete it, or export to another name."
            )
        replace_file(Path(os.path.realpath(path)), mark, content)
    except OSError as error:
        raise InvalidInputError(f"Cannot write {path}: {error.strerror}. Check the path.") from None


def _replaced(path: Path, kind: Kind, slot: str | None) -> Document:
    """What is there now. Dialogues, schemas and price lists have the same suffixes, and are refused."""
    if not path.exists():
        return Document()
    if not os.access(path, os.W_OK):
        raise InvalidInputError(f"{path} is read-only. Export to another name.")
    if path.is_file():
        with suppress(InvalidInputError):
            if not path.stat().st_size:
                return Document()
            if not is_table(kind):
                return parse_ontology(parse_tree(read_text(path), kind == "json"))
            if document := _exported_table(path, kind, slot):
                return document
    what = f"an export of {slot or 'values'}" if is_table(kind) else "an ontology"
    raise InvalidInputError(f"{path} exists and is not {what}. Export to another name, or delete it first.")


def _exported_table(path: Path, kind: Kind, slot: str | None) -> Document | None:
    """None unless it is laid out as an export is, with nothing in it that this one has no place for."""
    if kind == "xlsx":
        from ontology_store.files.tables.xlsx import Workbook

        fits = list(Workbook(bytes(read_bytes(path))).is_visible) == [_SHEET]
    else:
        fits = read_text(path).startswith(dump_table([_HEADER], DELIMITERS[kind]))
    if not fits or (document := read_file(path)).notes:
        return None
    return document if slot is None or list(document.lists) == [slot] else None
