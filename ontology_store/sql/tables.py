"""The tables. A change here needs a revision in `migrations/` and a new `VERSION`.

There are two sets. The plain tables hold the present ontology in its natural columns, for people to read
and edit. The `_versions` tables hold all that was ever published, and are what a tracker reads. So an
UPDATE or DELETE by hand can neither disturb a running turn nor erase history.
"""

from sqlalchemy import (
    BigInteger,
    Boolean,
    Column,
    DateTime,
    Double,
    Index,
    Integer,
    LargeBinary,
    MetaData,
    String,
    Table,
    Text,
    text,
)

VERSION = "0003"

metadata = MetaData()

# Alembic's own table, under a name that cannot clash with that of the user's application.
store_version = Table("store_version", metadata, Column("version_num", String(32), primary_key=True))


def _serial() -> Column[int]:
    return Column("serial", BigInteger().with_variant(Integer, "sqlite"), primary_key=True)


def _lifetime() -> tuple[Column[int], Column[int]]:
    """A row is part of every revision from `added` up to, but not including, `removed`."""
    return Column("added", BigInteger, nullable=False), Column("removed", BigInteger)


def _partial_index(name: str, *columns: str, condition: str) -> Index:
    where = text(condition)
    return Index(f"form_versions_{name}", "slot", *columns, sqlite_where=where, postgresql_where=where)


domains = Table(
    "domains",
    metadata,
    _serial(),
    Column("name", Text, nullable=False),
    Column("description", Text),
)

intents = Table(
    "intents",
    metadata,
    _serial(),
    Column("domain", Text, nullable=False),
    Column("name", Text, nullable=False),
    Column("description", Text),
)

slots = Table(
    "slots",
    metadata,
    _serial(),
    Column("domain", Text, nullable=False),
    Column("name", Text, nullable=False),
    Column("type", Text),
    Column("description", Text),
    Column("multiple", Boolean),
    Column("dontcare", Boolean),
    Column("min", Double),
    Column("max", Double),
    Column("direction", Text),
    Column("hours", Text),
    Column("format", Text),
    Column("values_from", Text),
)

slot_values = Table(
    "slot_values",
    metadata,
    _serial(),
    Column("slot", Text, nullable=False),
    Column("value", Text, nullable=False),
    Column("synonyms", Text),
    Column("id", Text),
    Index("slot_values_by_value", "slot", "value"),
)

# One row, which every write updates first: that orders revisions as they commit, on any database.
head = Table(
    "head",
    metadata,
    Column("revision", Integer, nullable=False),
    # Random, because a restored backup repeats revision numbers.
    Column("token", Text, nullable=False),
)

revisions = Table(
    "revisions",
    metadata,
    Column("number", Integer, primary_key=True, autoincrement=False),
    Column("time", DateTime, nullable=False),
    Column("token", Text, nullable=False),
    Column("summary", Text, nullable=False),
    Column("added", Integer, nullable=False),
    Column("changed", Integer, nullable=False),
    Column("removed", Integer, nullable=False),
)

part_versions = Table(
    "part_versions",
    metadata,
    _serial(),
    Column("kind", Text, nullable=False),
    Column("name", Text, nullable=False),
    Column("position", Integer, nullable=False),
    Column("definition", Text, nullable=False),
    *_lifetime(),
    Index("part_versions_by_name", "name"),
    Index("part_versions_by_added", "added"),
    Index("part_versions_by_removed", "removed"),
)

# Says when a slot's list last changed, so that what was loaded or indexed from it can be kept until then.
list_versions = Table(
    "list_versions",
    metadata,
    _serial(),
    Column("slot", Text, nullable=False),
    Column("token", Text, nullable=False),
    Column("size", Integer, nullable=False),
    Column("version", BigInteger, nullable=False),
    *_lifetime(),
    Index("list_versions_by_removed", "removed", "slot"),
    Index("list_versions_by_added", "added"),
    Index("list_versions_by_token", "token"),
)

# A row for each value (rank 0) and each of its synonyms. Each repeats its value, so no lookup needs a join.
# Lifetimes here count the list's own versions. So rows can be written ahead for a version that is yet to
# come, and one row in `list_versions` then publishes them all.
form_versions = Table(
    "form_versions",
    metadata,
    _serial(),
    Column("slot", Text, nullable=False),
    Column("position", Integer, nullable=False),
    Column("rank", Integer, nullable=False),
    Column("text", Text, nullable=False),
    Column("loose_key", Text, nullable=False),
    Column("value", Text, nullable=False),
    Column("value_key", Text, nullable=False),
    Column("value_id", Text),
    *_lifetime(),
    Index("form_versions_by_position", "slot", "position"),
    Index("form_versions_by_loose_key", "slot", "loose_key"),
    Index("form_versions_by_value_key", "slot", "value_key"),
    Index("form_versions_by_added", "slot", "added"),
    _partial_index("by_removed", "removed", condition="removed IS NOT NULL"),
    _partial_index("by_value_id", "value_id", condition="value_id IS NOT NULL"),
    # Or a list that was once long would be slow to load for good. Without the empty column, SQLite would
    # think it no better than the index on `added`, and take whichever was created last.
    _partial_index("present", "removed", "added", condition="removed IS NULL"),
    # FAISS knows these rows by their serial, which must never be given twice.
    sqlite_autoincrement=True,
)

# The lists that a bulk edit is writing. If it was cut short, the next one finishes or undoes its work.
stagings = Table(
    "stagings",
    metadata,
    Column("slot", Text, primary_key=True),
    Column("version", BigInteger, nullable=False),
    # Other edits place their new values from here on.
    Column("next_position", Integer, nullable=False),
)

vectors = Table(
    "vectors",
    metadata,
    Column("encoder", Text, primary_key=True),
    # A description can be longer than PostgreSQL lets a key be.
    Column("text_hash", LargeBinary, primary_key=True),
    Column("vector", LargeBinary, nullable=False),
)
