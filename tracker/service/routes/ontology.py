"""Reading the ontology. The answers are those of `dst ontology ... --json`."""

from dataclasses import asdict
from typing import Annotated

from fastapi import Query, Response

from ontology_store.files.formats import Format, dump
from ontology_store.reports import revision_report, schema_report, values_report
from ontology_store.search import Match
from tracker.service.routes.common import ThisWorker, answer, api_router
from tracker.service.tracking import Json

router = api_router("/v1/ontology", "Reading the ontology")

Limit = Annotated[int, Query(ge=1, le=1000)]
# A page is cut from the head of the list. What lies deeper is for search or export.
Offset = Annotated[int, Query(ge=0, le=100_000)]


@router.get("")
async def list_ontology(worker: ThisWorker) -> Response:
    """The revision, and each domain with its intents and slots. A slot has the `count` of its values."""

    def work() -> Json:
        ontology = worker.backend().store.snapshot()
        return schema_report(ontology, ontology.domains.values())

    return await answer(worker.reading, work)


@router.get("/slots/{slot}/values")
async def list_values(slot: str, worker: ThisWorker, limit: Limit = 100, offset: Offset = 0) -> Response:
    """The slot, with a page of its `values` in listed order."""

    def work() -> Json:
        ontology = worker.backend().store.snapshot()
        return values_report(ontology, slot, ontology.values(slot).head(offset + limit)[offset:])

    return await answer(worker.reading, work)


@router.get("/search", response_model=list[Match])
async def search(text: str, worker: ThisWorker, slot: str | None = None, limit: Limit = 10) -> Response:
    """Listed values, found by their words, a near spelling or a near meaning. Best first."""
    return await answer(
        worker.reading, lambda: [asdict(match) for match in worker.backend().store.search(text, slot, limit)]
    )


@router.get("/history")
async def history(worker: ThisWorker, limit: Limit = 100) -> Response:
    """The latest revisions, newest first."""
    return await answer(
        worker.reading, lambda: list(map(revision_report, worker.backend().store.history(limit)))
    )


@router.get("/export")
async def export(worker: ThisWorker, format: Format = "json") -> Response:
    """The whole ontology with its values, in a form that import takes."""
    text = await worker.reading.run(lambda: dump(worker.backend().store.export(), format))
    return Response(text, media_type=f"application/{format}")
