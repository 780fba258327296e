"""The service as a Rasa action server."""

from typing import Annotated

from fastapi import Query, Response

from tracker.integrations.rasa import ActionCall, slot_events
from tracker.service.routes.common import ThisWorker, answer, api_router

router = api_router("/v1/rasa", "Rasa")

Domain = Annotated[str | None, Query(description="A domain whose slots the bot names without it.")]


@router.post("/webhook")
async def webhook(call: ActionCall, worker: ThisWorker, domain: Domain = None) -> Response:
    """Run `action_dst`: track the user's last message, and give a `slot` event for each change."""

    def work() -> object:
        backend = worker.backend()
        events = slot_events(call, domain, backend.store.snapshot(), backend.tracking.turn)
        return {"events": events, "responses": []}

    return await answer(worker.turns, work)
