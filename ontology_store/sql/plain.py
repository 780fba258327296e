"""The plain tables, which people may edit by hand. Every edit keeps them in step; `reindex` reads them."""

from collections.abc import Collection, Iterator, Sequence

from sqlalchemy import ColumnClause, Connection, Table, bindparam, column, select

from ontology_store.changes import Change, Kind, Part
from ontology_store.errors import InvalidInputError
from ontology_store.files.table import join_synonyms, split_synonyms
from ontology_store.names import check_name, unknown_name
from ontology_store.schema import Domain, Intent, Ontology, Slot, Value
from ontology_store.sql import tables
from ontology_store.sql.published import PartKey, assemble
from ontology_store.sql.publishing import Record, execute_many
from ontology_store.validation import SLOT_DEFAULTS, at, clean_description, clean_value, with_options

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


def tidy(connection: Connection, ontology: Ontology) -> None:
    """Make the tables say exactly this: no blanks for defaults, no stray spaces, repeats or orphans."""
    slots = ontology.slots.values()
    wanted = {
        tables.domains: map(_record, ontology.domains),
        tables.intents: (_record(intent) for domain in ontology.domains for intent in domain.intents),
        tables.slots: map(_record, slots),
        tables.slot_values: (_record(value, slot.id) for slot in slots for value in slot.values),
    }
    for table, records in wanted.items():
        names = [each.name for each in table.columns if not each.primary_key]
        missing = {tuple(record[name] for name in names): record for record in records}
        stray = [
            {"serial": row["serial"]}
            for row in _rows(connection, table)
            if missing.pop(tuple(row[name] for name in names), None) is None
        ]
        execute_many(connection, table.delete().where(table.c.serial == bindparam("serial")), stray)
        execute_many(connection, table.insert(), missing.values())


def _rows(connection: Connection, table: Table) -> Iterator[Record]:
    # Untyped, so that validation sees what was written: as a Boolean, the text "false" would be true.
    columns: list[ColumnClause[object]] = [column(typed.name) for typed in table.columns]
    query = select(*columns).select_from(table)
    return (row._asdict() for row in connection.execute(query.order_by(table.c.serial)))


def read_plain(connection: Connection, published: Collection[PartKey]) -> Ontology:
    """What the tables say. The rows of a published domain or slot whose own row was deleted go with it."""
    parts = _read_parts(connection, published)
    slots = [name for kind, name in parts if kind == "slot"]
    values: dict[str, list[Value]] = {}
    for row in _rows(connection, tables.slot_values):
        with at(f"Table slot_values, serial {row['serial']}"):
            slot = parts.get(("slot", row["slot"]))
            if isinstance(slot, Slot):
                value = Value(row["value"], split_synonyms(str(row["synonyms"] or "")), row["id"] or None)
                values.setdefault(slot.values_from or slot.id, []).append(clean_value(value))
            elif ("slot", row["slot"]) not in published:
                raise unknown_name("slot", str(row["slot"]), slots)
    return assemble(parts.values(), values)


def _read_parts(connection: Connection, published: Collection[PartKey]) -> dict[PartKey, Part]:
    parts: dict[PartKey, Part] = {}
    for kind in ("domain", "intent", "slot"):
        table, _ = _TABLES[kind]
        for row in _rows(connection, table):
            with at(f"Table {table.name}, serial {row['serial']}"):
                part = _part(kind, row)
                name = part.name if isinstance(part, Domain) else part.id
                if (kind, name) in parts:
                    raise InvalidInputError(f"The {kind} {name} has two rows. Delete one.")
            if not isinstance(part, Domain) and ("domain", part.domain) not in parts:
                if ("domain", part.domain) in published:
                    continue
                parts["domain", part.domain] = Domain(part.domain)
            parts[kind, name] = part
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
