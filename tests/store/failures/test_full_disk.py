"""A cap on the size of files stands in for a full disk: both make a write fail part of the way."""

import resource
import shutil
from contextlib import contextmanager
from itertools import count

import pytest
from sqlalchemy import Engine, event

from ontology_store.errors import StoreError

pytestmark = pytest.mark.sqlite_only


@contextmanager
def room_for(size):
    usual = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (size, usual[1]))
    try:
        yield
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, usual)


def test_work_that_runs_out_of_room_is_wholly_done_or_not_at_all(trial):
    for size in count(0, 30_000):
        trial.reset()
        try:
            with room_for(size):
                trial.run()
        except StoreError as error:
            complaint = str(error)
        else:
            assert trial.check()
            break
        assert "space" in complaint
        assert not trial.check()
    assert size > 30_000


def test_a_store_that_was_full_goes_on_once_there_is_room(store, shop, towns):
    def cap(connection):
        connection.connection.driver_connection.execute("PRAGMA max_page_count=1")

    event.listen(Engine, "engine_connect", cap)
    try:
        with pytest.raises(StoreError, match="filled its disk"):
            store.add_value("shop-fruit", *towns[:20])
    finally:
        event.remove(Engine, "engine_connect", cap)
    assert store.export() == shop
    store.close()
    assert store.add_value("shop-fruit", *towns[:20]).revision == 2


def test_a_short_list_is_searched_with_no_room_for_its_index(store, path):
    with room_for(100):
        assert store.search("what monkeys peel")[0].value == "Banana"
    assert not any(file.stat().st_size for file in path.parent.glob("dst.db.index/*"))


@pytest.mark.parametrize("size", [40_000, 198_000, 500_000])
def test_a_long_lists_files_are_not_left_cut_short(reopen, segments, size):
    shutil.rmtree(*segments())
    with reopen() as store, room_for(size), pytest.raises(StoreError, match="Cannot write the index"):
        store.search("paris")
    assert not segments()
