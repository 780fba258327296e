"""The bookkeeping of bulk edits: one runs at a time, and each clears up after one that was cut short."""

import secrets
import time
from collections.abc import Collection, Iterator, Mapping
from contextlib import contextmanager, suppress

from sqlalchemy import Connection, func, select
from sqlalchemy.exc import DBAPIError

from ontology_store.changes import Progress
from ontology_store.errors import StoreError
from ontology_store.sql import plain
from ontology_store.sql.batching import batches, with_pauses
from ontology_store.sql.database import Database
from ontology_store.sql.published import read_contents
from ontology_store.sql.tables import form_versions, stagings

# Any number will do that other programs are unlikely to lock. This one spells "dstb".
_BULK_LOCK = 0x64737462
_ASK_AGAIN = 0.2

_forms = form_versions.c


def staged_version(revision: int) -> int:
    """Beyond any version that a list has at this revision or can reach by small edits, and never repeated."""
    return (revision + 1) << 32 | secrets.randbits(31)


@contextmanager
def bulk_lock(database: Database) -> Iterator[None]:
    """Waits for other processes' bulk edits. The lock dies with its holder, and no other edit needs it."""
    location = database.location
    if location.server is not None:
        with database.read() as connection:
            while not connection.scalar(select(func.pg_try_advisory_lock(_BULK_LOCK))):
                time.sleep(_ASK_AGAIN)
            try:
                yield
            finally:
                # A connection that broke has let go already.
                with suppress(DBAPIError):
                    connection.execute(select(func.pg_advisory_unlock(_BULK_LOCK)))
    elif location.file is not None:
        from filelock import FileLock

        try:
            held = FileLock(f"{location.file}-lock").acquire()
        except OSError as error:
            raise StoreError(
                f"Cannot write {location.name}-lock: {error.strerror}. Check its folder."
            ) from None
        with held:
            yield
    else:
        yield


def reserve(connection: Connection, version: int, next_positions: Mapping[str, int]) -> None:
    if records := [{"slot": s, "version": version, "next_position": n} for s, n in next_positions.items()]:
        connection.execute(stagings.insert(), records)


def reserved(connection: Connection) -> dict[str, int]:
    """The version that is staged for each slot. A negative one is being settled."""
    return {row.slot: row.version for row in connection.execute(select(stagings))}


def check_reserved(connection: Connection, version: int, slots: Collection[str]) -> None:
    """The bulk lock is lost in silence if its connection drops, or its file is deleted."""
    if reserved(connection) != dict.fromkeys(slots, version):
        raise StoreError("This edit lost its lock to another large one, so nothing was published. Retry.")


def release(connection: Connection, versions: Collection[int]) -> None:
    connection.execute(stagings.delete().where(func.abs(stagings.c.version).in_(versions)))


def settle(database: Database, progress: Progress) -> None:
    """Bring the plain tables in step with what was staged and published; take back what was not published."""
    with database.read() as connection:
        if not reserved(connection):
            return
    with database.write() as connection:
        # If their edit is still running, it now fails its next check, and writes and publishes no more.
        connection.execute(stagings.update().values(version=-func.abs(stagings.c.version)))
        versions = {slot: -version for slot, version in reserved(connection).items()}
        contents = read_contents(connection)
    for slot, version in versions.items():
        if contents.list_of(slot).version >= version:
            _mirror(database, slot, version, progress)
        else:
            _take_back(database, slot, version)
    with database.write() as connection:
        release(connection, set(versions.values()))


def _mirror(database: Database, slot: str, version: int, progress: Progress) -> None:
    own = select(_forms.value).where(_forms.slot == slot, _forms.rank == 0)
    with database.read() as connection:
        queries = (own.where(column == version) for column in (_forms.added, _forms.removed))
        texts = sorted({text for query in queries for text in connection.scalars(query)})
        contents = read_contents(connection)
    done = 0
    for batch in with_pauses(texts):
        with database.write() as connection:
            contents = read_contents(connection, contents)
            plain.mirror_values(connection, contents.list_of(slot), batch)
        progress("Writing slot_values", done := done + len(batch), len(texts))


def _take_back(database: Database, slot: str, version: int) -> None:
    steps = (
        (_forms.added, form_versions.delete()),
        (_forms.removed, form_versions.update().values(removed=None)),
    )
    for column, undo in steps:
        with database.read() as connection:
            serials = connection.scalars(
                select(_forms.serial).where(_forms.slot == slot, column == version)
            ).all()
        for some in with_pauses(serials):
            with database.write() as connection:
                for batch in batches(some):
                    connection.execute(undo.where(_forms.serial.in_(batch), column == version))
