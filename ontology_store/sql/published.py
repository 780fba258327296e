"""Reading the ontology as it was at a revision."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import UTC
from typing import NamedTuple

from sqlalchemy import BigInteger, ColumnElement, Connection, Table, and_, bindparam, or_, select

from ontology_store.changes import Kind, Revision
from ontology_store.schema import Domain, Intent, Ontology, Part, Slot, assemble
from ontology_store.sql.database import Head, read_head
from ontology_store.sql.lists import StoredList, as_values
from ontology_store.sql.tables import list_versions, part_versions, revisions

PartKey = tuple[Kind, str]

_SINCE, _REVISION = bindparam("since", type_=BigInteger), bindparam("revision", type_=BigInteger)


def _new(table: Table) -> ColumnElement[bool]:
    """The rows that are part of the revision, and came after `since`."""
    still_there = or_(table.c.removed.is_(None), table.c.removed > _REVISION)
    return and_(table.c.added > _SINCE, table.c.added <= _REVISION, still_there)


_NEW_PARTS = select(part_versions).where(_new(part_versions))
_NEW_LISTS = select(list_versions).where(_new(list_versions))
_OLD_PARTS = select(part_versions.c.kind, part_versions.c.name).where(
    part_versions.c.removed > _SINCE, part_versions.c.removed <= _REVISION
)
_TOKEN = select(revisions.c.token).where(revisions.c.number == _REVISION)


class Placed(NamedTuple):
    position: int
    part: Part


@dataclass(frozen=True, slots=True)
class Contents:
    """The schema at one revision, and the version that each list had."""

    head: Head
    parts: Mapping[PartKey, Placed]
    """In their listed order."""
    lists: Mapping[str, StoredList]

    def list_of(self, slot: str) -> StoredList:
        return self.lists.get(slot) or StoredList(slot)


_NOTHING = Contents(Head(0, ""), {}, {})


def read_contents(connection: Connection, known: Contents | None = None) -> Contents:
    """The latest revision. Only what is new since `known` is read, and the rest is shared with it."""
    head = read_head(connection)
    if known is not None and known.head == head:
        return known
    if known is None or not is_in_history(connection, known.head):
        known = _NOTHING
    return _brought_to(connection, known, head)


def is_in_history(connection: Connection, head: Head) -> bool:
    """False if a restored backup has given the store another history."""
    return bool(connection.scalar(_TOKEN, {"revision": head.revision}) == head.token)


def read_contents_at(connection: Connection, revision: int) -> Contents:
    return _brought_to(connection, _NOTHING, Head(revision, ""))


def _brought_to(connection: Connection, known: Contents, head: Head) -> Contents:
    span = {"since": known.head.revision, "revision": head.revision}
    gone = {(kind, name) for kind, name in connection.execute(_OLD_PARTS, span)} if known.parts else set()
    new = {
        (row.kind, row.name): Placed(row.position, _part(row.kind, row.definition))
        for row in connection.execute(_NEW_PARTS, span)
    }
    parts = known.parts
    if gone or new:
        kept = {key: placed for key, placed in parts.items() if key not in gone}
        parts = dict(sorted((kept | new).items(), key=lambda item: item[1].position))
    lists = {
        row.slot: StoredList(row.slot, row.token, row.size, row.version)
        for row in connection.execute(_NEW_LISTS, span)
    }
    return Contents(head, parts, {**known.lists, **lists})


def _part(kind: Kind, definition: str) -> Part:
    fields = json.loads(definition)
    if kind == "slot":
        return Slot(**{**fields, "hours": fields["hours"] and tuple(fields["hours"])})
    return Domain(**fields) if kind == "domain" else Intent(**fields)


def read_all_parts(connection: Connection) -> list[Part]:
    """Each version that any revision has had."""
    rows = connection.execute(select(part_versions.c.kind, part_versions.c.definition))
    return [_part(kind, definition) for kind, definition in rows]


def read_ontology(connection: Connection, contents: Contents) -> Ontology:
    values = {
        slot: as_values(stored.all_rows(connection)).values() for slot, stored in contents.lists.items()
    }
    return assemble((placed.part for placed in contents.parts.values()), values)


def read_history(connection: Connection, limit: int | None) -> Sequence[Revision]:
    rows = connection.execute(select(revisions).order_by(revisions.c.number.desc()).limit(limit))
    return [
        Revision(row.number, row.time.replace(tzinfo=UTC), row.summary, row.added, row.changed, row.removed)
        for row in rows
    ]
