"""A real `dst serve` on a free port of loopback, and a client that costs little, for tests and benchmarks."""

import json
import os
import re
import subprocess
import sys
import time
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from http.client import HTTPConnection, HTTPMessage
from pathlib import Path
from typing import Any, Self, TypeVar

T = TypeVar("T")

_PATIENCE = 90


def wait_for(find: Callable[[], T | None]) -> T:
    deadline = time.monotonic() + _PATIENCE
    while not (found := find()):
        if time.monotonic() > deadline:
            raise TimeoutError(f"Still waiting after {_PATIENCE} seconds.")
        time.sleep(0.05)
    return found


@dataclass(frozen=True)
class Answer:
    status: int
    headers: HTTPMessage
    text: str

    @property
    def json(self) -> Any:
        return json.loads(self.text)


class Client:
    """One connection, which is kept, and so stays with one worker."""

    def __init__(self, port: int) -> None:
        self.connection = HTTPConnection("127.0.0.1", port, timeout=_PATIENCE)

    def send(
        self, method: str, path: str, body: object = None, headers: Mapping[str, str] | None = None
    ) -> None:
        """A body that is not bytes is sent as JSON."""
        content = body if body is None or isinstance(body, bytes) else json.dumps(body).encode()
        self.connection.request(
            method, path, content, {"Content-Type": "application/json", **(headers or {})}
        )

    def receive(self) -> Answer:
        response = self.connection.getresponse()
        return Answer(response.status, response.headers, response.read().decode())

    def ask(
        self, method: str, path: str, body: object = None, headers: Mapping[str, str] | None = None
    ) -> Answer:
        self.send(method, path, body, headers)
        return self.receive()

    def ok(
        self, method: str, path: str, body: object = None, headers: Mapping[str, str] | None = None
    ) -> Any:
        """The JSON of an answer that must be a success."""
        answer = self.ask(method, path, body, headers)
        if answer.status != 200:
            raise RuntimeError(f"{method} {path} gave {answer.status}: {answer.text}")
        return answer.json

    @property
    def worker(self) -> int:
        return int(self.ok("GET", "/healthz")["worker"])

    def close(self) -> None:
        self.connection.close()


class Server:
    """Runs in `folder`, and writes its log there."""

    def __init__(self, folder: Path, *options: str, workers: int = 1, **environment: str) -> None:
        self._log = folder / "serve.log"
        self._workers = workers
        inherited = {
            name: text for name, text in os.environ.items() if not re.match("DST_(DB|.*TOKEN)", name)
        }
        inherited["DST_CACHE"] = str(folder / "cache")
        command = [sys.executable, "-m", "cli.main", "serve", "--port=0", f"--workers={workers}", *options]
        with self._log.open("w") as log:
            self.process = subprocess.Popen(
                command, cwd=folder, env=inherited | environment, stdout=log, stderr=log
            )

    def __enter__(self) -> Self:
        try:
            self.wait_for_starts(self._workers)
        except BaseException:
            self.stop()
            raise
        self.port = int(re.findall(r"on http://127.0.0.1:(\d+)", self.log)[0])
        return self

    def __exit__(self, *_: object) -> None:
        self.stop()

    @property
    def log(self) -> str:
        return self._log.read_text()

    def wait_for_starts(self, count: int) -> None:
        """Until that many workers have become ready, replacements included."""
        wait_for(lambda: self.log.count("startup complete") >= count or self.process.poll() is not None)
        if self.process.poll() is not None:
            raise RuntimeError(f"The server stopped:\n{self.log}")

    def client(self) -> Client:
        return Client(self.port)

    def client_of_each_worker(self) -> list[Client]:
        found: dict[int, Client] = {}

        def has_all() -> bool:
            client = self.client()
            if found.setdefault(client.worker, client) is not client:
                client.close()
            return len(found) == self._workers

        # Several tries at a time, since the kernel tends to wake the same worker.
        wait_for(lambda: any(has_all() for _ in range(10)))
        return list(found.values())

    def stop(self) -> int:
        self.process.terminate()
        return self.process.wait(_PATIENCE)
