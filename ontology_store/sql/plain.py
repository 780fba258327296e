"""The plain tables, which people may edit by hand. Every edit keeps them in step; `reindex` reads them."""

from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from operator import itemgetter
from typing import Any

from sqlalchemy import (
    ColumnClause,
    ColumnElement,
    Connection,
    Executable,
    Table,
    and_,
    bindparam,
    column,
    select,
)

from ontology_store.changes import Change, Kind
from ontology_store.errors import InvalidInputError
from ontology_store.files.synonyms import join_synonyms, split_synonyms
from ontology_store.names import check_name, unknown_name
from ontology_store.schema import Domain, Intent, Ontology, Part, Slot, Value, assemble
from ontology_store.sql import tables
from ontology_store.sql.batching import Record, batches, execute_many, with_pauses
from ontology_store.sql.database import Database
from ontology_store.sql.lists import StoredList, as_values
from ontology_store.sql.published import PartKey
from ontology_store.text import identity_key
from ontology_store.validation import SLOT_DEFAULTS, at, clean_description, clean_value, with_options

Rows = Mapping[Table, Sequence[Sequence[Any]]]
"""What the tables held at one moment, with each row's cells in the order of the columns."""

# Each kind's table, and the columns that tell its rows apart.
_TABLES: dict[Kind, tuple[Table, tuple[str, ...]]] = {
    "domain": (tables.domains, ("name",)),
    "intent": (tables.intents, ("domain", "name")),
    "slot": (tables.slots, ("domain", "name")),
    "value": (tables.slot_values, ("slot", "value")),
}


def _record(item: Part | Value, slot: str = "") -> Record:
    if isinstance(item, Value):
        return {
            "slot": slot,
            "value": item.value,
            "synonyms": join_synonyms(item.synonyms) or None,
            "id": item.id,
        }
    if isinstance(item, Domain):
        return {"name": item.name, "description": item.description}
    if isinstance(item, Intent):
        return {"domain": item.domain, "name": item.name, "description": item.description}
    options = {key: getattr(item, key) for key in SLOT_DEFAULTS}
    return {"domain": item.domain, "name": item.name, **options, "hours": item.hours and "-".join(item.hours)}


def mirror(connection: Connection, changes: Sequence[Change]) -> None:
    """Rewrite the rows that the changes are about. Edits by hand to any other row stay for `reindex`."""
    for kind, (table, key) in _TABLES.items():
        mine = [change for change in changes if change.kind == kind]
        touched = (_record(item, c.name) for c in mine for item in (c.before, c.after) if item)
        delete = table.delete().where(*(table.c[name] == bindparam(name) for name in key))
        execute_many(connection, delete, ({name: record[name] for name in key} for record in touched))
        execute_many(connection, table.insert(), (_record(c.after, c.name) for c in mine if c.after))


def mirror_values(connection: Connection, stored: StoredList, texts: Sequence[str]) -> None:
    """Make the rows of the values with these spellings say what the list does."""
    table = tables.slot_values
    for batch in batches(texts):
        connection.execute(table.delete().where(table.c.slot == stored.slot, table.c.value.in_(batch)))
    wanted = set(texts)
    listed = as_values(stored.rows_with(connection, "value_key", sorted(set(map(identity_key, texts)))))
    records = (_record(value, stored.slot) for value in listed.values() if value.value in wanted)
    execute_many(connection, table.insert(), records)


def tidy(database: Database, rows: Rows, ontology: Ontology) -> None:
    """Make the rows say what they were read as: no blanks for defaults, stray spaces, repeats or orphans.

    Cut short at any point, this leaves the tables meaning the same, in the same order. A row that has been
    edited since it was read is left alone.
    """
    owners = {slot.id: slot.values_from or slot.id for slot in ontology.slots.values()}

    def value_key(row: Record) -> object:
        return owners.get(row["slot"]), identity_key(str(row["value"]))

    slots = ontology.slots.values()
    values = (_record(value, slot.id) for slot in slots for value in slot.values)
    for statement, records in _mends(rows, tables.slot_values, values, value_key):
        for batch in with_pauses(records):
            with database.write() as connection:
                connection.execute(statement, batch)
    intents = [intent for domain in ontology.domains for intent in domain.intents]
    parts: dict[Kind, Iterable[Part]] = {"slot": slots, "intent": intents, "domain": ontology.domains}
    for kind, wanted in parts.items():
        table, key = _TABLES[kind]
        if mends := _mends(rows, table, map(_record, wanted), itemgetter(*key)):
            with database.write() as connection:
                if _read(connection, table) == rows[table]:
                    for statement, records in mends:
                        execute_many(connection, statement, records)


