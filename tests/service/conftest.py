"""Real servers. Starting one takes seconds, so most tests share one for each database."""

import secrets
import sqlite3
from contextlib import closing, contextmanager

import psycopg
import pytest
from prometheus_client.parser import text_string_to_metric_families

from benchmarks.serving import Server
from ontology_store import OntologyStore


def _seed(location):
    with OntologyStore(location) as store:
        store.add_value("restaurant-food", "korean")


def _connect(location):
    return closing(psycopg.connect(location) if "://" in location else sqlite3.connect(location))


@pytest.fixture(scope="session")
def on_sqlite(tmp_path_factory):
    folder = tmp_path_factory.mktemp("sqlite")
    _seed(location := str(folder / "dst.db"))
    with Server(folder, workers=2, DST_DB=location) as server:
        yield server, location


@pytest.fixture(scope="session")
def on_postgresql(tmp_path_factory, postgres):
    with postgres.database() as location:
        _seed(location)
        with Server(tmp_path_factory.mktemp("postgresql"), workers=2, DST_DB=location) as server:
            yield server, location


@pytest.fixture
def served(request, database):
    """The shared server of two workers, and its store, whose content is put back afterwards."""
    server, location = request.getfixturevalue(f"on_{database}")
    with OntologyStore(location) as store:
        revision = store.snapshot().revision
        yield server, store, location
        store.revert(revision)


@pytest.fixture
def server(served):
    return served[0]


@pytest.fixture
def store(served):
    """The server's store, opened in this process."""
    return served[1]


@pytest.fixture
def sql(served):
    def run(statement):
        with _connect(served[2]) as connection, connection:
            cursor = connection.execute(statement)
            return cursor.fetchall() if cursor.description else []

    return run


@pytest.fixture
def api(server):
    with closing(server.client()) as client:
        yield client


@pytest.fixture
def session():
    """The path of a session that no other test uses."""
    return f"/v1/sessions/{secrets.token_hex(6)}"


@pytest.fixture
def seeded(location):
    """A store of the test's own."""
    _seed(location)
    return location


@pytest.fixture
def writes_held():
    """While this is open, a turn on a session gets as far as its write, and waits there."""

    @contextmanager
    def hold(location):
        with _connect(location) as connection:
            connection.execute("LOCK sessions IN EXCLUSIVE MODE" if "://" in location else "BEGIN IMMEDIATE")
            yield

    return hold


@pytest.fixture
def metric():
    """The sum of a metric's samples that have these labels."""

    def read(client, name, **labels):
        families = text_string_to_metric_families(client.ask("GET", "/metrics").text)
        samples = (sample for family in families for sample in family.samples if sample.name == name)
        return sum(sample.value for sample in samples if labels.items() <= sample.labels.items())

    return read


@pytest.fixture
def rows_in():
    def count(location, table):
        with _connect(location) as connection:
            return connection.execute(f"SELECT count(*) FROM {table}").fetchone()[0]

    return count
