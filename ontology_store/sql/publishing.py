"""Writing a set of changes as the next revision."""

import json
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import asdict
from datetime import UTC, datetime
from typing import Any

from sqlalchemy import Connection, Executable, Table, bindparam

from ontology_store.changes import Change, Part
from ontology_store.schema import Value
from ontology_store.sql.database import new_token, read_head
from ontology_store.sql.published import batches, read_lists
from ontology_store.sql.tables import form_versions, head, list_versions, part_versions, revisions
from ontology_store.text import identity_key, loose_key

Record = dict[str, Any]

_ROWS_AT_ONCE = 5000


def execute_many(connection: Connection, statement: Executable, records: Iterable[Record]) -> None:
    for batch in batches(records, _ROWS_AT_ONCE):
        connection.execute(statement, batch)


def publish(connection: Connection, changes: Sequence[Change], summary: str) -> None:
    """The caller holds the write lock, and worked the changes out from the present revision."""
    number = read_head(connection).revision + 1
    connection.execute(head.update().values(revision=number, token=new_token()))
    ops = Counter(change.op for change in changes)
    counts = {"added": ops["add"], "changed": ops["change"], "removed": ops["remove"]}
    now = datetime.now(UTC).replace(tzinfo=None, microsecond=0)
    connection.execute(revisions.insert().values(number=number, time=now, summary=summary, **counts))

    values = [change for change in changes if change.kind == "value"]
    _write_parts(connection, number, [change for change in changes if change.kind != "value"])
    _write_forms(connection, number, values)
    _write_lists(connection, number, values)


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


def _write_forms(connection: Connection, number: int, changes: Sequence[Change]) -> None:
    keys = [{"slot": change.name, "position": change.position} for change in changes if change.before]
    _retire(connection, form_versions, number, keys)
    records = (record for change in changes for record in _form_records(change))
    execute_many(connection, form_versions.insert().values(added=number), records)


def _form_records(change: Change) -> Iterator[Record]:
    value = change.after
    if isinstance(value, Value):
        shared = {"value": value.value, "value_key": identity_key(value.value), "value_id": value.id}
        for rank, text in enumerate(value.forms):
            own = {"rank": rank, "text": text, "loose_key": loose_key(text)}
            yield {"slot": change.name, "position": change.position, **own, **shared}


def _write_lists(connection: Connection, number: int, changes: Sequence[Change]) -> None:
    before = read_lists(connection, number - 1)
    sizes = {change.name: before[change.name].size if change.name in before else 0 for change in changes}
    for change in changes:
        sizes[change.name] += (change.after is not None) - (change.before is not None)
    _retire(connection, list_versions, number, [{"slot": slot} for slot in sizes])
    records = ({"slot": slot, "token": new_token(), "size": size} for slot, size in sizes.items() if size)
    execute_many(connection, list_versions.insert().values(added=number), records)
