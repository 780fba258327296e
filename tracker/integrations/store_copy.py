"""One revision of any store as a SQLite file, for machines that cannot reach the store."""

import shutil
from collections.abc import Iterator
from contextlib import closing, suppress
from pathlib import Path

from sqlalchemy import ColumnElement, Table, select, true, tuple_

from ontology_store import OntologyStore
from ontology_store.encoder import default_encoder
from ontology_store.sql import tables
from ontology_store.sql.batching import Record
from ontology_store.sql.database import Database, Head
from ontology_store.sql.engine import locate
from ontology_store.value_lists import ListSource
from ontology_store.vectors import VectorStore

_TIMEOUT = 15
_PAGE = 5000


def copy_store(db: str, head: Head, file: Path) -> None:
    """Edits may go on: each row says which revisions it is part of, and the copy's head names this one.

    Only what a tracker reads is copied. Sessions are not, and so neither are users' words.
    """
    wanted: dict[Table, ColumnElement[bool]] = {
        tables.revisions: tables.revisions.c.number <= head.revision,
        tables.part_versions: tables.part_versions.c.added <= head.revision,
        tables.list_versions: tables.list_versions.c.added <= head.revision,
        tables.form_versions: true(),
        tables.vectors: tables.vectors.c.encoder == default_encoder().fingerprint,
    }
    with (
        closing(Database(locate(db), False, _TIMEOUT)) as source,
        closing(Database(locate(file), True, _TIMEOUT)) as copy,
    ):
        with copy.write() as connection:
            for table, condition in wanted.items():
                for page in _pages(source, table, condition):
                    connection.execute(table.insert(), page)
            connection.execute(tables.head.update().values(head._asdict()))
        # A long list is searched approximately, so only the same index gives the same results.
        # Files that are missing, or that an edit clears away just now, are built below.
        with suppress(OSError):
            shutil.copytree(_index_folder(source), _index_folder(copy))
    with OntologyStore(file, create=False) as store:
        # Asking opens every long list, which builds its index here once, and not on every machine.
        store.snapshot().lists_with([""])


def _pages(source: Database, table: Table, condition: ColumnElement[bool]) -> Iterator[list[Record]]:
    """By key, so that neither the table is held in memory nor a transaction open."""
    key = list(table.primary_key)
    query = first = select(table).where(condition).order_by(*key).limit(_PAGE)
    while True:
        with source.read() as connection:
            page = list(map(dict, connection.execute(query).mappings()))
        if not page:
            return
        yield page
        query = first.where(tuple_(*key) > tuple(page[-1][column.name] for column in key))


def _index_folder(database: Database) -> Path:
    folder = ListSource(database, VectorStore(database, default_encoder())).folder
    assert folder is not None, "Only a store in memory has none, and no other connection can open that."
    return folder
