"""A session's rows in SQL. Contexts, requests and replies are JSON text here."""

import time
from dataclasses import asdict, dataclass, replace

from sqlalchemy import Connection, Text, bindparam, func, select
from sqlalchemy.exc import IntegrityError

from ontology_store.sql.database import new_token
from ontology_store.sql.session_tables import session_replies, session_turns, sessions

KEPT_TURNS = 200
KEPT_REPLIES = 1000

_SWEPT_AT_ONCE = 100

# Built once, since each turn runs them.
_ID = bindparam("session_id", type_=Text)
_LIVE = select(sessions).where(sessions.c.id == _ID, sessions.c.expires > bindparam("now"))
_SWAP = sessions.update().where(sessions.c.id == _ID, sessions.c.token == bindparam("old_token"))
_REPLY = select(session_replies.c.request_hash, session_replies.c.reply).where(
    session_replies.c.session == _ID, session_replies.c.idempotency_key == bindparam("key")
)


class ConflictError(Exception):
    """Another request changed the session since this one read it."""


@dataclass(frozen=True, slots=True)
class SessionRow:
    """By default, a session that has yet to be stored."""

    id: str
    token: str | None = None
    writes: int = 0
    turns: int = 0
    undoable: int = 0
    context: str = "null"
    expires: float = 0


@dataclass(frozen=True, slots=True)
class TurnRow:
    number: int
    request: str
    reply: str
    context_before: str


def read_session(connection: Connection, session: str) -> SessionRow:
    """One that has expired is gone at once, though its rows wait for the next sweep."""
    row = connection.execute(_LIVE, {"session_id": session, "now": time.time()}).one_or_none()
    return SessionRow(*row) if row else SessionRow(session)


def read_reply(connection: Connection, session: str, key: str) -> tuple[str, str] | None:
    """The hash of the request that used this key, and the reply that it got."""
    row = connection.execute(_REPLY, {"session_id": session, "key": key}).one_or_none()
    return row and (row.request_hash, row.reply)


def read_turns(connection: Connection, session: str) -> list[tuple[str, str]]:
    """Each kept turn's request and reply, oldest first."""
    query = select(session_turns.c.request, session_turns.c.reply).where(session_turns.c.session == session)
    return [(row.request, row.reply) for row in connection.execute(query.order_by(session_turns.c.number))]


def read_context_before(connection: Connection, session: str, number: int) -> str:
    turn = (session_turns.c.session == session, session_turns.c.number == number)
    context: str | None = connection.scalar(select(session_turns.c.context_before).where(*turn))
    if context is None:
        raise ConflictError
    return context


def write_session(connection: Connection, old: SessionRow, new: SessionRow, turn: TurnRow | None) -> None:
    """Raises `ConflictError` unless the session is still as `old` has it."""
    record = asdict(replace(new, token=new_token(), writes=old.writes + 1))
    if old.token is None:
        connection.execute(
            sessions.delete().where(sessions.c.id == new.id, sessions.c.expires <= time.time())
        )
        try:
            connection.execute(sessions.insert(), record)
        except IntegrityError:
            raise ConflictError from None
    else:
        expected = {"session_id": record.pop("id"), "old_token": old.token}
        if not connection.execute(_SWAP, record | expected).rowcount:
            raise ConflictError
    if turn is not None:
        connection.execute(session_turns.insert(), {"session": new.id, **asdict(turn)})
    if new.undoable < old.undoable + (turn is not None):
        kept = session_turns.c.number.between(new.turns - new.undoable + 1, new.turns)
        connection.execute(session_turns.delete().where(session_turns.c.session == new.id, ~kept))


def write_reply(connection: Connection, old: SessionRow, key: str, request_hash: str, reply: str) -> None:
    record = {"idempotency_key": key, "write": old.writes, "request_hash": request_hash, "reply": reply}
    connection.execute(session_replies.insert(), {"session": old.id, **record})
    if old.writes >= KEPT_REPLIES:
        outdated = session_replies.c.write <= old.writes - KEPT_REPLIES
        connection.execute(session_replies.delete().where(session_replies.c.session == old.id, outdated))


def delete_session(connection: Connection, session: str) -> None:
    connection.execute(sessions.delete().where(sessions.c.id == session))


def delete_some_expired(connection: Connection) -> int:
    """A few, so that the lock is held briefly. Passing over locked rows keeps two sweeps from deadlocking."""
    expired = select(sessions.c.id).where(sessions.c.expires <= time.time()).limit(_SWEPT_AT_ONCE)
    statement = sessions.delete().where(sessions.c.id.in_(expired.with_for_update(skip_locked=True)))
    return connection.execute(statement).rowcount


def count_sessions(connection: Connection) -> int:
    return connection.scalar(select(func.count()).where(sessions.c.expires > time.time())) or 0
