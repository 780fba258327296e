"""What a load balancer and Prometheus ask."""

import asyncio
import os

from fastapi import APIRouter, Response
from prometheus_client import CONTENT_TYPE_LATEST

from ontology_store.errors import StoreError
from tracker.service.errors import BusyError
from tracker.service.metrics import report
from tracker.service.routes.common import ThisWorker
from tracker.service.shapes import Failure
from tracker.service.tracking import Json

router = APIRouter(tags=["Operations"])

_PROBE_SECONDS = 3


@router.get("/healthz")
async def health() -> Json:
    """Whether the process answers. It asks nothing of the database, which a restart would not mend."""
    return {"status": "ok", "worker": os.getpid()}


@router.get("/readyz", responses={503: {"model": Failure}})
async def readiness(worker: ThisWorker) -> Json:
    """Whether a turn can be tracked: the model is loaded, and the database answers."""
    probe = worker.probes.run(lambda: worker.backend().store.snapshot().revision)
    try:
        return {"status": "ok", "ontology_revision": await asyncio.wait_for(probe, _PROBE_SECONDS)}
    except TimeoutError:
        raise BusyError("The store does not answer. Check the database.") from None


@router.get("/metrics", response_class=Response)
async def metrics(worker: ThisWorker) -> Response:
    """Totals over all of this server's workers, in Prometheus's text format."""

    def read_store() -> tuple[int, int]:
        backend = worker.backend()
        return backend.store.snapshot().revision, backend.sessions.count()

    try:
        store = await asyncio.wait_for(worker.probes.run(read_store), _PROBE_SECONDS)
    except (StoreError, BusyError, TimeoutError):
        store = None
    return Response(await asyncio.to_thread(report, store), media_type=CONTENT_TYPE_LATEST)
