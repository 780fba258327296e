"""Reading the ontology. The answers are those of `dst ontology ... --json`."""

from dataclasses import asdict
from typing import Annotated

from fastapi import Query, Response

from ontology_store.files.document import as_tree
from ontology_store.files.formats import Format, dump
from ontology_store.schema import Slot
from ontology_store.search import Match
from ontology_store.snapshot import StoreSnapshot
from tracker.service.routes.common import ThisWorker, answer, api_router
from tracker.service.tracking import Json

router = api_router("/v1/ontology", "Reading the ontology")

Limit = Annotated[int, Query(ge=1, le=1000)]
# A page is cut from the head of the list. What lies deeper is for search or export.
Offset = Annotated[int, Query(ge=0, le=100_000)]


def _slot(ontology: StoreSnapshot, slot: Slot) -> Json:
    return {"id": slot.id, **as_tree(slot), "count": ontology.count(slot.id)}


@router.get("")
async def list_ontology(worker: ThisWorker) -> Response:
    """The revision, and each domain with its intents and slots. A slot has the `count` of its values."""

    def work() -> Json:
        ontology = worker.backend().store.snapshot()
        domains = [
            as_tree(domain) | {"slots": [_slot(ontology, slot) for slot in domain.slots]}
            for domain in ontology.domains.values()
        ]
        return {"revision": ontology.revision, "domains": domains}

    return await answer(worker.reading, work)


@router.get("/slots/{slot}/values")
async def list_values(slot: str, worker: ThisWorker, limit: Limit = 100, offset: Offset = 0) -> Response:
    """The slot, with a page of its `values` in listed order."""

    def work() -> Json:
        ontology = worker.backend().store.snapshot()
        page = [as_tree(value) for value in ontology.values(slot).head(offset + limit)[offset:]]
        return {"revision": ontology.revision, **_slot(ontology, ontology.slots[slot]), "values": page}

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

    def work() -> list[Json]:
        entries = [asdict(r) | {"time": r.time.isoformat()} for r in worker.backend().store.history(limit)]
        return [{"revision": entry.pop("number"), **entry} for entry in entries]

    return await answer(worker.reading, work)


@router.get("/export")
async def export(worker: ThisWorker, format: Format = "json") -> Response:
    """The whole ontology with its values, in a form that import takes."""
    text = await worker.reading.run(lambda: dump(worker.backend().store.export(), format))
    return Response(text, media_type=f"application/{format}")
