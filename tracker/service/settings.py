"""How a server is set up. The same value reaches every worker."""

import ipaddress
import re
from dataclasses import dataclass, field

from ontology_store.device import usual_threads
from ontology_store.errors import InvalidInputError
from ontology_store.names import quoted

_TOKEN = re.compile("[!-~]+")
_ORIGIN = re.compile(r"https?://[a-z0-9.:\[\]-]+")
_HOST_NAME = re.compile(r"[a-z0-9._-]+")


def ip_address(host: str) -> ipaddress.IPv4Address | ipaddress.IPv6Address | None:
    try:
        return ipaddress.ip_address(host)
    except ValueError:
        return None


def is_loopback(host: str) -> bool:
    """No name is looked up, since its owner decides what it points at."""
    address = ip_address(host)
    return address.is_loopback if address else host == "localhost"


@dataclass(frozen=True)
class Settings:
    db: str = field(repr=False)
    host: str = "127.0.0.1"
    port: int = 8000
    workers: int = 1
    threads: int | None = None
    model: str | None = None
    min_confidence: float = 0
    session_ttl: float = 86_400
    queue: int = 128
    track_token: str | None = field(default=None, repr=False)
    edit_token: str | None = field(default=None, repr=False)
    allowed_hosts: tuple[str, ...] = ()
    allowed_origins: tuple[str, ...] = ()

    def __post_init__(self) -> None:
        if not is_loopback(self.host) and not self.has_tokens:
            raise InvalidInputError(
                f"Serving on {quoted(self.host)} would let others read sessions and edit the ontology. "
                "Set DST_TRACK_TOKEN, DST_EDIT_TOKEN or both."
            )
        if not all(token is None or _TOKEN.fullmatch(token) for token in (self.track_token, self.edit_token)):
            raise InvalidInputError("A token must be ASCII with no spaces. To make one: openssl rand -hex 32")
        for origin in self.allowed_origins:
            if not _ORIGIN.fullmatch(origin):
                raise InvalidInputError(f"{quoted(origin)} is no origin. Write it like https://bot.example.")
        for host in self.allowed_hosts:
            if not _HOST_NAME.fullmatch(host):
                raise InvalidInputError(f"{quoted(host)} is no host name. Write it like dst.example.")

    @property
    def has_tokens(self) -> bool:
        return bool(self.track_token or self.edit_token)

    @property
    def threads_a_worker(self) -> int:
        """Unless it was given, the worker's share of the cores: more would only take turns on them."""
        return self.threads or usual_threads(self.workers)
