"""The first tables. Revisions are numbered, so that a store can tell a newer version from an older one."""

import secrets

import sqlalchemy as sa
from alembic import op

revision = "0001"
down_revision = None


def _serial() -> sa.Column[int]:
    return sa.Column("serial", sa.BigInteger().with_variant(sa.Integer, "sqlite"), primary_key=True)


def _texts(*names: str, nullable: bool = False) -> list[sa.Column[str]]:
    return [sa.Column(name, sa.Text, nullable=nullable) for name in names]


def _integers(*names: str, nullable: bool = False) -> list[sa.Column[int]]:
    return [sa.Column(name, sa.Integer, nullable=nullable) for name in names]


def _lifetime() -> list[sa.Column[int]]:
    return [sa.Column("added", sa.BigInteger, nullable=False), sa.Column("removed", sa.BigInteger)]


def _indexes(table: str, *columns: str, within: tuple[str, ...] = (), sparse: bool = False) -> None:
    for column in columns:
        filled = sa.text(f"{column} IS NOT NULL") if sparse else None
        op.create_index(
            f"{table}_by_{column}", table, [*within, column], sqlite_where=filled, postgresql_where=filled
        )


def upgrade() -> None:
    _plain_tables()
    _version_tables()
    head = op.create_table("head", *_integers("revision"), *_texts("token"))
    op.bulk_insert(head, [{"revision": 0, "token": secrets.token_hex(8)}])
    op.create_table(
        "revisions",
        sa.Column("number", sa.Integer, primary_key=True, autoincrement=False),
        sa.Column("time", sa.DateTime, nullable=False),
        *_texts("token", "summary"),
        *_integers("added", "changed", "removed"),
    )
    op.create_table(
        "stagings",
        sa.Column("slot", sa.Text, primary_key=True),
        sa.Column("version", sa.BigInteger, nullable=False),
        *_integers("next_position"),
    )
    op.create_table(
        "vectors",
        sa.Column("encoder", sa.Text, primary_key=True),
        sa.Column("text_hash", sa.LargeBinary, primary_key=True),
        sa.Column("vector", sa.LargeBinary, nullable=False),
    )


def _plain_tables() -> None:
    op.create_table("domains", _serial(), *_texts("name"), *_texts("description", nullable=True))
    op.create_table("intents", _serial(), *_texts("domain", "name"), *_texts("description", nullable=True))
    op.create_table(
        "slots",
        _serial(),
        *_texts("domain", "name"),
        *_texts("type", "description", nullable=True),
        sa.Column("multiple", sa.Boolean),
        sa.Column("dontcare", sa.Boolean),
        sa.Column("min", sa.Double),
        sa.Column("max", sa.Double),
        *_texts("direction", "hours", "format", "values_from", nullable=True),
    )
    op.create_table(
        "slot_values", _serial(), *_texts("slot", "value"), *_texts("synonyms", "id", nullable=True)
    )
    op.create_index("slot_values_by_value", "slot_values", ["slot", "value"])


def _version_tables() -> None:
    op.create_table(
        "part_versions",
        _serial(),
        *_texts("kind", "name"),
        *_integers("position"),
        *_texts("definition"),
        *_lifetime(),
    )
    _indexes("part_versions", "name", "added", "removed")
    op.create_table(
        "list_versions",
        _serial(),
        *_texts("slot", "token"),
        *_integers("size"),
        sa.Column("version", sa.BigInteger, nullable=False),
        *_lifetime(),
    )
    _indexes("list_versions", "added", "token")
    op.create_index("list_versions_by_removed", "list_versions", ["removed", "slot"])
    op.create_table(
        "form_versions",
        _serial(),
        *_texts("slot"),
        *_integers("position", "rank"),
        *_texts("text", "loose_key", "value", "value_key"),
        *_texts("value_id", nullable=True),
        *_lifetime(),
        sqlite_autoincrement=True,
    )
    _indexes("form_versions", "position", "loose_key", "value_key", "added", within=("slot",))
    _indexes("form_versions", "removed", "value_id", within=("slot",), sparse=True)
