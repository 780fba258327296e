"""Where a store is, and how SQLite and PostgreSQL each connect, lock and fail."""

import os
import re
import sqlite3
import time
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from sqlalchemy import URL, Connection, Engine, NullPool, QueuePool, create_engine, event, make_url
from sqlalchemy.exc import ArgumentError, DBAPIError

from ontology_store.errors import StoreError

IN_MEMORY = ":memory:"

_NO_STORE = "is not an ontology store. Name another with --db."
_BAD_URL = (
    "Cannot read the database URL. Write postgresql://USER:PASSWORD@HOST/DATABASE, "
    "with %40 for an @ in the password."
)
_LOCKED = "is locked by another program. Let that finish or close it, then retry."
_READ_ONLY = "cannot be written. Check the permissions of the file and its folder, or edit a copy."
_SQLITE_CAUSES = {
    "SQLITE_BUSY": _LOCKED,
    "SQLITE_READONLY": _READ_ONLY,
    "SQLITE_CANTOPEN": "cannot be opened. Check the permissions of the file and its folder.",
    "SQLITE_NOTADB": _NO_STORE,
    "SQLITE_CORRUPT": "is damaged. Restore a backup, or import an export into a new store.",
    "SQLITE_FULL": "has filled its disk. Free some space and retry.",
    # A full disk too, if that is met while opening, or the limit is a quota.
    "SQLITE_IOERR": "met a disk error. Check that the disk works and has free space, then retry.",
}
_POSTGRESQL_CAUSES = {
    "55P03": _LOCKED,
    "25006": "is read-only. Name the primary server with --db.",
}
_POSTGRESQL = ("postgresql", "postgres")
# A URL may override these. Without them, a server that has vanished is waited for during many minutes.
_LIBPQ_DEFAULTS = {
    "application_name": "dst",
    "client_encoding": "utf8",
    "connect_timeout": "5",
    "keepalives_idle": "10",
    "tcp_user_timeout": "15000",
}
# Any number will do that other programs are unlikely to lock. This one spells "dst".
_SCHEMA_LOCK = 0x647374
_ASK_AGAIN = 0.003


@dataclass(frozen=True, repr=False)
class Location:
    """A file, a server, or, with neither, this process's memory."""

    name: str
    """Fit to show: it holds no password."""
    file: Path | None = None
    server: URL | None = None

    @property
    def is_missing(self) -> bool:
        return self.file is not None and not os.path.exists(self.file)  # noqa: PTH110  (never raises)

    @property
    def lacks_folder(self) -> bool:
        return self.file is not None and not os.path.isdir(self.file.parent)  # noqa: PTH112

    def not_a_store(self) -> StoreError:
        return StoreError(f"{self.name} {_NO_STORE}")

    def explain(self, error: DBAPIError | sqlite3.Error) -> StoreError:
        cause = error.orig if isinstance(error, DBAPIError) else error
        code = "_".join(getattr(cause, "sqlite_errorname", "").split("_")[:2])
        if known := _SQLITE_CAUSES.get(code) or _POSTGRESQL_CAUSES.get(getattr(cause, "sqlstate", "")):
            return StoreError(f"{self.name} {known}")
        detail = str(cause).partition("\n")[0]
        if self.server:
            for secret in filter(
                None, (self.server.password, *self.server.normalized_query.get("password", ()))
            ):
                detail = detail.replace(secret, "***")
        return StoreError(f"Cannot use the store {self.name}: {detail}. Check the database and retry.")


def locate(given: str | os.PathLike[str]) -> Location:
    text = os.fspath(given)
    if "://" in text:
        url = _parse_url(text)
        if url.get_backend_name() != "sqlite":
            return Location(re.sub("://.*@", "://***@", text).partition("?")[0], server=url)
        text = url.database or IN_MEMORY
    if text == IN_MEMORY:
        return Location(text)
    file = Path(os.path.realpath(os.path.expanduser(text)))  # noqa: PTH111  (never raises)
    if os.path.isdir(file):  # noqa: PTH112
        raise StoreError(f"{text or '.'} is a folder. Name a file, such as {Path(text) / 'dst.db'}.")
    return Location(text, file)


def _parse_url(text: str) -> URL:
    try:
        url = make_url(text)
    except (ArgumentError, ValueError):
        url = None
    # An "@" in the password leaves the rest of it in the host, which a driver would print.
    if url is None or (url.get_backend_name() != "sqlite" and re.search("(@|password=).*@", text)):
        raise StoreError(_BAD_URL)
    return url


