import os
import signal

import pytest

from ontology_store.errors import StoreError


def test_killed_work_is_wholly_done_or_not_at_all(trial, killed, database):
    # A server takes longer to set up again, so there the commits must do.
    every = 4 if database == "sqlite" else 1000
    published = [trial.check() for _ in killed(trial.run, trial.reset, every)]
    assert published == sorted(published)
    assert (published[0], published[-1]) == (False, True)


@pytest.mark.sqlite_only
def test_a_first_edit_that_is_killed_can_be_made_again(killed, wipe, opened, seen, shop):
    def first_edit():
        with opened(create="on_edit") as store:
            store.import_ontology(shop)

    first_edit()
    after, outcomes = seen(), set()
    for _ in killed(first_edit, wipe, every=20):
        try:
            outcomes.add(len(seen()[1]))
        except StoreError as error:
            outcomes.add("no store" in str(error).lower() and "none")
        first_edit()
        assert seen() == after
    assert outcomes == {"none", 0, 1}


@pytest.mark.parametrize("stage", ["Indexing spellings", "Indexing values"])
def test_a_long_lists_files_that_a_kill_left_half_written(reopen, segments, fork, stage):
    def reindex():
        reopen().reindex(lambda work, *_: work == stage and os.kill(os.getpid(), signal.SIGKILL))

    with reopen() as store:
        store.rename_value("trip-city", "Paris", "Lyon")
    (whole,) = segments()
    assert fork(reindex) == [-signal.SIGKILL]
    (half,) = segments() - {whole}
    with reopen() as store:
        assert store.snapshot().lists_with(["paris", "lyon"])["trip-city"].keys() == {"lyon"}
        store.reindex()
    assert len(segments()) == len(segments() - {whole, half}) == 1
