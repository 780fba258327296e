"""Tracking with the context kept in SQL."""

from collections.abc import Callable
from typing import Annotated

from fastapi import Header, Path, Response

from tracker.service.routes.common import JSON, ThisWorker, api_router
from tracker.service.sessions import Reply, Sessions
from tracker.service.shapes import Session, SessionTurn, SessionTurnAnswer, SessionWithHistory, Undo, Writes
from tracker.service.worker import Worker

router = api_router("/v1/sessions", "Sessions")

Id = Annotated[
    str, Path(max_length=200, pattern=r"^[^\x00-\x1f\x7f]+$", description="A name that you choose.")
]
Key = Annotated[
    str | None,
    Header(
        alias="Idempotency-Key",
        min_length=1,
        max_length=200,
        description="Sent again with the same request, it gets the first answer and changes nothing.",
    ),
]


async def _reply(worker: Worker, work: Callable[[Sessions], Reply]) -> Response:
    reply = await worker.sessions.run(lambda: work(worker.backend().sessions))
    headers = {"Idempotent-Replayed": "true"} if reply.replayed else None
    return Response(reply.text, headers=headers, media_type=JSON)


@router.post("/{id}/turns", response_model=SessionTurnAnswer)
async def take_turn(id: Id, body: SessionTurn, worker: ThisWorker, key: Key = None) -> Response:
    """Track the session's next turn. The first one starts it."""
    return await _reply(worker, lambda sessions: sessions.take_turn(id, body.given(), key))


@router.get("/{id}", response_model=SessionWithHistory)
async def read_session(id: Id, worker: ThisWorker) -> Response:
    """The state, and the turns that can be undone."""
    return await _reply(worker, lambda sessions: sessions.read(id))


@router.patch("/{id}", response_model=Session)
async def correct_session(id: Id, body: Writes, worker: ThisWorker, key: Key = None) -> Response:
    """Write the state: `reset` and `clear` first, then `set`."""
    return await _reply(worker, lambda sessions: sessions.correct(id, body.given(), key))


@router.post("/{id}/undo", response_model=Session)
async def undo(id: Id, worker: ThisWorker, body: Undo | None = None, key: Key = None) -> Response:
    """Go back to just before the last turn, or the last `steps` turns."""
    return await _reply(worker, lambda sessions: sessions.undo(id, body.steps if body else 1, key))


@router.delete("/{id}", status_code=204)
async def delete_session(id: Id, worker: ThisWorker) -> None:
    """Forget the session and all its words. Doing so again is no error."""
    await worker.sessions.run(lambda: worker.backend().sessions.delete(id))
