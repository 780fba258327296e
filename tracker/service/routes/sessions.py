"""Tracking with the context kept in SQL."""

import re
from collections.abc import Callable
from typing import Annotated
from urllib.parse import unquote_to_bytes

from fastapi import Depends, Header, HTTPException, Path, Query, Request, Response

from ontology_store.errors import InvalidInputError
from tracker.service.routes.common import JSON, ThisWorker, api_router
from tracker.service.sessions import Reply, Sessions
from tracker.service.shapes import Session, SessionTurn, SessionTurnAnswer, SessionWithHistory, Undo, Writes
from tracker.service.worker import Worker

router = api_router("/v1/sessions", "Sessions")

_ID = re.compile(r"[^\x00-\x1f\x7f]{1,200}")


async def _id(request: Request, id: Annotated[str, Path(description="A name that you choose.")]) -> str:
    """Read from the path as it was sent. Once decoded, %2F is a slash and all bad bytes look alike."""
    segment = unquote_to_bytes(request.scope["raw_path"].removeprefix(b"/v1/sessions/").partition(b"/")[0])
    if segment.count(b"/") != id.count("/"):
        raise HTTPException(404)
    if segment != id.encode() or not _ID.fullmatch(id):
        raise InvalidInputError(
            "Give the session an id of 1 to 200 characters in UTF-8, with no control one."
        )
    return id


Id = Annotated[str, Depends(_id)]
Steps = Annotated[int, Query(ge=1, description="For a request with no body.")]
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


@router.post("/{id:path}/turns", response_model=SessionTurnAnswer)
async def take_turn(id: Id, body: SessionTurn, worker: ThisWorker, key: Key = None) -> Response:
    """Track the session's next turn. The first one starts it."""
    return await _reply(worker, lambda sessions: sessions.take_turn(id, body.given(), key))


@router.get("/{id:path}", response_model=SessionWithHistory)
async def read_session(id: Id, worker: ThisWorker) -> Response:
    """The state, and the turns that can be undone."""
    return await _reply(worker, lambda sessions: sessions.read(id))


@router.patch("/{id:path}", response_model=Session)
async def correct_session(id: Id, body: Writes, worker: ThisWorker, key: Key = None) -> Response:
    """Write the state: `reset` and `clear` first, then `set`."""
    return await _reply(worker, lambda sessions: sessions.correct(id, body.given(), key))


@router.post("/{id:path}/undo", response_model=Session)
async def undo(
    id: Id, worker: ThisWorker, body: Undo | None = None, steps: Steps = 1, key: Key = None
) -> Response:
    """Go back to just before the last turn, or the last `steps` turns."""
    count = body.steps if body and body.given() else steps
    return await _reply(worker, lambda sessions: sessions.undo(id, count, key))


@router.delete("/{id:path}", status_code=204)
async def delete_session(id: Id, worker: ThisWorker) -> None:
    """Forget the session and all its words. Doing so again is no error."""
    await worker.sessions.run(lambda: worker.backend().sessions.delete(id))
