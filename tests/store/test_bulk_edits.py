import sqlite3
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from pathlib import Path

import pytest
from sqlalchemy import Engine, event

from ontology_store import OntologyStore
from ontology_store.errors import StoreError
from ontology_store.schema import Value

SLOT = "shop-fruit"


@pytest.fixture
def store(location, shop, encoder):
    with OntologyStore(location, encoder=encoder) as opened:
        opened.import_ontology(shop)
        yield opened


@pytest.fixture
def other(store, location, encoder):
    """It waits for no writer, so it fails if the lock is held when it edits."""
    with OntologyStore(location, encoder=encoder, timeout=0.01) as opened:
        yield opened


@pytest.fixture
def load(store, towns, tmp_path):
    (file := tmp_path / "towns.txt").write_text("\n".join(["Banana", *towns]))
    return lambda progress, **options: store.import_file(file, slot=SLOT, progress=progress, **options)


def at(stage, action, times=1):
    """Progress that acts when a stage of the work is complete."""
    left = list(range(times))

    def report(work, done, total):
        if work == stage and done == total and left:
            action(left.pop())

    return report


def interrupt(_):
    raise KeyboardInterrupt


def names(store):
    return [value.value for value in store.export().slots[SLOT].values]


def plain_names(sql):
    return sorted(value for (value,) in sql("SELECT value FROM slot_values"))


@pytest.mark.parametrize("stage", ["Encoding", "Writing", "Indexing values"])
def test_an_interrupted_import_changes_nothing_and_keeps_its_vectors(store, load, shop, sql, stage, towns):
    with pytest.raises(KeyboardInterrupt):
        load(at(stage, interrupt), replace=True)
    assert (store.export(), len(store.history())) == (shop, 1)
    store.add_synonym(SLOT, "cherry", "morello")
    assert store.reindex().edit.changes == ()
    assert sql("SELECT count(*) FROM form_versions WHERE removed IS NULL") == [(5,)]
    stages = set()
    load(lambda work, *_: stages.add(work))
    assert "Encoding" not in stages
    assert names(store) == ["apple", "Banana", "cherry", *towns]


def test_plain_tables_left_behind_by_an_interruption_are_not_taken_for_edits(store, load, sql, towns):
    with pytest.raises(KeyboardInterrupt):
        load(at("Writing slot_values", interrupt), replace=True)
    sql("DELETE FROM slot_values WHERE value > 'M'")
    store.remove_value(SLOT, towns[0])
    assert store.reindex().edit.changes == ()
    assert plain_names(sql) == sorted(["Banana", *towns[1:]])


def test_an_import_whose_index_does_not_fit_on_the_disk_is_not_published(store, load, shop):
    def full_disk(_):
        raise OSError("No space left on device")

    with pytest.raises(StoreError, match="No space left"):
        load(at("Indexing values", full_disk))
    assert store.export() == shop


@pytest.mark.sqlite_only
def test_an_import_that_is_published_does_not_fail_afterwards(other, location, sql, towns, tmp_path):
    (file := tmp_path / "towns.txt").write_text("\n".join(towns))
    with closing(sqlite3.connect(location)) as hog:
        lock = at("Writing slot_values", lambda _: hog.execute("BEGIN IMMEDIATE"))
        edit = other.import_file(file, slot=SLOT, progress=lock)
    assert (edit.revision, "dst reindex" in edit.notes[0]) == (2, True)
    assert (other.reindex().edit.changes, plain_names(sql)) == ((), sorted(names(other)))


def test_an_import_that_loses_its_lock_leaves_no_rows(store, other, load, location, shop, sql, towns):
    def take_over(work, done, total):
        if work == "Writing" and not taken:
            if "://" in location:
                sql("SELECT pg_terminate_backend(pid) FROM pg_locks WHERE locktype = 'advisory'")
            else:
                Path(f"{location}-lock").unlink()
            with ThreadPoolExecutor() as pool:
                taken.append(pool.submit(other.reindex).result())

    taken = []
    with pytest.raises(StoreError, match="lost its lock"):
        load(take_over)
    assert (store.export(), sql("SELECT count(*) FROM form_versions")) == (shop, [(4,)])
    load(lambda *_: None)
    assert names(store) == ["apple", "Banana", "cherry", *towns]


