"""Several writers: processes that race as they please, and edits that come at the worst moment."""

from contextlib import contextmanager
from functools import partial

from sqlalchemy import Engine, event

FRUIT = "shop-fruit"


def test_processes_that_edit_import_reindex_and_read_at_once(opened, fork, sql, shop, encoder, towns):
    small, large = [towns[:6], towns[6:12]], [towns[12:22], towns[22:32]]
    encoder.encode(towns[:32])
    with opened() as store:
        store.import_ontology(shop)

    def edit(names):
        store = opened()
        for name in names:
            store.add_value(FRUIT, name)

    def load(names):
        opened().add_value(FRUIT, *names)

    def reindex():
        assert all(opened().reindex().edit.changes == () for _ in range(3))

    def read():
        store = opened()
        for _ in range(30):
            now = store.snapshot()
            listed = {value.value for value in now.values(FRUIT).head(99)}
            assert len(listed) == now.count(FRUIT)
            assert all(listed.isdisjoint(names) or listed.issuperset(names) for names in large)

    writers = [*(partial(edit, names) for names in small), *(partial(load, names) for names in large)]
    assert fork(*writers, reindex, read) == [0] * 6
    with opened() as store:
        names = sorted(value.value for value in store.export().slots[FRUIT].values)
        assert [revision.number for revision in store.history()] == list(range(15, 0, -1))
    assert names == sorted(["apple", "Banana", "cherry", *towns[:32]])
    assert sorted(value for (value,) in sql("SELECT value FROM slot_values")) == names


@contextmanager
def before_reading(**acts):
    """Acts once before the next SELECT from each of these tables, in this order."""

    def on_statement(connection, cursor, statement, *_):
        if pending and not busy and statement.startswith("SELECT") and f"FROM {pending[0]}" in statement:
            busy.append(table := pending.pop(0))
            acts[table]()
            busy.clear()

    pending, busy = list(acts), []
    event.listen(Engine, "before_cursor_execute", on_statement)
    try:
        yield
    finally:
        event.remove(Engine, "before_cursor_execute", on_statement)
    assert not pending


def test_reindex_does_not_trip_over_a_slot_that_is_added_while_it_reads(store):
    def add():
        store.add_slot("shop-bag")
        store.add_value("shop-bag", "paper")

    with before_reading(slot_values=add):
        assert store.reindex().edit.changes == ()


def test_reindex_does_not_bring_back_a_value_that_came_and_went_meanwhile(store, shop):
    with before_reading(slot_values=lambda: store.add_value(FRUIT, "fig"), vectors=lambda: store.revert(1)):
        store.reindex()
    assert store.export() == shop


def test_reindex_does_not_put_back_an_untidy_row_that_is_deleted_meanwhile(store, sql):
    sql("UPDATE slot_values SET synonyms = 'pippin |' WHERE value = 'apple'")
    with before_reading(vectors=lambda: store.remove_value(FRUIT, "apple")):
        store.reindex()
    assert store.reindex().edit.changes == ()
