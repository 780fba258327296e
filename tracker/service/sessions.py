"""Conversations kept in SQL.

No database lock is held while the model runs. A request reads the session, works out what follows, and
writes that only if the session is unchanged; otherwise it starts again from what the other request left.
"""

import hashlib
import json
import time
from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from threading import Lock
from typing import Any, TypeVar

from ontology_store.errors import InvalidInputError
from ontology_store.sql.database import Database
from tracker.results import TurnResult
from tracker.service import session_rows as rows
from tracker.service.errors import BusyError, NoSessionError
from tracker.service.metrics import count_turn
from tracker.service.session_rows import ConflictError, SessionRow, TurnRow
from tracker.service.tracking import Json, Tracking, turn_entry

T = TypeVar("T")

_PATIENCE = 10
_LOCKS = 256


@dataclass(frozen=True, slots=True)
class Reply:
    text: str
    replayed: bool = False


@dataclass(frozen=True, slots=True)
class _Step:
    """What one request would make of a session."""

    row: SessionRow
    reply: str
    turn: TurnRow | None = None
    result: TurnResult | None = None


class Sessions:
    def __init__(self, database: Database, tracking: Tracking, ttl: float) -> None:
        self._database = database
        self._tracking = tracking
        self._ttl = ttl
        # These only spare a worker from racing itself. Between workers, the session's token decides.
        self._locks = [Lock() for _ in range(_LOCKS)]

    def take_turn(self, session: str, request: Json, key: str | None) -> Reply:
        def step(row: SessionRow) -> _Step:
            result = self._tracking.update(json.loads(row.context), request)
            (entry, context), number = turn_entry(result), row.turns + 1
            reply = json.dumps({"id": session, "turn": number, **entry})
            undoable = min(row.undoable + 1, rows.KEPT_TURNS)
            after = replace(row, turns=number, undoable=undoable, context=json.dumps(context))
            return _Step(after, reply, TurnRow(number, json.dumps(request), reply, row.context), result)

        return self._write(session, ("turn", request), key, step)

    def correct(self, session: str, writes: Json, key: str | None) -> Reply:
        def step(row: SessionRow) -> _Step:
            view = self._view(_existing(row), writes)
            return _Step(replace(row, context=json.dumps(view["context"])), json.dumps(view))

        return self._write(session, ("correct", writes), key, step)

    def undo(self, session: str, steps: int, key: str | None) -> Reply:
        def step(row: SessionRow) -> _Step:
            if steps > _existing(row).undoable:
                raise InvalidInputError(f"The turns that can be undone number {row.undoable}. Go back less.")
            with self._database.read() as connection:
                context = rows.read_context_before(connection, session, row.turns - steps + 1)
            after = replace(row, turns=row.turns - steps, undoable=row.undoable - steps, context=context)
            return _Step(after, json.dumps(self._view(after)))

        return self._write(session, ("undo", steps), key, step)

    def read(self, session: str) -> Reply:
        def attempt() -> Reply:
            with self._database.read() as connection:
                row = _existing(rows.read_session(connection, session))
                turns = rows.read_turns(connection, session)
                if rows.read_session(connection, session) != row:
                    raise ConflictError
            history = [{"request": json.loads(asked), "result": json.loads(reply)} for asked, reply in turns]
            return Reply(json.dumps({**self._view(row), "history": history}))

        return self._until_settled(session, attempt)

    def delete(self, session: str) -> None:
        with self._database.transaction() as connection:
            rows.delete_session(connection, session)

    def sweep(self) -> int:
        """Delete some sessions that have expired, and say how many."""
        with self._database.transaction() as connection:
            return rows.delete_some_expired(connection)

    def count(self) -> int:
        with self._database.read() as connection:
            return rows.count_sessions(connection)

    def _write(
        self, session: str, request: object, key: str | None, step: Callable[[SessionRow], _Step]
    ) -> Reply:
        request_hash = _hash(request)

        def attempt() -> Reply:
            with self._database.read() as connection:
                # In this order: if a twin of this request commits after both reads, the write conflicts.
                old = rows.read_session(connection, session)
                known = rows.read_reply(connection, session, key) if key and old.token else None
            if known is not None:
                return _replayed(*known, request_hash)
            done = step(replace(old, expires=time.time() + self._ttl))
            with self._database.transaction() as connection:
                rows.write_session(connection, old, done.row, done.turn)
                if key:
                    rows.write_reply(connection, old, key, request_hash, done.reply)
            if done.result is not None:
                count_turn(done.result)
            return Reply(done.reply)

        return self._until_settled(session, attempt)

    def _until_settled(self, session: str, attempt: Callable[[], T]) -> T:
        deadline = time.monotonic() + _PATIENCE
        with self._locks[hash(session) % _LOCKS]:
            while time.monotonic() < deadline:
                with suppress(ConflictError):
                    return attempt()
        raise BusyError("Other requests keep this session busy. Retry shortly.")

    def _view(self, row: SessionRow, writes: Mapping[str, Any] | None = None) -> Json:
        return {
            "id": row.id,
            "turn": row.turns,
            **self._tracking.standing(json.loads(row.context), writes or {}),
            "expires": datetime.fromtimestamp(row.expires, UTC).isoformat(timespec="seconds"),
        }


def _existing(row: SessionRow) -> SessionRow:
    if row.token is None:
        raise NoSessionError("No such session: it may have expired. A turn starts one.")
    return row


def _hash(request: object) -> str:
    try:
        return hashlib.sha256(json.dumps(request, sort_keys=True, allow_nan=False).encode()).hexdigest()
    except ValueError:
        raise InvalidInputError("The body holds a number that JSON does not have. Remove it.") from None


def _replayed(first_hash: str, reply: str, request_hash: str) -> Reply:
    if first_hash != request_hash:
        raise InvalidInputError("This Idempotency-Key was used for another request. Give each its own.")
    return Reply(reply, replayed=True)
