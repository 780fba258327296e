"""The page's files, and the one call that it needs beyond the public routes."""

from pathlib import Path

from fastapi import APIRouter, HTTPException, Response
from fastapi.responses import FileResponse

from tracker.service.routes.common import ThisWorker, answer
from tracker.service.shapes import Writes

router = APIRouter(include_in_schema=False)

_FILES = {file.name: file for file in (Path(__file__).parent / "static").iterdir()}
# Not left to `mimetypes`, which on Windows can call a script plain text.
_TYPES = {".html": "text/html", ".css": "text/css", ".js": "text/javascript", ".svg": "image/svg+xml"}
_HEADERS = {
    # The page holds tokens and shows users' words. With no trusted types, no text can become markup.
    "Content-Security-Policy": (
        "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; "
        "base-uri 'none'; form-action 'none'; frame-ancestors 'none'; "
        "require-trusted-types-for 'script'; trusted-types 'none'"
    ),
    # Or after an upgrade a browser could mix old modules with new ones.
    "Cache-Control": "no-cache",
}


@router.get("/")
async def page() -> Response:
    return await asset("index.html")


@router.get("/playground/{name}")
async def asset(name: str) -> Response:
    file = _FILES.get(name)
    if file is None or file.suffix not in _TYPES:
        raise HTTPException(404)
    return FileResponse(file, headers=_HEADERS, media_type=_TYPES[file.suffix])


@router.post("/v1/playground/label")
async def label(body: Writes, worker: ThisWorker) -> Response:
    """A corrected state in the slots' own forms, so that no test is saved with a label that cannot be met."""
    return await answer(worker.turns, lambda: worker.backend().tracking.standing(None, body.given())["state"])
