"""Prometheus metrics. Workers count in files of a shared folder, so any of them can report for all."""

import os
import time
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from prometheus_client import CollectorRegistry, Counter, Histogram, Metric, generate_latest
from prometheus_client.core import GaugeMetricFamily
from prometheus_client.multiprocess import MultiProcessCollector
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from tracker.results import TurnResult
from tracker.service.errors import failure, log_bug

_BUCKETS = (0.005, 0.01, 0.02, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 10)
_METHODS = ("GET", "POST", "PATCH", "DELETE")

_own = CollectorRegistry()
_requests = Counter("dst_requests", "Requests answered.", ["method", "route", "status"], registry=_own)
_seconds = Histogram("dst_request_seconds", "Time to answer.", ["route"], buckets=_BUCKETS, registry=_own)
_turns = Counter("dst_turns", "User turns tracked. A replayed answer is not one.", registry=_own)
_changes = Counter("dst_changes", "Changes that turns made to the state.", ["op"], registry=_own)
_rejected = Counter("dst_rejected", "Values that a slot did not take.", ["reason"], registry=_own)
worker_starts = Counter("dst_worker_starts", "Workers started, replacements included.", registry=_own)


def count_turn(turn: TurnResult) -> None:
    _turns.inc()
    for change in turn.changes:
        _changes.labels(change.op).inc()
    for item in turn.rejected:
        _rejected.labels(item.reason).inc()


@dataclass(frozen=True, eq=False)
class _Collected:
    metrics: Sequence[Metric]

    def collect(self) -> Iterable[Metric]:
        return self.metrics


def report(store: tuple[int, int] | None) -> bytes:
    """`store` is its revision and its number of sessions, or None if it cannot be reached."""
    gauges = [GaugeMetricFamily("dst_store_up", "Whether the database answers.", store is not None)]
    if store is not None:
        gauges.append(GaugeMetricFamily("dst_ontology_revision", "The latest revision.", store[0]))
        gauges.append(GaugeMetricFamily("dst_sessions", "Sessions that have not expired.", store[1]))
    shared = "PROMETHEUS_MULTIPROC_DIR" in os.environ
    counted = MultiProcessCollector(None) if shared else _own  # type: ignore[no-untyped-call]
    return generate_latest(_Collected([*counted.collect(), *gauges]))


class Observer:
    """Counts each request, and answers for one that a bug ended, which uvicorn would log in full."""

    def __init__(self, app: ASGIApp) -> None:
        self._app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            await self._app(scope, receive, send)
            return
        start, answered = time.perf_counter(), False

        async def send_counted(message: Message) -> None:
            nonlocal answered
            if message["type"] == "http.response.start":
                answered = True
                # The route's pattern: a path holds session ids, and would make series without end.
                route = getattr(scope.get("route"), "path_format", "other")
                method = scope["method"] if scope["method"] in _METHODS else "other"
                _requests.labels(method, route, message["status"]).inc()
                _seconds.labels(route).observe(time.perf_counter() - start)
            await send(message)

        try:
            await self._app(scope, receive, send_counted)
        except Exception as error:
            log_bug(error)
            if not answered:
                detail = "A fault in dst. Please report it, with the server's log."
                await failure(500, detail)(scope, receive, send_counted)
