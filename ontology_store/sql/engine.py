"""Where a store is, and how to connect to it. All that is particular to SQLite is here."""

import os
import re
import sqlite3
import time
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path

from sqlalchemy import URL, Engine, NullPool, QueuePool, create_engine, event, make_url
from sqlalchemy.exc import ArgumentError, DBAPIError

from ontology_store.errors import StoreError

IN_MEMORY = ":memory:"

_NO_STORE = "is not an ontology store. Name another with --db."
_READ_ONLY = "cannot be written. Check the permissions of the file and its folder, or edit a copy."
_SQLITE_CAUSES = {
    "SQLITE_BUSY": "is locked by another program. Let that finish or close it, then retry.",
    "SQLITE_READONLY": _READ_ONLY,
    "SQLITE_CANTOPEN": "cannot be opened. Check the permissions of the file and its folder.",
    "SQLITE_NOTADB": _NO_STORE,
    "SQLITE_CORRUPT": "is damaged. Restore a backup, or import an export into a new store.",
    "SQLITE_FULL": "has filled its disk. Free some space and retry.",
}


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
        if code in _SQLITE_CAUSES:
            return StoreError(f"{self.name} {_SQLITE_CAUSES[code]}")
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
    if url is None or "@" in (url.host or ""):
        raise StoreError(
            "Cannot read the database URL. Write DIALECT://USER:PASSWORD@HOST/DATABASE, "
            "with %40 for an @ in the password."
        )
    return url


def make_engine(location: Location, timeout: float, *, foreign_keys: bool = True) -> Engine:
    if location.server is not None:
        try:
            return create_engine(location.server, hide_parameters=True)
        except (ArgumentError, ImportError, ValueError):
            raise StoreError(
                f"No driver for {location.server.drivername} is installed. Install one, or name a file."
            ) from None

    def connect() -> sqlite3.Connection:
        # The driver's own transactions would let CREATE TABLE survive a rollback.
        connection = sqlite3.connect(
            _uri(location.file), timeout, isolation_level=None, check_same_thread=False, uri=True
        )
        connection.execute(f"PRAGMA foreign_keys={int(foreign_keys)}")
        return connection

    if location.file is None:
        # The one connection is the database, so threads take turns with it.
        return create_engine("sqlite://", creator=connect, poolclass=QueuePool, pool_size=1, max_overflow=0)
    if not os.access(location.file.parent, os.W_OK):
        # An immutable connection never notices a change, so none is kept.
        return create_engine("sqlite://", creator=connect, poolclass=NullPool)
    return create_engine("sqlite://", creator=connect, poolclass=QueuePool, max_overflow=-1)


def _uri(file: Path | None) -> str:
    if file is None:
        return IN_MEMORY
    # Reading through a write-ahead log needs files beside the store, which a read-only folder cannot get.
    frozen = not os.access(file.parent, os.W_OK) and not os.access(f"{file}-wal", os.F_OK)
    return file.as_uri() + ("?immutable=1" if frozen else "")


def for_writing(engine: Engine) -> Engine:
    """Reads need no transaction, as each names its revision. A write takes the lock before it reads."""
    writer = engine.execution_options()
    if engine.dialect.name == "sqlite":
        event.listen(writer, "begin", lambda connection: connection.exec_driver_sql("BEGIN IMMEDIATE"))
    return writer


def prepare_new(location: Location, timeout: float) -> None:
    """Give a new file its write-ahead log, with which readers never wait for a writer."""
    if location.file is None:
        return
    deadline = time.monotonic() + timeout
    while True:
        try:
            with closing(sqlite3.connect(location.file, timeout)) as connection:
                connection.execute("PRAGMA journal_mode=WAL")
            return
        except sqlite3.Error as error:
            # Unlike other statements, this one does not wait for a lock.
            if error.sqlite_errorname != "SQLITE_BUSY" or time.monotonic() > deadline:
                raise location.explain(error) from None
            time.sleep(0.02)