@pytest.mark.sqlite_only
def test_an_import_starts_again_after_a_backup_is_restored(store, other, load, location, towns):
    def restore(_):
        backup.backup(live)
        other.add_value(SLOT, towns[0], "kiwi")

    with closing(sqlite3.connect(location)) as live, closing(sqlite3.connect(":memory:")) as backup:
        live.backup(backup)
        store.add_value(SLOT, "fig")
        load(at("Encoding", restore))
    assert names(store) == ["apple", "Banana", "cherry", towns[0], "kiwi", *towns[1:]]
    assert store.snapshot().count(SLOT) == len(towns) + 4


@pytest.mark.sqlite_only
def test_a_turn_does_not_read_the_rows_that_an_import_has_written_ahead(load, location, encoder):
    def count_steps(connection, *_):
        connection.connection.driver_connection.set_progress_handler(lambda: steps.append(1), 100)

    with pytest.raises(KeyboardInterrupt):
        load(at("Writing", interrupt))
    reader, steps = OntologyStore(location, encoder=encoder), []
    event.listen(Engine, "before_execute", count_steps)
    try:
        assert reader.snapshot().lists_with(["apple"])
    finally:
        event.remove(Engine, "before_execute", count_steps)
    assert len(steps) < 20


def test_others_search_and_edit_during_an_import(store, other, load, sql, towns):
    added, stages = [], []

    def meddle(work, done, total):
        stages.append((work, done))
        assert (other.search(towns[0])[0].how == "key") == (work == "Writing slot_values")
        other.add_value(SLOT, name := f"fig {len(added)}")
        other.add_intent(f"shop-step{len(added)}")
        added.append(name)

    load(meddle, replace=True)
    assert stages.count(("Writing", len(towns) + 2)) == 1
    assert sorted(names(store)) == plain_names(sql) == sorted(["Banana", *towns, *added])
    values = store.snapshot().values(SLOT)
    assert len(values) == len(names(store))
    assert (
        len(values.by_key(["apple", "banana", *(name.replace(" ", "") for name in added)])) == len(added) + 1
    )


@pytest.mark.parametrize(
    "edit",
    [
        lambda other, towns: other.add_value(SLOT, Value(towns[0].upper(), ("first",))),
        lambda other, towns: other.rename_value(SLOT, "apple", "Cox"),
        lambda other, towns: other.edit_slot(SLOT, description="towns"),
    ],
)
def test_an_import_starts_again_after_an_edit_of_its_own_values(store, other, load, sql, towns, edit):
    assert load(at("Writing", lambda _: edit(other, towns)), replace=True).revision == 3
    assert sorted(names(store)) == plain_names(sql) == sorted(["Banana", *towns])
    assert store.snapshot().count(SLOT) == len(towns) + 1


def test_an_import_gives_up_if_that_keeps_happening(store, other, load, towns):
    with pytest.raises(StoreError, match="kept editing"):
        load(at("Writing", lambda number: other.add_value(SLOT, towns[number]), times=3))
    assert len(names(store)) == 6


def test_an_import_can_be_reverted_and_restored(store, load, shop, sql):
    load(lambda *_: None, replace=True)
    loaded = store.export()
    store.revert(1)
    assert (store.export(), plain_names(sql)) == (shop, ["Banana", "apple", "cherry"])
    store.revert(2)
    assert (store.export(), store.reindex().edit.changes) == (loaded, ())


def test_a_slot_that_takes_any_value_is_retyped_without_reading_its_list(store, load, sql):
    load(lambda *_: None)
    sql("UPDATE form_versions SET value = 'twin'")
    assert store.edit_slot(SLOT, type="entity").revision == 3


def test_reindex_takes_many_rows_and_loses_no_edit_made_meanwhile(store, other, sql, towns):
    sql("INSERT INTO slot_values (slot, value) VALUES " + ", ".join(f"('{SLOT}', ' {t}')" for t in towns))

    def meddle(_):
        other.add_value(SLOT, "fig")
        sql("UPDATE slot_values SET value = 'Cox' WHERE value = 'apple'")

    assert store.reindex(at("Encoding", meddle)).encoded == len(towns)
    assert names(store) == ["apple", "Banana", "cherry", "fig", *towns]
    assert [change.after.value for change in store.reindex().edit.changes] == ["Cox"]
    assert plain_names(sql) == sorted(names(store))


def test_a_large_first_edit_may_bring_the_starter(path, encoder, towns):
    store = OntologyStore(path, create="on_edit", encoder=encoder)
    edit = store.add_value("restaurant-food", *towns)
    assert (edit.seeded, edit.revision, len(edit.changes)) == (True, 2, len(towns))
    assert store.search(towns[5], "restaurant-food")[0].how == "key"
