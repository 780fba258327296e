"""What the groups of routes share."""

import json
from collections.abc import Callable
from typing import Annotated

from fastapi import APIRouter, Depends, Request, Response, Security
from fastapi.security import HTTPBearer

from tracker.service.lanes import Lane
from tracker.service.shapes import Failure
from tracker.service.worker import Worker

JSON = "application/json"

# Only for the OpenAPI document and its Authorize button: the guard has checked the token by then.
_BEARER = HTTPBearer(auto_error=False, description="The tracking or editing token, if the server has tokens.")


async def _worker(request: Request) -> Worker:
    worker: Worker = request.app.state.worker
    return worker


ThisWorker = Annotated[Worker, Depends(_worker)]


def api_router(prefix: str, tag: str) -> APIRouter:
    return APIRouter(
        prefix=prefix,
        tags=[tag],
        dependencies=[Security(_BEARER)],
        responses={
            "4XX": {"model": Failure, "description": "Refused, and nothing was changed"},
            503: {"model": Failure, "description": "Overloaded, or the store is away: retry"},
        },
    )


async def answer(lane: Lane, work: Callable[[], object]) -> Response:
    """The JSON is written in the lane too, so that a long answer does not stall the event loop."""
    return Response(await lane.run(lambda: json.dumps(work())), media_type=JSON)
