"""Starting, stopping, overload, metrics and crashes."""

import asyncio
import os
import select
import signal
import subprocess
import sys
from threading import Event

import pytest

from benchmarks.postgres import Postgres, find_programs
from benchmarks.serving import Server, wait_for
from ontology_store import OntologyStore
from tracker.service.errors import BusyError
from tracker.service.lanes import Lane

KOREAN = {"user": "I want a korean restaurant"}
FOUR = {"system": "For how many people?", "user": "four people"}
BOTH = {"restaurant-food": "korean", "restaurant-people": "4"}
KEY = {"Idempotency-Key": "k"}


def refuses_connections(server):
    try:
        server.client().connection.connect()
    except ConnectionError:
        return True
    return False


def in_flight(server, path, body, headers=None):
    """A client whose request the server's one worker has read."""
    client = server.client()
    client.ok("GET", "/healthz")
    client.send("POST", path, body, headers)
    server.client().ok("POST", "/v1/turn", KOREAN)
    return client


def test_an_empty_folder_is_enough_and_a_killed_server_frees_its_port(tmp_path):
    with Server(tmp_path) as server:
        turn = server.client().ok("POST", "/v1/sessions/a/turns", {"user": "I want a thai restaurant"})
        assert turn["state"] == {"restaurant-food": "thai"}
        assert "from the starter ontology" in server.log
        server.process.kill()
        wait_for(lambda: refuses_connections(server))


@pytest.mark.sqlite_only
@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--db=nowhere.db"], "No store at"),
        (["--model=nowhere"], "nowhere"),
        (["--port={port}"], "Cannot listen"),
    ],
)
def test_a_server_that_cannot_start_says_why(served, tmp_path, options, message):
    server, _, location = served
    failing = Server(tmp_path, *(option.format(port=server.port) for option in options), DST_DB=location)
    assert failing.process.wait(120) == 1
    assert (message in failing.log, "Traceback" in failing.log) == (True, False), failing.log


def test_other_commands_do_not_import_the_web_framework():
    code = "import sys, cli.main, tracker; print({'starlette', 'uvicorn', 'psycopg'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"


def test_metrics_add_up_over_workers(server, store, session, metric):
    clients = server.client_of_each_worker()
    route = {"route": "/v1/sessions/{id}/turns"}

    def counts(client):
        return [
            metric(client, "dst_turns_total"),
            metric(client, "dst_requests_total", status="200", **route),
            metric(client, "dst_request_seconds_count", **route),
            metric(client, "dst_sessions"),
        ]

    before = counts(clients[0])
    for client in clients:
        client.ok("POST", f"{session}/turns", KOREAN, KEY)
        client.ok("POST", f"{session}/turns", FOUR)
    revision = store.add_domain("gym").revision
    for client in clients:
        assert [now - then for now, then in zip(counts(client), before, strict=True)] == [3, 4, 4, 1]
        assert (
            metric(client, "dst_ontology_revision")
            == client.ok("GET", "/readyz")["ontology_revision"]
            == revision
        )
        assert session not in client.ask("GET", "/metrics").text


def test_a_fault_is_logged_without_the_users_words(server, api, session, sql):
    api.ok("POST", f"{session}/turns", {"user": "SECRET"})
    sql(f"UPDATE sessions SET context = 'SECRET' WHERE id = '{session.rpartition('/')[2]}'")
    answer = api.ask("POST", f"{session}/turns", {"user": "SECRET"})
    api.ok("GET", "/v1/ontology/search?text=SECRET")
    assert (answer.status, "Unexpected JSONDecodeError" in server.log) == (500, True)
    assert "SECRET" not in answer.text + server.log


