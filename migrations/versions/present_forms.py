"""An index of the forms that no edit has removed."""

import sqlalchemy as sa
from alembic import op

revision = "0003"
down_revision = "0002"


def upgrade() -> None:
    present = sa.text("removed IS NULL")
    op.create_index(
        "form_versions_present",
        "form_versions",
        ["slot", "removed", "added"],
        sqlite_where=present,
        postgresql_where=present,
        # An operator may have built it beforehand, in a way that holds up no edit.
        if_not_exists=True,
    )
