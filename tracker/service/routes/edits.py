"""Editing the ontology: a route for each `dst ontology` command that writes."""

from collections.abc import Callable
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Annotated

from fastapi import HTTPException, Query, Request

from ontology_store import OntologyStore
from ontology_store.changes import Edit
from ontology_store.errors import InvalidInputError, UnknownNameError
from ontology_store.files.disk import STANDARD_INPUT
from ontology_store.files.document import parse_values
from tracker.service import edit_shapes as shapes
from tracker.service.edit_shapes import EditAnswer, edit_answer
from tracker.service.routes.common import JSON, ThisWorker, api_router
from tracker.service.worker import Worker

router = api_router("/v1/ontology", "Editing the ontology")

_SUFFIXES = {
    JSON: "json",
    "application/yaml": "yaml",
    "text/csv": "csv",
    "text/tab-separated-values": "tsv",
    "text/plain": "txt",
}
_A_FILE = {"requestBody": {"required": True, "content": {kind: {"schema": {}} for kind in _SUFFIXES}}}


async def _edit(worker: Worker, edit: Callable[[OntologyStore], Edit]) -> EditAnswer:
    return await worker.editing.run(lambda: edit_answer(edit(worker.backend().store)))


@router.post("/slots/{slot}/values")
async def add_values(slot: str, body: shapes.NewValues, worker: ThisWorker) -> EditAnswer:
    """Adding a value again changes nothing."""
    return await _edit(worker, lambda store: store.add_value(slot, *parse_values(body.values)))


@router.patch("/slots/{slot}/values")
async def rename_value(slot: str, body: shapes.Rename, worker: ThisWorker) -> EditAnswer:
    """The value keeps its synonyms and its id, and conversations that hold it follow."""
    return await _edit(worker, lambda store: store.rename_value(slot, body.old, body.new))


@router.delete("/slots/{slot}/values")
async def remove_values(slot: str, body: shapes.Values, worker: ThisWorker) -> EditAnswer:
    return await _edit(worker, lambda store: store.remove_value(slot, *body.values))


@router.delete("/slots/{slot}/values/{value:path}")
async def remove_value(slot: str, value: str, worker: ThisWorker) -> EditAnswer:
    """For clients that cannot send a body with DELETE."""
    return await _edit(worker, lambda store: store.remove_value(slot, value))


@router.post("/slots/{slot}/synonyms")
async def add_synonyms(slot: str, body: shapes.Synonyms, worker: ThisWorker) -> EditAnswer:
    return await _edit(worker, lambda store: store.add_synonym(slot, body.value, *body.synonyms))


@router.delete("/slots/{slot}/synonyms")
async def remove_synonyms(slot: str, body: shapes.Synonyms, worker: ThisWorker) -> EditAnswer:
    return await _edit(worker, lambda store: store.remove_synonym(slot, body.value, *body.synonyms))


@router.post("/slots")
async def add_slot(body: shapes.NewSlot, worker: ThisWorker) -> EditAnswer:
    """A new domain name creates the domain."""
    return await _edit(worker, lambda store: store.add_slot(body.id, **body.given("id")))


@router.patch("/slots/{slot}")
async def edit_slot(slot: str, body: shapes.SlotOptions, worker: ThisWorker) -> EditAnswer:
    """Options that are not given stay as they are."""
    return await _edit(worker, lambda store: store.edit_slot(slot, **body.given()))


@router.delete("/slots/{slot}")
async def remove_slot(slot: str, worker: ThisWorker) -> EditAnswer:
    return await _edit(worker, lambda store: store.remove_slot(slot))


@router.post("/domains")
async def add_domain(body: shapes.NewDomain, worker: ThisWorker) -> EditAnswer:
    """For a domain that exists, this sets the description."""
    return await _edit(worker, lambda store: store.add_domain(body.name, body.description))


@router.delete("/domains/{domain}")
async def remove_domain(domain: str, worker: ThisWorker) -> EditAnswer:
    """Its slots, values and intents go with it."""
    return await _edit(worker, lambda store: store.remove_domain(domain))


@router.post("/intents")
async def add_intent(body: shapes.NewIntent, worker: ThisWorker) -> EditAnswer:
    """For an intent that exists, this sets the description."""
    return await _edit(worker, lambda store: store.add_intent(body.id, body.description))


@router.delete("/intents/{intent}")
async def remove_intent(intent: str, worker: ThisWorker) -> EditAnswer:
    return await _edit(worker, lambda store: store.remove_intent(intent))


@router.post("/revert")
async def revert(body: shapes.Revert, worker: ThisWorker) -> EditAnswer:
    """Publish a new revision with the content of an earlier one."""
    return await _edit(worker, lambda store: store.revert(body.revision))


@router.post("/reindex")
async def reindex(worker: ThisWorker) -> EditAnswer:
    """Publish edits made in plain SQL, and rebuild the index."""
    return await _edit(worker, lambda store: store.reindex().edit)


@router.post("/import", openapi_extra=_A_FILE)
async def import_file(
    request: Request, worker: ThisWorker, options: Annotated[shapes.ImportOptions, Query()]
) -> EditAnswer:
    """Merge the body in, all of it or nothing. It is a file, whose Content-Type gives its format."""
    suffix = _SUFFIXES.get(request.headers.get("content-type", "").partition(";")[0].strip().lower())
    if suffix is None:
        raise HTTPException(415, f"Name the format in Content-Type, as one of: {', '.join(_SUFFIXES)}.")
    with TemporaryDirectory() as folder:
        # Straight to disk, so that imports which wait for their turn take no memory.
        # Named as standard input is, since a real name would become the domain of a schema with no title.
        with (file := Path(folder, f"{STANDARD_INPUT}.{suffix}")).open("wb") as stream:
            async for piece in request.stream():
                stream.write(piece)
        try:
            return await _edit(worker, lambda store: store.import_file(file, **options.given()))
        except (InvalidInputError, UnknownNameError) as error:
            raise InvalidInputError(str(error).replace(str(file), "The body")) from None
