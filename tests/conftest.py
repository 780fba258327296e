"""A test that uses `location` or `database`, itself or through a fixture, runs on SQLite and on PostgreSQL.

One that also uses `path`, or is marked `sqlite_only`, runs on SQLite alone.
"""

import os

import pytest

from benchmarks.postgres import Postgres, find_programs
from ontology_store import OntologyStore


def pytest_configure(config):
    config.addinivalue_line("markers", "sqlite_only: about what only a SQLite store has")


def pytest_generate_tests(metafunc):
    if "database" in metafunc.fixturenames:
        alone = "path" in metafunc.fixturenames or metafunc.definition.get_closest_marker("sqlite_only")
        metafunc.parametrize("database", ["sqlite"] if alone else ["sqlite", "postgresql"])


@pytest.fixture(scope="session")
def postgres(tmp_path_factory):
    if (programs := find_programs()) is None:
        (pytest.fail if os.environ.get("CI") else pytest.skip)("PostgreSQL is not installed")
    with Postgres(programs, durable=False) as server, pytest.MonkeyPatch.context() as patch:
        # Or the indexes of these stores would pile up in the user's own cache.
        patch.setenv("DST_CACHE", str(tmp_path_factory.mktemp("cache")))
        yield server


@pytest.fixture
def postgres_url(postgres):
    with postgres.database() as url:
        yield url


@pytest.fixture
def location(request, database, tmp_path):
    """Where a new store may be made: the path of a file, or the URL of an empty database."""
    return str(tmp_path / "dst.db") if database == "sqlite" else request.getfixturevalue("postgres_url")


@pytest.fixture
def store(tmp_path):
    """The starter ontology and `korean`, at revision 2, as the default store of `tmp_path`."""
    with OntologyStore(tmp_path / "dst.db") as opened:
        opened.add_value("restaurant-food", "korean")
        yield opened
