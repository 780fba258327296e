"""Reading the ontology as it was at a revision."""

import json
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import UTC
from itertools import groupby, islice
from typing import Any, NamedTuple, TypeVar

from sqlalchemy import ColumnElement, Connection, Table, and_, func, or_, select

from ontology_store.changes import Kind, Part, Revision
from ontology_store.lookup import Form
from ontology_store.schema import Domain, Intent, Ontology, Slot, Value
from ontology_store.sql.tables import form_versions, list_versions, part_versions, revisions

T = TypeVar("T")
PartKey = tuple[Kind, str]

# Within every database's limit on the parameters of one statement.
IN_ONE_QUERY = 900

_forms = form_versions.c


def batches(items: Iterable[T], size: int = IN_ONE_QUERY) -> Iterator[list[T]]:
    iterator = iter(items)
    while batch := list(islice(iterator, size)):
        yield batch


def _live(table: Table, revision: int) -> ColumnElement[bool]:
    return and_(table.c.added <= revision, or_(table.c.removed.is_(None), table.c.removed > revision))


class Placed(NamedTuple):
    position: int
    part: Part


def read_parts(connection: Connection, revision: int) -> dict[PartKey, Placed]:
    query = select(part_versions).where(_live(part_versions, revision)).order_by(part_versions.c.position)
    return {
        (row.kind, row.name): Placed(row.position, _part(row.kind, json.loads(row.definition)))
        for row in connection.execute(query)
    }


def _part(kind: Kind, fields: dict[str, Any]) -> Part:
    if kind == "slot":
        return Slot(**{**fields, "hours": fields["hours"] and tuple(fields["hours"])})
    return Domain(**fields) if kind == "domain" else Intent(**fields)


def assemble(parts: Iterable[Part], values: Mapping[str, Iterable[Value]] | None = None) -> Ontology:
    domains: list[Domain] = []
    slots: dict[str, list[Slot]] = {}
    intents: dict[str, list[Intent]] = {}
    for part in parts:
        if isinstance(part, Domain):
            domains.append(part)
        elif isinstance(part, Intent):
            intents.setdefault(part.domain, []).append(part)
        else:
            slot = replace(part, values=tuple(values.get(part.id, ()))) if values else part
            slots.setdefault(part.domain, []).append(slot)
    return Ontology(
        tuple(
            replace(
                domain, slots=tuple(slots.get(domain.name, ())), intents=tuple(intents.get(domain.name, ()))
            )
            for domain in domains
        )
    )


class FormRow(NamedTuple):
    position: int
    rank: int
    serial: int
    loose_key: str
    text: str
    value: str
    value_id: str | None

    @property
    def form(self) -> Form:
        return Form(self.text, self.value, self.value_id)


_FORM_ROWS = select(*(_forms[name] for name in FormRow._fields))


def read_forms(connection: Connection, serials: Sequence[int]) -> list[Form]:
    """The forms that an index found, in its order."""
    queries = (_FORM_ROWS.where(_forms.serial.in_(batch)) for batch in batches(serials))
    forms = {row.serial: FormRow._make(row).form for query in queries for row in connection.execute(query)}
    return [forms[serial] for serial in serials if serial in forms]


def as_values(rows: Iterable[FormRow]) -> dict[int, Value]:
    """The values that these rows make up, by position."""
    values = {}
    for position, group in groupby(rows, lambda row: row.position):
        own, *synonyms = group
        values[position] = Value(own.value, tuple(row.text for row in synonyms), own.value_id)
    return values


@dataclass(frozen=True, slots=True)
class StoredList:
    """One version of one slot's list. Its queries give the same answer whatever is published later."""

    slot: str
    token: str = ""
    size: int = 0
    revision: int = 0

    def rows(self, connection: Connection, *conditions: ColumnElement[bool]) -> list[FormRow]:
        if not self.size:
            return []
        query = _FORM_ROWS.where(self._mine(), *conditions)
        # Sorted here, because ORDER BY tempts the planner to walk the whole list in that order.
        return sorted(map(FormRow._make, connection.execute(query)))

    def rows_with(self, connection: Connection, column: str, wanted: Iterable[object]) -> list[FormRow]:
        return [row for batch in batches(wanted) for row in self.rows(connection, _forms[column].in_(batch))]

    def rows_between(self, connection: Connection, start: int, stop: int) -> list[FormRow]:
        return self.rows(connection, _forms.position >= start, _forms.position < stop)

    def first_rows(self, connection: Connection, values: int) -> list[FormRow]:
        own = select(_forms.position).where(self._mine(), _forms.rank == 0).order_by(_forms.position)
        stop = connection.scalar(own.offset(values).limit(1)) if values < self.size else None
        return self.rows(connection) if stop is None else self.rows_between(connection, 0, stop)

    def next_position(self, connection: Connection) -> int:
        """Beyond removed values too, so that a revert finds their places free."""
        last = connection.scalar(select(func.max(_forms.position)).where(_forms.slot == self.slot))
        return 0 if last is None else int(last) + 1

    def _mine(self) -> ColumnElement[bool]:
        return and_(_forms.slot == self.slot, _live(form_versions, self.revision))


def read_lists(connection: Connection, revision: int) -> dict[str, StoredList]:
    """The lists that have any values, by slot."""
    rows = connection.execute(select(list_versions).where(_live(list_versions, revision)))
    return {row.slot: StoredList(row.slot, row.token, row.size, row.added) for row in rows}


def read_ontology(connection: Connection, revision: int) -> Ontology:
    lists = read_lists(connection, revision)
    values = {slot: as_values(stored.rows(connection)).values() for slot, stored in lists.items()}
    return assemble((placed.part for placed in read_parts(connection, revision).values()), values)


def read_history(connection: Connection, limit: int | None) -> Sequence[Revision]:
    rows = connection.execute(select(revisions).order_by(revisions.c.number.desc()).limit(limit))
    return [
        Revision(row.number, row.time.replace(tzinfo=UTC), row.summary, row.added, row.changed, row.removed)
        for row in rows
    ]