def make_engine(location: Location, timeout: float, *, foreign_keys: bool = True) -> Engine:
    if location.server is not None:
        return _server_engine(location.server, timeout)

    def connect() -> sqlite3.Connection:
        # The driver's own transactions would let CREATE TABLE survive a rollback.
        connection = sqlite3.connect(
            _uri(location.file), timeout, isolation_level=None, check_same_thread=False, uri=True
        )
        connection.execute(f"PRAGMA foreign_keys={int(foreign_keys)}")
        # Or the words of a deleted session would stay in the file's free pages.
        connection.execute("PRAGMA secure_delete=ON")
        return connection

    if location.file is None:
        # The one connection is the database, so threads take turns with it.
        return create_engine("sqlite://", creator=connect, poolclass=QueuePool, pool_size=1, max_overflow=0)
    if not os.access(location.file.parent, os.W_OK):
        # An immutable connection never notices a change, so none is kept.
        return create_engine("sqlite://", creator=connect, poolclass=NullPool)
    return create_engine("sqlite://", creator=connect, poolclass=QueuePool, max_overflow=-1)


def _server_engine(url: URL, timeout: float) -> Engine:
    if url.get_backend_name() not in _POSTGRESQL:
        raise StoreError(f"A store cannot be kept in {url.drivername}. Name a file or a postgresql:// URL.")
    try:
        engine = create_engine(
            url.set(drivername="postgresql+psycopg", query={**_LIBPQ_DEFAULTS, **url.query}),
            hide_parameters=True,
            isolation_level="AUTOCOMMIT",
            max_overflow=-1,
            # So that the connections that a restart of the server broke fail no request.
            pool_pre_ping=True,
        )
    except ImportError:
        raise StoreError('PostgreSQL needs its driver. In the clone: pip install ".[postgres]"') from None
    except (ArgumentError, ValueError):
        raise StoreError(_BAD_URL) from None

    @event.listens_for(engine, "connect")
    def limit_waiting(connection: Any, _: object) -> None:
        connection.execute(f"SET lock_timeout = {max(1, round(timeout * 1000))}")

    return engine


def _uri(file: Path | None) -> str:
    if file is None:
        return IN_MEMORY
    # Reading through a write-ahead log needs files beside the store, which a read-only folder cannot get.
    frozen = not os.access(file.parent, os.W_OK) and not os.access(f"{file}-wal", os.F_OK)
    return file.as_uri() + ("?immutable=1" if frozen else "")


def for_writing(engine: Engine, timeout: float) -> Engine:
    """Reads need no transaction, as each names its revision. A write takes the lock before it reads."""
    if engine.dialect.name != "sqlite":
        return engine.execution_options(isolation_level="READ COMMITTED")
    writer = engine.execution_options()

    @event.listens_for(writer, "begin")
    def begin(connection: Any) -> None:
        _execute_when_free(connection.connection.driver_connection, "BEGIN IMMEDIATE", timeout)

    return writer


def hold_still(connection: Connection) -> None:
    """Until it is closed, the new connection sees no later commit. It holds up no writer."""
    if connection.dialect.name == "sqlite":
        connection.exec_driver_sql("BEGIN")
    else:
        connection.execution_options(isolation_level="REPEATABLE READ")


def _execute_when_free(connection: sqlite3.Connection, statement: str, timeout: float) -> None:
    """SQLite's own waiting tries only ten times a second, and so misses the pauses of a bulk edit."""
    deadline = time.monotonic() + timeout
    connection.execute("PRAGMA busy_timeout=0")
    try:
        while True:
            try:
                connection.execute(statement)
                return
            except sqlite3.OperationalError as error:
                if not error.sqlite_errorname.startswith("SQLITE_BUSY") or time.monotonic() > deadline:
                    raise
            time.sleep(_ASK_AGAIN)
    finally:
        connection.execute(f"PRAGMA busy_timeout={round(timeout * 1000)}")


def lock_schema(connection: Connection) -> None:
    """Keep others from creating or upgrading tables until the transaction ends, as SQLite does by itself."""
    if connection.dialect.name != "sqlite":
        connection.exec_driver_sql(f"SELECT pg_advisory_xact_lock({_SCHEMA_LOCK})")


def prepare_new(location: Location, timeout: float) -> None:
    """Give a new file its write-ahead log, with which readers never wait for a writer."""
    if location.file is not None:
        with closing(sqlite3.connect(location.file)) as connection:
            _execute_when_free(connection, "PRAGMA journal_mode=WAL", timeout)
