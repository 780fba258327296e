"""An open database: created or upgraded as needed, with its failures put in the user's terms."""

import secrets
import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Literal, NamedTuple

from sqlalchemy import Connection, Engine, inspect, select
from sqlalchemy.exc import DBAPIError

from ontology_store.errors import StoreError
from ontology_store.sql import session_tables, tables  # noqa: F401  (adds its tables to the metadata)
from ontology_store.sql.engine import (
    IN_MEMORY,
    Location,
    for_writing,
    hold_still,
    locate,
    lock_schema,
    make_engine,
    prepare_new,
)

Create = bool | Literal["on_edit"]

_HEAD = select(tables.head.c.revision, tables.head.c.token)
_LOCK = tables.head.update().values(revision=tables.head.c.revision)


class Head(NamedTuple):
    revision: int
    token: str


def read_head(connection: Connection) -> Head:
    return Head(*connection.execute(_HEAD).one())


def new_token() -> str:
    return secrets.token_hex(8)


def migrations_folder() -> Path:
    """Inside the package in a wheel, and beside it in a checkout."""
    package = Path(__file__).parents[1]
    return package / "migrations" if (package / "migrations").is_dir() else package.parent / "migrations"


def upgrade(connection: Connection) -> None:
    # Imported here because it is slow, and a store that is up to date has no use for it.
    from alembic import command
    from alembic.config import Config

    # Given a URL in place of a connection, Alembic may print its password.
    config = Config(attributes={"connection": connection})
    config.set_main_option("script_location", str(migrations_folder()).replace("%", "%%"))
    command.upgrade(config, "head")


class Database:
    def __init__(self, location: Location, create: Create, timeout: float) -> None:
        self.location = location
        self._timeout = timeout
        if location.is_missing and not create:
            raise StoreError(
                f"No store at {location.name}. Check the path, or fill it: dst ontology import FILE"
            )
        if location.lacks_folder:
            raise StoreError(f"The folder of {location.name} does not exist. Create it first.")
        # Until there is something to write, an empty store in memory stands in for the file.
        self._stand_in = location.is_missing and create == "on_edit"
        self._open(locate(IN_MEMORY) if self._stand_in else location, bool(create))

    @contextmanager
    def read(self) -> Iterator[Connection]:
        with _explained(self.location), self._engine.connect() as connection:
            yield connection

    @contextmanager
    def read_one_moment(self) -> Iterator[Connection]:
        """For the plain tables, whose rows do not say which revision they are part of."""
        with self.read() as connection:
            hold_still(connection)
            yield connection

    @contextmanager
    def transaction(self) -> Iterator[Connection]:
        """For rows that are no part of the ontology. On PostgreSQL it waits for no edit."""
        if self._stand_in:
            self._open(self.location, create=True)
            self._stand_in = False
        with _explained(self.location), self._writer.begin() as connection:
            yield connection

    @contextmanager
    def write(self) -> Iterator[Connection]:
        """One transaction, during which nobody else edits."""
        with self.transaction() as connection:
            connection.execute(_LOCK)
            yield connection

    def close(self) -> None:
        self._engine.dispose()

    def _open(self, location: Location, create: bool) -> None:
        engine = make_engine(location, self._timeout)
        try:
            with _explained(location), engine.connect() as connection:
                version = _version(connection, location)
            _check_may_migrate(location, version, create)
            if version is None:
                _make_current(engine, location, self._timeout)
            elif version != tables.VERSION:
                migrate(location, self._timeout)
        except BaseException:
            engine.dispose()
            raise
        self._engine, self._writer = engine, for_writing(engine, self._timeout)


def is_blank(location: Location, timeout: float = 15) -> bool:
    """Whether a database is there with no edit published, as after a first edit that failed or was killed.

    Such a file is not deleted: another process may have it open, and a retry uses the vectors in it.
    """
    if location.is_missing:
        return False
    engine = make_engine(location, timeout)
    try:
        with _explained(location), engine.connect() as connection:
            version = _version(connection, location)
            return version is None or (version == tables.VERSION and read_head(connection).revision == 0)
    finally:
        engine.dispose()


def _check_may_migrate(location: Location, version: str | None, create: bool) -> None:
    if version is None and not create:
        raise StoreError(f"{location.name} holds no store yet. Fill it: dst ontology import FILE")
    if version not in (None, tables.VERSION) and location.server is not None:
        # Other machines may be using it, so the moment is the operator's to choose.
        raise StoreError(f"{location.name} is from an older version of dst. Upgrade it: dst migrate")


def migrate(location: Location, timeout: float) -> str | None:
    """Create or upgrade the tables, all or nothing. Gives the version before: None if there were none."""
    # With foreign keys on, a migration that rebuilds a table would delete the rows that refer to it.
    engine = make_engine(location, timeout, foreign_keys=False)
    try:
        return _make_current(engine, location, timeout)
    finally:
        engine.dispose()


def _make_current(engine: Engine, location: Location, timeout: float) -> str | None:
    with _explained(location):
        with engine.connect() as connection:
            version = _version(connection, location)
        if version is None:
            prepare_new(location, timeout)
        with for_writing(engine, timeout).begin() as connection:
            lock_schema(connection)
            # Read again, as another process may have got there first.
            if (version := _version(connection, location)) is None:
                _create_tables(connection)
            elif version != tables.VERSION:
                upgrade(connection)
            return version


@contextmanager
def _explained(location: Location) -> Iterator[None]:
    try:
        yield
    except (DBAPIError, sqlite3.Error) as error:
        raise location.explain(error) from None


def _version(connection: Connection, location: Location) -> str | None:
    """None for a database that has no tables yet."""
    names = inspect(connection).get_table_names()
    if not names:
        return None
    if tables.store_version.name not in names:
        raise location.not_a_store()
    version: str = connection.scalar(select(tables.store_version)) or ""
    if version > tables.VERSION:
        raise StoreError(
            f"{location.name} was written by a newer version of dst (store version {version}; "
            f"this one reads up to {tables.VERSION}). Upgrade the ontology-dst package."
        )
    return version


def _create_tables(connection: Connection) -> None:
    """What running every migration would give, without the time that importing Alembic takes."""
    tables.metadata.create_all(connection)
    connection.execute(tables.store_version.insert().values(version_num=tables.VERSION))
    connection.execute(tables.head.insert().values(revision=0, token=new_token()))
