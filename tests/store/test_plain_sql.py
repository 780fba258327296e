import pytest

from ontology_store.errors import DstError
from ontology_store.schema import Ontology, Slot, Value


def test_insert_update_and_delete_are_published_by_reindex(store, shop, sql, listed):
    sql("INSERT INTO slot_values (slot, value, synonyms) VALUES ('shop-fruit', 'lemon', 'citron | lime')")
    sql("UPDATE slot_values SET value = 'Cox' WHERE value = 'apple'")
    sql("DELETE FROM slot_values WHERE value = 'cherry'")
    assert listed() == ["apple", "Banana", "cherry"]
    result = store.reindex()
    assert (result.edit.revision, result.encoded) == (2, 4)
    assert store.export().slots["shop-fruit"].values == (
        Value("Cox", ("pippin",), "f1"),
        Value("Banana"),
        Value("lemon", ("citron", "lime")),
    )
    assert store.search("sour citrus")[0].value == "lemon"
    store.revert(1)
    assert (store.export(), store.reindex().edit.changes) == (shop, ())


def test_a_slot_needs_only_its_names(store, sql):
    sql("INSERT INTO slots (domain, name) VALUES ('gym', 'level')")
    sql("UPDATE slots SET description = 'amount', multiple = 'false', dontcare = false WHERE name = 'count'")
    store.reindex()
    slots = store.snapshot().slots
    assert slots["gym-level"] == Slot("gym", "level")
    assert slots["shop-count"] == Slot("shop", "count", "number", "amount", dontcare=False, min=1, max=10)
    assert store.reindex().edit.changes == ()


def test_deleting_a_domain_takes_its_rows_along(store, sql, path):
    store.reindex()
    sql("DELETE FROM domains")
    store.reindex()
    assert (store.export(), sql("SELECT * FROM slot_values")) == (Ontology(), [])
    assert not list(path.parent.glob("dst.db.index/*.faiss"))


def test_an_untidy_row_does_not_come_back_after_its_removal(store, sql, listed):
    sql("INSERT INTO slot_values (slot, value) VALUES ('shop-extra', ' fig '), ('shop-fruit', 'CHERRY')")
    store.reindex()
    assert listed() == ["apple", "Banana", "cherry", "fig"]
    store.remove_value("shop-fruit", "fig", "cherry")
    store.reindex()
    assert listed() == ["apple", "Banana"]


def test_an_edit_leaves_unpublished_rows_for_reindex(store, sql, listed):
    sql("INSERT INTO slot_values (slot, value) VALUES ('shop-fruit', 'fig')")
    store.add_value("shop-fruit", "kiwi", synonyms=["a|b\\"])
    assert [change.after for change in store.reindex().edit.changes] == [Value("fig")]


@pytest.mark.parametrize(
    ("statement", "message"),
    [
        (
            "INSERT INTO slot_values (slot, value) VALUES ('shop-frut', 'fig')",
            "serial 4: No slot .* shop-fruit",
        ),
        ("INSERT INTO slot_values (slot, value) VALUES ('shop-count', 'abc')", "number slot"),
        ("INSERT INTO slots (domain, name) VALUES ('shop', 'fruit')", "two rows"),
        ("UPDATE slots SET type = 'int'", 'Table slots, serial 1: shop-fruit: No type "int"'),
        ("UPDATE slots SET name = 'item' WHERE name = 'fruit'", "shop-extra shares"),
    ],
)
def test_a_bad_row_is_named_and_nothing_is_published(store, shop, sql, statement, message):
    sql(statement)
    with pytest.raises(DstError, match=message):
        store.reindex()
    assert store.export() == shop


@pytest.mark.sqlite_only
def test_bytes_in_a_text_column_are_named(store, sql):
    sql("INSERT INTO slot_values (slot, value) VALUES ('shop-fruit', x'ff')")
    with pytest.raises(DstError, match="is not text"):
        store.reindex()


@pytest.mark.sqlite_only
def test_reindex_encodes_only_what_is_missing(store, sql):
    assert (store.reindex().encoded, len(store.history())) == (0, 1)
    sql("DELETE FROM vectors WHERE rowid IN (1, 2)")
    sql("UPDATE vectors SET vector = x'00' WHERE rowid = 3")
    reports = []
    result = store.reindex(lambda *report: reports.append(report))
    assert (result.encoded, result.indexes, result.edit.revision) == (3, 2, 1)
    assert {("Encoding", 3, 3), ("Indexing", 2, 2)} <= set(reports)