def test_overload_is_turned_away_and_shutdown_finishes_the_rest(seeded, tmp_path, writes_held, rows_in):
    with Server(tmp_path, "--queue=0", DST_DB=seeded) as server:
        clients = [server.client() for _ in range(5)]
        with writes_held(seeded):
            for number, client in enumerate(clients):
                client.send("POST", f"/v1/sessions/{number}/turns", KOREAN)
            (answered,), _, _ = select.select([client.connection.sock for client in clients], [], [])
            (refused,) = [client for client in clients if client.connection.sock is answered]
            answer = refused.receive()
            assert (answer.status, answer.headers["Retry-After"], "overloaded" in answer.text) == (
                503,
                "1",
                True,
            )
            assert (
                refused.ask("POST", "/v1/turn", KOREAN).status == refused.ask("GET", "/readyz").status == 200
            )
            server.process.terminate()
            wait_for(lambda: refuses_connections(server))
        assert [client.receive().status for client in clients if client is not refused] == [200] * 4
        assert (server.process.wait(120), rows_in(seeded, "sessions")) == (0, 4)
        assert "ERROR" not in server.log


@pytest.mark.sqlite_only
def test_long_dialogues_hold_up_no_turn(seeded, tmp_path):
    with Server(tmp_path, "--queue=0", DST_DB=seeded) as server:
        clients = [server.client() for _ in range(3)]
        for client in clients:
            client.send("POST", "/v1/track", [{"speaker": "user", "text": "thai food"}] * 100)
        select.select([client.connection.sock for client in clients], [], [])
        assert server.client().ask("POST", "/v1/turn", KOREAN).status == 200
        assert sorted(client.receive().status for client in clients) == [200, 200, 503]


def test_work_that_waits_too_long_is_never_done():
    async def run():
        lane, release, done = Lane("test", 1, 1, patience=0.01), Event(), []
        first = asyncio.create_task(lane.run(release.wait))
        await asyncio.sleep(0)
        with pytest.raises(BusyError):
            await lane.run(lambda: done.append("late"))
        release.set()
        await first
        await lane.run(lambda: done.append("next"))
        return done

    assert asyncio.run(run()) == ["next"]


def test_a_worker_killed_in_mid_request(seeded, tmp_path, session, writes_held, metric):
    with Server(tmp_path, DST_DB=seeded) as server:
        client = server.client()
        client.ok("POST", f"{session}/turns", KOREAN)
        with writes_held(seeded):
            cut = in_flight(server, f"{session}/turns", FOUR, KEY)
            os.kill(client.worker, signal.SIGKILL)
            with pytest.raises(ConnectionError):
                cut.receive()
        client = server.client()
        retried = client.ok("POST", f"{session}/turns", FOUR, KEY)
        assert (retried["turn"], retried["state"]) == (2, BOTH)
        assert [metric(client, name) for name in ("dst_worker_starts_total", "dst_turns_total")] == [2, 3]


@pytest.mark.usefixtures("postgres")
def test_postgresql_crashes_and_comes_back(tmp_path, session, writes_held, metric):
    with Postgres(find_programs(), durable=False) as postgres, postgres.database() as url:
        with OntologyStore(url) as store:
            store.add_value("restaurant-food", "korean")
        with Server(tmp_path, DST_DB=url) as server:
            client = server.client()
            client.ok("POST", f"{session}/turns", KOREAN)
            with writes_held(url):
                cut = in_flight(server, f"{session}/turns", FOUR, KEY)
                postgres.crash()
            answers = [cut.receive(), client.ask("POST", "/v1/turn", KOREAN), client.ask("GET", "/readyz")]
            assert [answer.status for answer in answers] == [503] * 3
            # A worker that starts meanwhile must not bring the server down.
            os.kill(client.worker, signal.SIGKILL)
            server.wait_for_starts(2)
            client = server.client()
            assert (client.ask("GET", "/readyz").status, metric(client, "dst_store_up")) == (503, 0)
            postgres.start()
            retried = client.ok("POST", f"{session}/turns", FOUR, KEY)
            assert (retried["turn"], retried["state"]) == (2, BOTH)
            # With no request in between, the broken connections are not noticed at all.
            postgres.crash()
            postgres.start()
            assert client.ok("POST", f"{session}/turns", FOUR, KEY) == retried
        assert "Cannot use the store postgresql://***@" in server.log
        assert not any(
            secret in server.log + answers[0].text for secret in (postgres.password, "korean", "four")
        )
