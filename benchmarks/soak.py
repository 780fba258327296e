"""Many turns over many sessions while the ontology is edited, with every answer checked."""

import os
import re
import signal
import time
from collections import Counter
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import dataclass
from http.client import HTTPException
from itertools import count
from pathlib import Path
from statistics import quantiles
from threading import Event
from typing import Any

from benchmarks.postgres import Postgres
from benchmarks.serving import Answer, Client, Server, wait_for
from ontology_store import OntologyStore
from ontology_store.errors import StoreError

SCRIPT = (
    {"user": "I want a korean restaurant in the north"},
    {"system": "For how many people?", "user": "four people please"},
    {"system": "When would you like to come?", "user": "tomorrow at 7:30 pm"},
    {"system": "Shall I book that?", "user": "make it a thai restaurant instead"},
)

_CLIENTS_A_WORKER = 4
_SECONDS_BETWEEN_EDITS = 0.5
_SLOT = "restaurant-area"
_MEMORY_SAMPLES = 5


@dataclass(frozen=True)
class Outcome:
    turns: int
    edits: int
    errors: int
    """Requests that failed. Each was sent again with its key."""
    stale: int
    """Turns that missed an edit which was acknowledged before they were sent."""
    lost: int
    """Acknowledged turns that their session lacks, holds twice, or holds with another answer."""
    seconds: float
    latencies: list[float]
    megabytes: list[int]

    def __str__(self) -> str:
        cuts = quantiles(self.latencies, n=100)
        memory = f" The workers' memory after each fifth: {self.megabytes} MB." if self.megabytes else ""
        return (
            f"{self.turns:,} turns and {self.edits:,} edits: {self.errors} errors, {self.stale} stale, "
            f"{self.lost} lost. {self.turns / self.seconds:.0f} turns a second; "
            f"median {1000 * cuts[49]:.0f} ms, 99th percentile {1000 * cuts[98]:.0f} ms.{memory}"
        )


def _megabytes(process: int) -> int:
    return int(re.findall(r"VmRSS:\s*(\d+)", Path(f"/proc/{process}/status").read_text())[0]) >> 10


class Soak:
    """One run. Its `name` keeps its sessions and values apart from another's on the same server."""

    def __init__(self, server: Server, location: str, name: str) -> None:
        self._server = server
        self._location = location
        self._name = name
        self._clients = [c for _ in range(_CLIENTS_A_WORKER) for c in server.client_of_each_worker()]
        self._workers = sorted({client.worker for client in self._clients})
        self._latest = (0, "north")
        self._acknowledged: list[dict[str, Any]] = []
        self._latencies: list[float] = []
        self._events: list[str] = []
        self._done = Event()

    def run(self, turns: int, sessions: int) -> Outcome:
        return self._run(turns, sessions, lambda: self._watch_memory(turns))

    def run_with_faults(self, turns: int, sessions: int, postgres: Postgres | None) -> Outcome:
        def break_things() -> list[int]:
            self._reach(turns // 3)
            os.kill(self._workers[0], signal.SIGKILL)
            if postgres is not None:
                self._reach(2 * turns // 3)
                postgres.crash()
                postgres.start()
            return []

        return self._run(turns, sessions, break_things)

    def _run(self, turns: int, sessions: int, watch: Callable[[], list[int]]) -> Outcome:
        numbers, start = iter(range(turns)), time.perf_counter()
        with ThreadPoolExecutor(len(self._clients) + 2) as pool:
            editing, watching = pool.submit(self._edit), pool.submit(watch)
            try:
                list(pool.map(lambda client: self._talk(client, numbers, sessions), self._clients))
            finally:
                self._done.set()
            seconds = time.perf_counter() - start
        editing.result()
        events = Counter(self._events)
        counts = (events["edit"], events["error"], events["stale"], self._lost())
        return Outcome(len(self._acknowledged), *counts, seconds, self._latencies, watching.result())

    def _talk(self, client: Client, numbers: Iterator[int], sessions: int) -> None:
        for number in numbers:
            # Neighbouring numbers share a session, so that it often gets two turns at once.
            path = f"/v1/sessions/{self._name}-{number // 2 % sessions}/turns"
            revision, value = self._latest
            # A categorical slot refuses a value that the worker has not seen listed.
            body = {
                **SCRIPT[(number // (2 * sessions) * 2 + number % 2) % len(SCRIPT)],
                "set": {_SLOT: value},
            }
            start = time.perf_counter()
            turn = self._insist(client, path, body, {"Idempotency-Key": str(number)})
            self._latencies.append(time.perf_counter() - start)
            if turn is None or turn["ontology_revision"] < revision:
                self._events.append("stale")
            if turn is not None:
                self._acknowledged.append(turn)

    def _insist(self, client: Client, path: str, body: object, headers: dict[str, str]) -> Any:
        """The answer's JSON, after as many tries as it takes, or None if the request is refused."""

        def attempt() -> Answer | None:
            with suppress(OSError, HTTPException):
                if (answer := client.ask("POST", path, body, headers)).status < 500:
                    return answer
            self._events.append("error")
            client.close()
            return None

        answer = wait_for(attempt)
        return answer.json if answer.status == 200 else None

    def _edit(self) -> None:
        """Over HTTP and from this process by turns."""
        client = self._server.client()
        with OntologyStore(self._location) as store:
            for number in count():
                value = f"{self._name} quarter {number}"
                if number % 2:
                    try:
                        self._latest = store.add_value(_SLOT, value).revision, value
                    except StoreError:
                        self._events.append("error")
                else:
                    edit = self._insist(client, f"/v1/ontology/slots/{_SLOT}/values", {"values": [value]}, {})
                    self._latest = edit["revision"], value
                self._events.append("edit")
                if self._done.wait(_SECONDS_BETWEEN_EDITS):
                    return

    def _reach(self, turns: int) -> None:
        while len(self._latencies) < turns and not self._done.wait(0.02):
            pass

    def _watch_memory(self, turns: int) -> list[int]:
        samples = []
        for part in range(1, _MEMORY_SAMPLES + 1):
            self._reach(turns * part // _MEMORY_SAMPLES)
            samples.append(sum(map(_megabytes, self._workers)))
        return samples

    def _lost(self) -> int:
        client, lost = self._server.client(), 0
        for session, acknowledged in Counter(turn["id"] for turn in self._acknowledged).items():
            stored = client.ok("GET", f"/v1/sessions/{session}")
            kept = [past["result"] for past in stored["history"]]
            mine = [turn for turn in self._acknowledged if turn["id"] == session]
            altered = sum(turn not in kept for turn in mine if turn["turn"] > stored["turn"] - len(kept))
            lost += max(abs(stored["context"]["exchanges"] - acknowledged), altered)
        return lost
