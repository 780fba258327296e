"""From each earlier version of the tables, as its own migrations made them."""

import pytest
from alembic import command
from alembic.autogenerate import compare_metadata
from alembic.config import Config
from alembic.migration import MigrationContext
from sqlalchemy import MetaData, inspect, select

from ontology_store import OntologyStore
from ontology_store.sql import tables
from ontology_store.sql.database import migrate, migrations_folder
from ontology_store.sql.engine import for_writing, locate, make_engine, prepare_new

EARLIER = [f"{number:04}" for number in range(1, int(tables.VERSION))]


@pytest.fixture
def engine(location):
    """Disposed of after each use, so that no connection is open at a fork."""

    def using(work):
        made = make_engine(locate(location), 5)
        try:
            with for_writing(made, 5).begin() as connection:
                return work(connection)
        finally:
            made.dispose()

    return using


@pytest.fixture
def make_old(wipe, engine, location, shop, encoder):
    with OntologyStore(":memory:", encoder=encoder) as source:
        source.import_ontology(shop)
        source.remove_value("shop-fruit", "cherry")
        with source._database.read() as connection:
            rows = {
                t.name: connection.execute(select(t)).mappings().all() for t in tables.metadata.sorted_tables
            }
    del rows[tables.store_version.name]

    def fill(connection, version):
        config = Config(attributes={"connection": connection})
        config.set_main_option("script_location", str(migrations_folder()))
        command.upgrade(config, version)
        (old := MetaData()).reflect(connection, only=lambda name, _: bool(rows.get(name)))
        for name, table in old.tables.items():
            columns = set(table.columns.keys()) - {"serial"}
            connection.execute(table.delete())
            connection.execute(table.insert(), [{key: row[key] for key in columns} for row in rows[name]])

    def make(version):
        wipe()
        prepare_new(locate(location), 5)
        engine(lambda connection: fill(connection, version))

    return make


@pytest.fixture
def check_upgraded(engine, opened, shop):
    def check():
        assert engine(lambda c: compare_metadata(MigrationContext.configure(c), tables.metadata)) == []
        with opened() as store:
            assert store.snapshot().lists_with(["pippin", "cherry"])["shop-fruit"].keys() == {"pippin"}
            assert (store.revert(1).revision, store.export()) == (3, shop)

    return check


def layout(connection):
    found = inspect(connection)
    indexes = {name: sorted(i["name"] for i in each) for (_, name), each in found.get_multi_indexes().items()}
    return connection.scalar(select(tables.store_version)), found.get_table_names(), indexes


@pytest.mark.parametrize("version", EARLIER)
def test_a_killed_upgrade_is_wholly_done_or_not_at_all(
    make_old, killed, engine, location, check_upgraded, version
):
    make_old(version)
    before, found = engine(layout), []
    # What is killed before its commit is undone, so each run can start from what the last one left.
    for _ in killed(lambda: migrate(locate(location), 5)):
        found.append(engine(layout))
    assert found[0] == before != found[-1]
    assert all(each in (before, found[-1]) for each in found)
    check_upgraded()


@pytest.mark.sqlite_only
def test_several_processes_open_an_old_store_at_once(make_old, fork, opened, check_upgraded):
    make_old(EARLIER[0])
    assert fork(*[opened] * 4) == [0] * 4
    check_upgraded()
