"""Creating and upgrading the tables, and what is particular to PostgreSQL."""

import json
import subprocess
import sys
import traceback
from concurrent.futures import ThreadPoolExecutor

import psycopg
import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext
from sqlalchemy import text

from ontology_store import OntologyStore
from ontology_store.errors import StoreError
from ontology_store.sql import tables
from ontology_store.sql.database import Database, migrate
from ontology_store.sql.engine import locate


def dst_migrate(url):
    command = [sys.executable, "-m", "cli.main", "migrate", "--json", "--db", url]
    return json.loads(subprocess.check_output(command))


def execute(location, *statements):
    database = Database(locate(location), create=False, timeout=5)
    with database.transaction() as connection:
        for statement in statements:
            connection.execute(text(statement))
    database.close()


def make_older(location):
    drops = [f"DROP TABLE {table}" for table in ("session_replies", "session_turns", "sessions")]
    execute(location, *drops, "UPDATE store_version SET version_num = '0001'")


def test_an_empty_database_gets_its_tables(postgres_url):
    with pytest.raises(StoreError, match="holds no store yet"):
        OntologyStore(postgres_url, create=False)
    assert [dst_migrate(postgres_url)["from"] for _ in range(2)] == [None, tables.VERSION]


def test_an_older_store_is_upgraded_and_on_postgresql_only_when_asked(seeded, database, rows_in):
    make_older(seeded)
    if database == "postgresql":
        with pytest.raises(StoreError, match="dst migrate"):
            OntologyStore(seeded)
        with ThreadPoolExecutor(3) as pool:
            assert sorted(done["from"] for done in pool.map(dst_migrate, [seeded] * 3)) == [
                "0001",
                *[tables.VERSION] * 2,
            ]
    with OntologyStore(seeded) as store:
        assert (store.search("korean")[0].how, rows_in(seeded, "sessions")) == ("key", 0)


def test_the_migrations_give_the_tables_of_a_new_store(postgres_url):
    with psycopg.connect(postgres_url) as connection:
        connection.execute("CREATE TABLE store_version (version_num VARCHAR(32) PRIMARY KEY)")
    migrate(locate(postgres_url), 5)
    with Database(locate(postgres_url), create=False, timeout=5).read() as connection:
        assert compare_metadata(MigrationContext.configure(connection), tables.metadata) == []


def test_several_may_create_one_store_at_once(postgres_url):
    with ThreadPoolExecutor(4) as pool:
        revisions = pool.map(
            lambda number: OntologyStore(postgres_url).add_domain(f"d{number}").revision, range(4)
        )
        assert sorted(revisions) == [1, 2, 3, 4]


def test_a_database_with_other_tables_needs_a_schema_for_the_store(postgres_url):
    with psycopg.connect(postgres_url) as connection:
        connection.execute("CREATE TABLE sessions (id int); CREATE SCHEMA ontology")
    with pytest.raises(StoreError, match="is not an ontology store"):
        OntologyStore(postgres_url)
    url = postgres_url.replace("postgresql:", "postgres:") + "?options=-csearch_path%3Dontology"
    assert OntologyStore(url).add_domain("gym").revision == 1


def test_an_edit_waits_only_so_long_and_a_write_that_fails_is_rolled_back(postgres_url):
    store = OntologyStore(postgres_url, timeout=0.05)
    with psycopg.connect(postgres_url) as other:
        other.execute("LOCK domains")
        with pytest.raises(StoreError, match="locked by another program"):
            store.add_domain("gym")
    assert (store.snapshot().revision, list(store.history())) == (0, [])


@pytest.mark.parametrize(
    "login", ["dst:SECRET@{place}", "dst:SECRET%40%25@{place}", "dst@{place}?password=SECRET"]
)
def test_a_wrong_password_is_not_shown(postgres_url, login):
    url = "postgresql://" + login.format(place=postgres_url.partition("@")[2])
    with pytest.raises(StoreError) as caught:
        OntologyStore(url)
    assert "SECRET" not in "".join(traceback.format_exception(caught.value))


@pytest.mark.parametrize("rest", ["dst@localhost:1/db?password=a@SECRET", "dst:a@SEC/RET@localhost/db"])
def test_a_password_that_could_pass_for_the_host_is_refused(rest):
    with pytest.raises(StoreError, match="%40"):
        locate(f"postgresql://{rest}")
