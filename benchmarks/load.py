"""Load `dst serve` on loopback: what HTTP adds, what a second worker gives, and a long run with edits.

python -m benchmarks.load [--turns 10000] [--sessions 100]

Run it on a quiet Linux machine with PostgreSQL installed. It exits with 1 if a turn failed, was stale or
was lost.
"""

import json
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager
from itertools import cycle, islice
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory
from typing import Annotated, Any

import typer

from benchmarks.postgres import Postgres, find_programs
from benchmarks.serving import Client, Server
from benchmarks.soak import SCRIPT, Soak
from ontology_store import OntologyStore
from tracker import Tracker, load_model

# Enough that no worker waits for a client.
_CLIENTS_A_WORKER = 4
_WARM_UP = 20


@contextmanager
def _serving(workers: int, postgres: Postgres | None = None) -> Iterator[tuple[Server, str]]:
    """A server whose workers have one thread each, on a new store with the starter ontology."""
    with ExitStack() as stack:
        folder = Path(stack.enter_context(TemporaryDirectory()))
        location = stack.enter_context(postgres.database()) if postgres else str(folder / "dst.db")
        with OntologyStore(location) as store:
            store.add_value("restaurant-food", "korean")
        yield stack.enter_context(Server(folder, "--threads=1", workers=workers, DST_DB=location)), location


def _requests(client: Client) -> list[dict[str, Any]]:
    """The script's turns, each with the context that comes before it."""
    requests, context = [], None
    for turn in SCRIPT:
        requests.append({"context": context, **turn})
        context = client.ok("POST", "/v1/turn", requests[-1])["context"]
    return requests


def _overhead(server: Server, location: str, turns: int) -> None:
    """Each turn is taken both ways in a row, so that a change in the machine's speed meets both."""
    client, direct, served = server.client(), [], []
    with OntologyStore(location) as store:
        tracker = Tracker(store, load_model(threads=1))
        for request in islice(cycle(_requests(client)), _WARM_UP + turns):
            start = time.perf_counter()
            _ = tracker.update(**request).context
            middle = time.perf_counter()
            client.ok("POST", "/v1/turn", request)
            direct.append(1000 * (middle - start))
            served.append(1000 * (time.perf_counter() - middle))
    added = median(b - a for a, b in zip(direct[_WARM_UP:], served[_WARM_UP:], strict=True))
    print(
        f"A stateless turn, median: {median(direct[_WARM_UP:]):.2f} ms in Python, "
        f"{median(served[_WARM_UP:]):.2f} ms over HTTP. HTTP adds {added:.2f} ms, the client's JSON included."
    )


def _throughput(server: Server, turns: int) -> float:
    clients = [client for _ in range(_CLIENTS_A_WORKER) for client in server.client_of_each_worker()]
    (requests, *_) = [_requests(client) for client in clients]
    # The clients share the server's cores, so they write no JSON and read none while it is timed.
    bodies, waiting = [json.dumps(request).encode() for request in requests], iter(range(turns))

    def send(client: Client) -> None:
        for number in waiting:
            if (answer := client.ask("POST", "/v1/turn", bodies[number % len(bodies)])).status != 200:
                raise RuntimeError(answer.text)

    start = time.perf_counter()
    with ThreadPoolExecutor(len(clients)) as pool:
        list(pool.map(send, clients))
    return turns / (time.perf_counter() - start)


def _soak(name: str, postgres: Postgres | None, turns: int, sessions: int) -> bool:
    with _serving(2, postgres) as (server, location):
        steady = Soak(server, location, "steady").run(turns, sessions)
        print(f"{name}: {steady}")
        faulty = Soak(server, location, "faulty").run_with_faults(turns // 10, sessions // 10 or 1, postgres)
        print(f"{name}, with a worker killed{' and the database crashed' if postgres else ''}: {faulty}")
    return not (steady.errors or steady.stale or steady.lost or faulty.stale or faulty.lost)


def main(
    turns: Annotated[
        int, typer.Option(min=100, help="Of the long run. The other parts are shorter.")
    ] = 10_000,
    sessions: Annotated[int, typer.Option(min=1)] = 100,
    soak: Annotated[bool, typer.Option(help="Without it, only the speed is measured.")] = True,
) -> None:
    with _serving(1) as (server, location):
        _overhead(server, location, turns // 10)
        one = _throughput(server, turns // 4)
    with _serving(2) as (server, _):
        two = _throughput(server, turns // 2)
    print(f"Turns a second: {one:.0f} with one worker, {two:.0f} with two; {two / one:.2f} times as many.")
    if not soak:
        return
    sound = _soak("SQLite", None, turns, sessions)
    if (programs := find_programs()) is None:
        raise SystemExit("PostgreSQL is not installed. Put its initdb on the PATH.")
    with Postgres(programs, durable=True) as postgres:
        sound &= _soak("PostgreSQL", postgres, turns, sessions)
    raise typer.Exit(0 if sound else 1)


if __name__ == "__main__":
    typer.run(main)
