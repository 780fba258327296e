"""Tracking with nothing kept on the server."""

from typing import Annotated, Any

from fastapi import Body, Response

from tracker.service.routes.common import ThisWorker, answer, api_router
from tracker.service.shapes import DialogueAnswer, StatelessAnswer, StatelessTurn

router = api_router("/v1", "Tracking")

_EXAMPLE = {"id": "d1", "turns": [{"speaker": "user", "text": "a thai restaurant for four"}]}


@router.post("/turn", response_model=StatelessAnswer)
async def turn(body: StatelessTurn, worker: ThisWorker) -> Response:
    """Track one turn. Send the answer's `context` with the next."""
    return await answer(
        worker.turns, lambda: worker.backend().tracking.turn(body.context, body.given("context"))
    )


@router.post("/track", response_model=DialogueAnswer)
async def track(
    dialogue: Annotated[dict[str, Any] | list[Any], Body(examples=[_EXAMPLE])], worker: ThisWorker
) -> Response:
    """Track a whole dialogue or chat log, as a file gives it, against one revision of the ontology."""
    return await answer(worker.dialogues, lambda: worker.backend().tracking.track(dialogue))