def _mends(
    rows: Rows, table: Table, wanted: Iterable[Record], key: Callable[[Record], object]
) -> list[tuple[Executable, list[Record]]]:
    """The first row with each key is rewritten where it stands. Only then do its repeats go."""
    _, *names = table.columns.keys()
    cells = itemgetter(*names)
    missing = {key(record): cells(record) for record in wanted}
    rewritten, stray = [], []
    for row in _named(rows, table):
        if (right := missing.pop(key(row), None)) != cells(row):
            old = {f"old_{name}": cell for name, cell in row.items()}
            if right is None:
                stray.append(old)
            else:
                rewritten.append(old | dict(zip(names, right, strict=True)))
    mends: list[tuple[Executable, list[Record]]] = [
        (table.update().where(_unchanged(table)), rewritten),
        (table.insert(), [dict(zip(names, right, strict=True)) for right in missing.values()]),
        (table.delete().where(_unchanged(table)), stray),
    ]
    return [(statement, records) for statement, records in mends if records]


def _untyped(table: Table) -> list[ColumnClause[object]]:
    # So that validation sees what was written: as a Boolean, the text "false" would be true.
    return [column(typed.name) for typed in table.columns]


def _unchanged(table: Table) -> ColumnElement[bool]:
    serial, *others = _untyped(table)
    same = (each.is_not_distinct_from(bindparam(f"old_{each.name}")) for each in others)
    return and_(serial == bindparam("old_serial"), *same)


def _read(connection: Connection, table: Table) -> Sequence[Sequence[Any]]:
    return connection.execute(select(*_untyped(table)).select_from(table).order_by(table.c.serial)).all()


def read_rows(connection: Connection) -> Rows:
    return {table: _read(connection, table) for table, _ in _TABLES.values()}


def _named(rows: Rows, table: Table) -> Iterator[Record]:
    names = table.columns.keys()
    return (dict(zip(names, row, strict=True)) for row in rows[table])


def parse(rows: Rows, published: Collection[PartKey]) -> Ontology:
    """What the tables say. The rows of a published domain or slot whose own row was deleted go with it."""
    parts = _parse_parts(rows, published)
    slots = [name for kind, name in parts if kind == "slot"]
    values: dict[str, list[Value]] = {}
    for row in _named(rows, tables.slot_values):
        with at(f"Table slot_values, serial {row['serial']}"):
            slot = parts.get(("slot", row["slot"]))
            if isinstance(slot, Slot):
                value = Value(row["value"], split_synonyms(str(row["synonyms"] or "")), row["id"] or None)
                values.setdefault(slot.values_from or slot.id, []).append(clean_value(value))
            elif ("slot", row["slot"]) not in published:
                raise unknown_name("slot", str(row["slot"]), slots)
    return assemble(parts.values(), values)


def _parse_parts(rows: Rows, published: Collection[PartKey]) -> dict[PartKey, Part]:
    parts: dict[PartKey, Part] = {}
    for kind in ("domain", "intent", "slot"):
        table, _ = _TABLES[kind]
        for row in _named(rows, table):
            with at(f"Table {table.name}, serial {row['serial']}"):
                part = _part(kind, row)
                if (kind, part.id) in parts:
                    raise InvalidInputError(f"The {kind} {part.id} has two rows. Delete one.")
            if not isinstance(part, Domain) and ("domain", part.domain) not in parts:
                if ("domain", part.domain) in published:
                    continue
                parts["domain", part.domain] = Domain(part.domain)
            parts[kind, part.id] = part
    return parts


def _part(kind: Kind, row: Record) -> Part:
    check_name(kind, row["name"])
    description = clean_description(row["description"])
    if kind == "domain":
        return Domain(row["name"], description)
    check_name("domain", row["domain"])
    if kind == "intent":
        return Intent(row["domain"], row["name"], description)
    return with_options(Slot(row["domain"], row["name"]), {key: row[key] for key in SLOT_DEFAULTS})
