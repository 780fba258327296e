"""How a failure reaches the client and the log, with none of a user's words in either."""

import logging
import traceback
from collections.abc import Iterator, Mapping
from contextlib import contextmanager

from fastapi import FastAPI, Request
from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect

from ontology_store.errors import DstError, InvalidInputError, UnknownNameError
from ontology_store.names import printable, quoted

log = logging.getLogger("dst")

_RETRY = {"Retry-After": "1"}
_NOT_JSON = "The body is not valid JSON. Mend it."


class BusyError(DstError):
    """Work that was turned away before any of it was done."""


class NoSessionError(DstError):
    """A session that was never started, has expired, or was deleted."""


def failure(status: int, detail: str, headers: Mapping[str, str] | None = None) -> JSONResponse:
    return JSONResponse({"detail": printable(detail)}, status, headers)


def log_bug(error: Exception) -> None:
    """Where it happened, without the exception's message, which may quote the input."""
    frames = "".join(traceback.format_tb(error.__traceback__))
    log.error("Unexpected %s\n%s", type(error).__name__, frames.rstrip())


@contextmanager
def without_words(body: object) -> Iterator[None]:
    """For input that holds a dialogue. The messages still give the place, and any unknown name."""
    try:
        yield
    except UnknownNameError as error:
        raise InvalidInputError(str(error)) from None
    except InvalidInputError as error:
        message = str(error)
        for text in _texts(body):
            message = message.replace(quoted(text), '"..."')
        raise InvalidInputError(message) from None


def _texts(tree: object) -> Iterator[object]:
    """Each text and list of texts in a JSON value, in every form in which a message may quote it."""
    waiting = [tree]
    while waiting:
        node = waiting.pop()
        if isinstance(node, dict):
            waiting += node.values()
        elif isinstance(node, list):
            waiting += node
            if not any(isinstance(item, dict | list) for item in node):
                yield [str(item) for item in node]
        else:
            yield from {str(node), str(node).strip(), " ".join(str(node).split())}


async def _on_dst_error(_: Request, error: Exception) -> JSONResponse:
    if isinstance(error, InvalidInputError):
        return failure(422, str(error))
    if isinstance(error, UnknownNameError | NoSessionError):
        return failure(404, str(error))
    if isinstance(error, BusyError):
        return failure(503, str(error), _RETRY)
    # The cause names files and hosts, which are the operator's business and not the client's.
    log.error("%s", error)
    return failure(503, "The store cannot be used just now. Retry; the server's log has the cause.", _RETRY)


async def _on_invalid_request(_: Request, error: Exception) -> JSONResponse:
    """FastAPI's own answer would repeat the input."""
    assert isinstance(error, RequestValidationError)
    first = error.errors()[0]
    if first["type"] == "json_invalid":
        return failure(422, _NOT_JSON)
    if isinstance(error.body, bytes):
        return failure(422, "The body is not marked as JSON. Send Content-Type: application/json.")
    return failure(422, f"{'.'.join(map(str, first['loc']))[:200]}: {first['msg']}. See /docs.")


async def _on_http_error(_: Request, error: Exception) -> JSONResponse:
    assert isinstance(error, HTTPException)
    # FastAPI has 400 for a body that is not UTF-8 or is nested too deep, and 422 for other broken JSON.
    if error.status_code == 400:
        return failure(422, _NOT_JSON)
    if error.status_code in (404, 405):
        return failure(error.status_code, "No route has this method and path. See /docs.", error.headers)
    return failure(error.status_code, error.detail, error.headers)


async def _on_disconnect(_: Request, error: Exception) -> JSONResponse:
    """Nobody reads this answer, but an upload that was given up is no fault to log."""
    return failure(422, "The body was cut short. Send it again.")


def handle_errors(app: FastAPI) -> None:
    app.add_exception_handler(DstError, _on_dst_error)
    app.add_exception_handler(RequestValidationError, _on_invalid_request)
    app.add_exception_handler(HTTPException, _on_http_error)
    app.add_exception_handler(ClientDisconnect, _on_disconnect)
