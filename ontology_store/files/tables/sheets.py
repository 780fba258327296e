"""Which sheets of a workbook are read, and for which slots."""

from collections.abc import Iterable
from itertools import chain, islice

from ontology_store.errors import InvalidInputError
from ontology_store.files.document import Choices, Document
from ontology_store.files.notes import Notes
from ontology_store.files.tables.header import HEADER_WITHIN, Header, Row, find_header, names_slot, no_header
from ontology_store.files.tables.rows import TableReader, slot_id
from ontology_store.files.tables.xlsx import Workbook
from ontology_store.names import quoted
from ontology_store.validation import at

Tables = dict[str, tuple[Header, Iterable[Row]]]


def parse_workbook(data: bytes, choices: Choices) -> Document:
    book, reader = Workbook(data), TableReader(choices, "Row")
    titles = _chosen(book, choices.sheet, reader.notes)
    tables = _tables(book, titles, choices, reader.notes)
    if not tables:
        raise no_header(islice(book.rows(titles[0]), HEADER_WITHIN) if titles else (), choices)
    if choices.slot is not None:
        tables = _for_slot(tables, choices.slot, reader.notes)
    for title, (header, rows) in tables.items():
        named = slot_id(title, choices.domain) if choices.domain or "-" in title else None
        with at(f"Sheet {quoted(title)}"):
            reader.read(header, rows, choices.slot or (None if _names_slots(header) else named))
    return reader.document()


def _tables(book: Workbook, titles: Iterable[str], choices: Choices, notes: Notes) -> Tables:
    tables: Tables = {}
    for title in titles:
        rows = book.rows(title)
        top = list(islice(rows, HEADER_WITHIN))
        if header := find_header(top, choices):
            tables[title] = header, chain(top, rows)
        elif any(any(cells) for _, cells in chain(top, rows)):
            notes.add('Sheets with no "value" column were not read', title)
    if any(header.roles for header, _ in tables.values()):
        # Any text passes for a column of a slot, so beside proper tables such a sheet is taken for remarks.
        remarks = [title for title, (header, _) in tables.items() if not header.roles]
        notes.add('Sheets with no "value" column were not read', *remarks)
        return {title: table for title, table in tables.items() if title not in remarks}
    return tables


def _chosen(book: Workbook, sheet: str | None, notes: Notes) -> list[str]:
    if sheet is None:
        notes.add("Hidden sheets were not read", *(t for t, shown in book.is_visible.items() if not shown))
        return [title for title, shown in book.is_visible.items() if shown]
    if found := [title for title in book.is_visible if title.strip().casefold() == sheet.strip().casefold()]:
        return found
    raise InvalidInputError(
        f"No sheet {quoted(sheet)}. Choose from: {', '.join(map(quoted, book.is_visible))}."
    )


def _for_slot(tables: Tables, slot: str, notes: Notes) -> Tables:
    """Of the sheets that do not say whose values they hold, only one can be the slot's."""
    unnamed = [title for title, (header, _) in tables.items() if not _names_slots(header)]
    own = [title for title in unnamed if names_slot(title, slot)]
    if len(tables) == 1:
        return tables
    if len(unnamed) == len(tables) and not own:
        raise InvalidInputError(
            f"Several sheets have values: {', '.join(map(quoted, tables))}. Name one with --sheet."
        )
    others = [title for title in unnamed if title not in own]
    notes.add("Sheets not named for the slot were not read, unless given as --sheet", *others)
    return {title: table for title, table in tables.items() if title not in others}


def _names_slots(header: Header) -> bool:
    return "slot" in header.roles.values()
