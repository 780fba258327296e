"""From a table's rows to the values of slots, whichever kind of file the rows came from."""

from collections.abc import Iterable, Iterator, Mapping, Sequence

from ontology_store.errors import InvalidInputError
from ontology_store.files.document import Choices, Document
from ontology_store.files.limits import MAX_ROWS, check_count
from ontology_store.files.naming import as_name
from ontology_store.files.notes import Notes
from ontology_store.files.synonyms import split_synonyms
from ontology_store.files.tables.header import Header, Row
from ontology_store.names import quoted
from ontology_store.schema import Value
from ontology_store.text import loose_key
from ontology_store.validation import clean_value


class BadCell(str):
    """Says why a cell cannot be read. That is an error only in a column that is used."""


class TableReader:
    """Gathers one table, or the sheets of a workbook. `unit` is what a message calls a row."""

    def __init__(self, choices: Choices, unit: str) -> None:
        self.notes = Notes()
        self._choices = choices
        self._unit = unit
        self._lists: dict[str, list[Value]] = {}
        self._count = 0

    def read(self, header: Header, rows: Iterable[Row], slot: str | None) -> None:
        """`slot` takes the values of a table that names none."""
        _check_roles(header, slot)
        above = {"slot": slot or ""}
        for number, cells in self._body(header, rows):
            try:
                for owner, value in self._entries(header, cells, above):
                    self._lists.setdefault(owner, []).append(value)
                    self._count += 1
            except InvalidInputError as error:
                raise InvalidInputError(f"{self._unit} {number}: {error}") from None
            check_count(self._count, MAX_ROWS, "values")
        unread = (cell for place, cell in enumerate(header.cells) if cell and place not in header.roles)
        self.notes.add("Columns that were not read", *(unread if header.roles else ()))

    def document(self) -> Document:
        lists, slot = self._lists, self._choices.slot
        if slot is not None:
            others = [name for name in lists if not _is_slot(name, slot)]
            self.notes.add("Rows for other slots were left out", *others)
            lists = {slot: [value for name in lists if _is_slot(name, slot) for value in lists[name]]}
        return Document(lists=lists, notes=self.notes.sentences(), domain=self._choices.domain)

    def _body(self, header: Header, rows: Iterable[Row]) -> Iterator[Row]:
        headed = {place for place, cell in enumerate(header.cells) if cell}
        for number, cells in rows:
            if not any(cells) or cells == header.cells:
                continue
            if number < header.number:
                self.notes.add("Rows above the header were not read", next(filter(None, cells)))
                continue
            for place, cell in enumerate(cells):
                if cell and place not in headed:
                    self.notes.add("Cells under no heading were not read", cell)
            yield number, cells

    def _entries(
        self, header: Header, cells: Sequence[str], above: dict[str, str]
    ) -> Iterator[tuple[str, Value]]:
        if not header.roles:
            for heading, cell in zip(header.cells, cells, strict=False):
                if heading and cell:
                    yield slot_id(heading, self._choices.domain), clean_value(Value(_readable(cell)))
            return
        row = _by_role(header.roles, cells)
        if not row.keys() & {"value", "synonyms", "id"}:
            # A group's title, a total, or a slot that lists nothing.
            self.notes.add("Rows with no value were left out", next(filter(None, cells)))
        else:
            synonyms = (part for line in row.get("synonyms", "").split("\n") for part in split_synonyms(line))
            value = clean_value(Value(row.get("value", ""), tuple(synonyms), row.get("id")))
            yield self._owner(header, row, above), value
        above |= {role: row[role] for role in ("slot", "domain") if role in row}

    def _owner(self, header: Header, row: Mapping[str, str], above: Mapping[str, str]) -> str:
        """A grouped table, or one with merged cells, names each slot and domain once."""
        slot = row.get("slot") or above["slot"]
        if not slot:
            raise InvalidInputError("It names no slot. Fill that in, or give --slot.")
        if "slot" not in row and "slot" in header.roles.values() and slot != self._choices.slot:
            self.notes.add("Rows that name no slot went to the one above them", slot)
        if slot == self._choices.slot:
            return slot
        return slot_id(slot, row.get("domain") or above.get("domain") or self._choices.domain)


def slot_id(name: str, domain: str | None) -> str:
    """A heading such as "Crust type" becomes `crust_type`."""
    if not domain:
        return name
    if name.casefold().startswith(f"{domain.casefold()}-"):
        return domain + name[len(domain) :]
    return f"{domain}-{as_name(name).lower()}"


def _is_slot(name: str, slot: str) -> bool:
    return name.casefold() == slot.casefold() or loose_key(name) == loose_key(slot.partition("-")[2])


def _check_roles(header: Header, slot: str | None) -> None:
    roles = list(header.roles.values())
    if roles and slot is None and "slot" not in roles:
        raise InvalidInputError('It has no "slot" column. Add one, or name the slot with --slot.')
    for role in roles:
        if role != "synonyms" and roles.count(role) > 1:
            raise InvalidInputError(f"It has two {quoted(role)} columns. Keep one.")


def _by_role(roles: Mapping[int, str], cells: Sequence[str]) -> dict[str, str]:
    """The cells that are filled. Several columns of synonyms count as the lines of one cell."""
    row: dict[str, str] = {}
    for place, cell in enumerate(cells):
        if cell and (role := roles.get(place)) and _readable(cell):
            row[role] = f"{row[role]}\n{cell}" if role in row else cell
    return row


def _readable(cell: str) -> str:
    if isinstance(cell, BadCell):
        raise InvalidInputError(cell)
    return cell
