"""Who may ask for what, and how much they may send. All is decided before a body is read."""

from hmac import compare_digest
from typing import Literal

from starlette.datastructures import Headers
from starlette.exceptions import HTTPException
from starlette.responses import Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from tracker.service.errors import failure
from tracker.service.settings import Settings, ip_address, is_loopback

Role = Literal["track", "edit"]

MAX_BODY = 4 << 20
MAX_IMPORT = 64 << 20

_VARIABLES: dict[Role, str] = {"track": "DST_TRACK_TOKEN", "edit": "DST_EDIT_TOKEN"}
_HEADERS = [
    (b"x-content-type-options", b"nosniff"),
    # In a frame, another site could steer the user's clicks onto the editor's buttons.
    (b"x-frame-options", b"DENY"),
]
_PRIVATE_HEADERS = [*_HEADERS, (b"cache-control", b"no-store")]


def roles_for(method: str, path: str) -> tuple[Role, ...]:
    """The tokens of which a request needs one. A route that is added under /v1 needs the tracking token."""
    if path.startswith("/v1/ontology"):
        return ("track", "edit") if method == "GET" else ("edit",)
    if path.startswith("/v1"):
        return ("track",)
    return ("track", "edit") if path.startswith("/metrics") else ()


class Guard:
    def __init__(self, app: ASGIApp, settings: Settings) -> None:
        self._app = app
        self._settings = settings
        self._tokens: dict[Role, str | None] = {"track": settings.track_token, "edit": settings.edit_token}
        self._is_local = is_loopback(settings.host)

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            await self._app(scope, receive, send)
            return
        headers, roles = Headers(scope=scope), roles_for(scope["method"], scope["path"])
        limit = MAX_IMPORT if scope["path"] == "/v1/ontology/import" else MAX_BODY

        async def send_guarded(message: Message) -> None:
            if message["type"] == "http.response.start":
                message["headers"] = [*message["headers"], *(_PRIVATE_HEADERS if roles else _HEADERS)]
            await send(message)

        refusal = self._check_host(headers) or self._check_origin(headers, bool(roles))
        refusal = refusal or self._check_token(headers, roles)
        if refusal is None and int(headers.get("content-length", 0)) > limit:
            refusal = failure(413, _too_large(limit))
        await (refusal or self._app)(scope, _limited(receive, limit), send_guarded)

    def _check_host(self, headers: Headers) -> Response | None:
        """A site can point its own name at this machine, and its pages then count as the same origin."""
        host, allowed = headers.get("host", "").lower(), self._settings.allowed_hosts
        name = host[1:].partition("]")[0] if host.startswith("[") else host.partition(":")[0]
        if is_loopback(name) or name in allowed:
            return None
        # Beyond loopback there are always tokens, which such a page lacks. Probes ask by address.
        if not self._is_local and (not allowed or ip_address(name)):
            return None
        return failure(403, "The server does not answer to this host name. To allow it: --allow-host NAME")

    def _check_origin(self, headers: Headers, is_private: bool) -> Response | None:
        origin, host = headers.get("origin"), headers.get("host", "").lower()
        if origin is None:
            # A browser sends no origin for an image or a link. A link to the docs is harmless.
            if not is_private or headers.get("sec-fetch-site") not in ("cross-site", "same-site"):
                return None
        # Either scheme, as a proxy may have taken TLS off.
        elif origin in (f"http://{host}", f"https://{host}", *self._settings.allowed_origins):
            return None
        return failure(
            403, "Pages of another origin may not use this server. To allow one: --allow-origin URL"
        )

    def _check_token(self, headers: Headers, roles: tuple[Role, ...]) -> Response | None:
        if not roles or not self._settings.has_tokens:
            return None
        scheme, _, given = headers.get("authorization", "").partition(" ")
        held = {
            role
            for role, token in self._tokens.items()
            if token and scheme.lower() == "bearer" and compare_digest(given.strip().encode(), token.encode())
        }
        if held.intersection(roles):
            return None
        wanted = " or ".join(_VARIABLES[role] for role in roles)
        detail = f"This needs the server's {wanted}. Send it as Authorization: Bearer TOKEN."
        return failure(403, detail) if held else failure(401, detail, {"WWW-Authenticate": "Bearer"})


def _too_large(limit: int) -> str:
    return f"The body is over {limit >> 20} MiB. Send less at a time."


def _limited(receive: Receive, limit: int) -> Receive:
    """A chunked body does not state its length."""
    size = 0

    async def receive_limited() -> Message:
        nonlocal size
        message = await receive()
        size += len(message.get("body", b""))
        if size > limit:
            raise HTTPException(413, _too_large(limit))
        return message

    return receive_limited
