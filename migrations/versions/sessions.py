"""The HTTP service's sessions."""

import sqlalchemy as sa
from alembic import op

revision = "0002"
down_revision = "0001"


def _session() -> sa.Column[str]:
    return sa.Column("session", sa.Text, sa.ForeignKey("sessions.id", ondelete="CASCADE"), primary_key=True)


def upgrade() -> None:
    op.create_table(
        "sessions",
        sa.Column("id", sa.Text, primary_key=True),
        sa.Column("token", sa.Text, nullable=False),
        *(sa.Column(name, sa.Integer, nullable=False) for name in ("writes", "turns", "undoable")),
        sa.Column("context", sa.Text, nullable=False),
        sa.Column("expires", sa.Double, nullable=False),
    )
    op.create_index("sessions_by_expiry", "sessions", ["expires"])
    op.create_table(
        "session_turns",
        _session(),
        sa.Column("number", sa.Integer, primary_key=True, autoincrement=False),
        *(sa.Column(name, sa.Text, nullable=False) for name in ("request", "reply", "context_before")),
    )
    op.create_table(
        "session_replies",
        _session(),
        sa.Column("idempotency_key", sa.Text, primary_key=True),
        sa.Column("write", sa.Integer, nullable=False),
        *(sa.Column(name, sa.Text, nullable=False) for name in ("request_hash", "reply")),
    )
