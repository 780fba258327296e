"""The tables in which the HTTP service keeps its sessions. To the store, their JSON is just text."""

from sqlalchemy import Column, Double, ForeignKey, Index, Integer, Table, Text

from ontology_store.sql.tables import metadata


def _session() -> Column[str]:
    return Column("session", Text, ForeignKey("sessions.id", ondelete="CASCADE"), primary_key=True)


sessions = Table(
    "sessions",
    metadata,
    Column("id", Text, primary_key=True),
    # New at each write. Random, because a session that is deleted and started again repeats its counts.
    Column("token", Text, nullable=False),
    Column("writes", Integer, nullable=False),
    Column("turns", Integer, nullable=False),
    Column("undoable", Integer, nullable=False),
    Column("context", Text, nullable=False),
    # Seconds since 1970.
    Column("expires", Double, nullable=False),
    Index("sessions_by_expiry", "expires"),
)

session_turns = Table(
    "session_turns",
    metadata,
    _session(),
    Column("number", Integer, primary_key=True, autoincrement=False),
    Column("request", Text, nullable=False),
    Column("reply", Text, nullable=False),
    Column("context_before", Text, nullable=False),
)

# Apart from the turns, so that a late retry of a turn that was since undone does not bring it back.
session_replies = Table(
    "session_replies",
    metadata,
    _session(),
    Column("idempotency_key", Text, primary_key=True),
    Column("write", Integer, nullable=False),
    Column("request_hash", Text, nullable=False),
    Column("reply", Text, nullable=False),
)
