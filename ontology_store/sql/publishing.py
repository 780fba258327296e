"""Writing a set of changes as the next revision."""

import json
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import asdict, dataclass, replace
from datetime import UTC, datetime
from typing import Self

from sqlalchemy import Connection, Table, bindparam, or_

from ontology_store.changes import Change
from ontology_store.schema import Part, Value
from ontology_store.sql.batching import Record, execute_many
from ontology_store.sql.database import new_token
from ontology_store.sql.lists import StoredList
from ontology_store.sql.published import Contents
from ontology_store.sql.tables import form_versions, head, list_versions, part_versions, revisions
from ontology_store.text import identity_key, loose_key

_forms = form_versions.c
# A row may be marked for removal by a bulk edit that is still to be published.
_RETIRE_FORMS = (
    form_versions.update()
    .where(_forms.slot == bindparam("of"), _forms.position == bindparam("at"))
    .where(_forms.added + 0 <= bindparam("old"))
    .where(or_(_forms.removed.is_(None), _forms.removed + 0 > bindparam("new")))
    .values(removed=bindparam("new"))
)


@dataclass(frozen=True, slots=True)
class Tally:
    """Changes, with all that publishing needs to know of them worked out beforehand."""

    parts: Sequence[Change]
    values: Mapping[str, Sequence[Change]]
    """By slot."""
    growth: Mapping[str, int]
    ops: Counter[str]

    @classmethod
    def of(cls, changes: Sequence[Change]) -> Self:
        values: dict[str, list[Change]] = {}
        for change in changes:
            if change.kind == "value":
                values.setdefault(change.name, []).append(change)
        growth = {
            slot: sum((change.after is not None) - (change.before is not None) for change in mine)
            for slot, mine in values.items()
        }
        parts = [change for change in changes if change.kind != "value"]
        return cls(parts, values, growth, Counter(change.op for change in changes))

    def grown(self, stored: StoredList, version: int, token: str) -> StoredList:
        return replace(stored, token=token, size=stored.size + self.growth[stored.slot], version=version)


def publish(connection: Connection, contents: Contents, changes: Sequence[Change], summary: str) -> None:
    """The caller holds the write lock, and worked the changes out from `contents`, the present revision."""
    tally, lists = Tally.of(changes), []
    for slot, mine in tally.values.items():
        old = contents.list_of(slot)
        lists.append(tally.grown(old, old.version + 1, new_token()))
        FormWrites.of(old, lists[-1].version, mine).execute(connection)
    announce(connection, contents.head.revision + 1, tally, lists, summary)


def announce(
    connection: Connection, number: int, tally: Tally, lists: Sequence[StoredList], summary: str
) -> None:
    """Publish the changes to the schema, and versions of lists whose forms have been written."""
    token = new_token()
    connection.execute(head.update(), {"revision": number, "token": token})
    counts = {"added": tally.ops["add"], "changed": tally.ops["change"], "removed": tally.ops["remove"]}
    now = datetime.now(UTC).replace(tzinfo=None, microsecond=0)
    connection.execute(
        revisions.insert(), {"number": number, "time": now, "token": token, "summary": summary, **counts}
    )
    _write_parts(connection, number, tally.parts)
    _retire(connection, list_versions, number, [{"slot": stored.slot} for stored in lists])
    records = (
        {"slot": new.slot, "token": new.token, "size": new.size, "version": new.version, "added": number}
        for new in lists
    )
    execute_many(connection, list_versions.insert(), records)


def _retire(connection: Connection, table: Table, number: int, keys: Sequence[Mapping[str, object]]) -> None:
    """End the lifetime of the present rows that match each of the keys."""
    if keys:
        matches = [table.c[column] == bindparam(f"old_{column}") for column in keys[0]]
        statement = table.update().where(table.c.removed.is_(None), *matches).values(removed=number)
        execute_many(connection, statement, ({f"old_{name}": key[name] for name in key} for key in keys))


def _write_parts(connection: Connection, number: int, changes: Sequence[Change]) -> None:
    _retire(
        connection, part_versions, number, [{"kind": c.kind, "name": c.name} for c in changes if c.before]
    )
    records = (
        {"kind": c.kind, "name": c.name, "position": c.position, "definition": _definition(c.after)}
        for c in changes
        if isinstance(c.after, Part)
    )
    execute_many(connection, part_versions.insert().values(added=number), records)


def _definition(part: Part) -> str:
    fields = {name: item for name, item in asdict(part).items() if name not in ("slots", "intents", "values")}
    return json.dumps(fields, ensure_ascii=False)


@dataclass(frozen=True, slots=True)
class FormWrites:
    """The rows that take a list from one version to another. Making them needs no lock."""

    retired: Sequence[Record]
    added: Sequence[Record]

    @classmethod
    def of(cls, old: StoredList, version: int, changes: Sequence[Change]) -> Self:
        step = {"of": old.slot, "old": old.version, "new": version}
        retired = [{**step, "at": change.position} for change in changes if change.before]
        return cls(retired, list(_form_records(changes, version)))

    def execute(self, connection: Connection) -> None:
        execute_many(connection, _RETIRE_FORMS, self.retired)
        execute_many(connection, form_versions.insert(), self.added)


def _form_records(changes: Iterable[Change], version: int) -> Iterator[Record]:
    for change in changes:
        if isinstance(value := change.after, Value):
            place = {"slot": change.name, "position": change.position, "added": version}
            shared = {"value": value.value, "value_key": identity_key(value.value), "value_id": value.id}
            for rank, text in enumerate(value.forms):
                yield {**place, **shared, "rank": rank, "text": text, "loose_key": loose_key(text)}
