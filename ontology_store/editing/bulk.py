"""Publishing a large edit without holding other writers up.

Rows and indexes are written ahead, in short transactions, for a version that no reader knows of. One more
transaction checks that the edits made meanwhile concern other values, and publishes it.
"""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace

import numpy as np
from sqlalchemy import Connection

from ontology_store.changes import Change, Progress
from ontology_store.editing.draft import Plan
from ontology_store.schema import Value
from ontology_store.sql import plain, staging
from ontology_store.sql.batching import with_pauses
from ontology_store.sql.database import new_token
from ontology_store.sql.lists import FormRow
from ontology_store.sql.published import Contents, is_in_history, read_contents
from ontology_store.sql.publishing import FormWrites, Tally, announce
from ontology_store.text import identity_key
from ontology_store.value_lists import ListSource, is_long

# If more rows than this have changed meanwhile, comparing them would hold the lock for too long.
_MOST_COMPARED = 20_000


class _Claims:
    """What no two values of a list may share: a position, an identity key or an id. Hashed, to be small."""

    def __init__(self, changes: Iterable[Change]) -> None:
        hashes = (each for c in changes for each in self._hashed(c.position, _value(c).value, _value(c).id))
        self._hashes = np.sort(np.fromiter(hashes, np.int64))

    def overlap(self, rows: Iterable[FormRow]) -> bool:
        found = (each for row in rows for each in self._hashed(row.position, row.value, row.value_id))
        hashes = np.fromiter(found, np.int64)
        return bool((self._hashes.searchsorted(hashes) != self._hashes.searchsorted(hashes, "right")).any())

    @staticmethod
    def _hashed(position: int, text: str, value_id: str | None) -> Iterator[int]:
        yield from (position, hash(identity_key(text)))
        if value_id is not None:
            yield hash((value_id,))


def _value(change: Change) -> Value:
    value = change.after or change.before
    assert isinstance(value, Value)
    return value


class BulkEdit:
    """The caller holds the bulk lock, and has settled what an earlier one left."""

    def __init__(self, plan: Plan, source: ListSource, progress: Progress) -> None:
        self._plan = plan
        self._source = source
        self._database = source.database
        self._progress = progress
        self._tally = Tally.of(plan.changes)
        self._tokens = {slot: new_token() for slot in self._tally.values}

    def publish(self, summary: str, mirror: bool) -> int | None:
        """Gives the new revision, or None if another edit came between, and the plan must be made again."""
        version, values = self._reserve()
        claims = {slot: _Claims(mine) for slot, mine in values.items()}
        with self._database.read() as connection:
            if self._clashes(connection, now := read_contents(connection, self._plan.contents), claims):
                return None
        self._write_ahead(version, values)
        with self._database.write() as connection:
            now = read_contents(connection, now)
            staging.check_reserved(connection, version, values)
            if self._clashes(connection, now, claims):
                return None
            lists = [self._tally.grown(now.list_of(slot), version, new) for slot, new in self._tokens.items()]
            announce(connection, now.head.revision + 1, self._tally, lists, summary)
            if mirror:
                plain.mirror(connection, self._tally.parts)
            else:
                staging.release(connection, [version])
        return now.head.revision + 1

    def _reserve(self) -> tuple[int, dict[str, Sequence[Change]]]:
        """The version to write, and the changes, with new values placed after any added since the plan."""
        planned = self._plan.new_positions
        with self._database.write() as connection:
            now = read_contents(connection, self._plan.contents)
            starts = {slot: now.list_of(slot).next_position(connection) for slot in self._tally.values}
            version = staging.staged_version(now.head.revision)
            staging.reserve(
                connection, version, {slot: at + len(planned[slot]) for slot, at in starts.items()}
            )
        return version, {
            slot: _moved(mine, planned[slot], starts[slot]) for slot, mine in self._tally.values.items()
        }

    def _write_ahead(self, version: int, values: Mapping[str, Sequence[Change]]) -> None:
        done, total = 0, sum(map(len, values.values()))
        for slot, changes in values.items():
            old = self._plan.contents.list_of(slot)
            # In the order of two of the table's indexes, so that a transaction writes few of their pages.
            for batch in with_pauses(sorted(changes, key=lambda c: identity_key(_value(c).value))):
                writes = FormWrites.of(old, version, batch)
                with self._database.write() as connection:
                    staging.check_reserved(connection, version, values)
                    writes.execute(connection)
                self._progress("Writing", done := done + len(batch), total)
            ahead = replace(self._tally.grown(old, old.version, self._tokens[slot]), staged=version)
            if is_long(ahead):
                self._source.shelf(slot).prepare(ahead, self._progress)

    def _clashes(self, connection: Connection, now: Contents, claims: Mapping[str, _Claims]) -> bool:
        then = self._plan.contents
        if then.head.revision and not is_in_history(connection, then.head):
            return True
        if now.parts != then.parts and (
            self._tally.parts
            or any(now.parts.get(("slot", s)) != then.parts.get(("slot", s)) for s in claims)
        ):
            return True
        if any(now.list_of(c.name) != then.list_of(c.name) for c in self._tally.parts if c.kind == "slot"):
            return True
        for slot, mine in claims.items():
            old, new = then.list_of(slot), now.list_of(slot)
            if new.distance(connection, old, _MOST_COMPARED) > _MOST_COMPARED:
                return True
            if mine.overlap([*new.rows_beyond(connection, old), *old.rows_beyond(connection, new)]):
                return True
        return False


def _moved(changes: Sequence[Change], new: range, start: int) -> Sequence[Change]:
    if start == new.start:
        return changes
    return [replace(c, position=c.position - new.start + start) if c.position in new else c for c in changes]
