import sqlite3
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import numpy as np
import pytest

from ontology_store import OntologyStore
from ontology_store.encoder import default_encoder
from ontology_store.lookup import Form
from ontology_store.memory import MemorySnapshot, MemoryValues
from ontology_store.schema import Value
from ontology_store.value_lists import LONGEST_IN_MEMORY, LongList


def nearest(store, text, slot="shop-fruit"):
    snapshot = store.snapshot()
    return snapshot.values(slot).nearest(snapshot.vectors([text])[0], 1)[0].value


def test_an_unchanged_store_gives_the_same_snapshot(store):
    with ThreadPoolExecutor(4) as pool:
        lists = set(pool.map(lambda _: store.snapshot().values("shop-extra"), range(16)))
    assert store.snapshot() is store.snapshot()
    assert lists == {store.snapshot().values("shop-fruit")}


def test_the_next_snapshot_sees_another_process(store, python, listed):
    before = store.snapshot()
    assert nearest(store, "a sour yellow citrus") != "lemon"
    python(
        "store = OntologyStore(path)\n"
        "store.add_value('shop-fruit', 'lemon'); store.remove_value('shop-fruit', 'apple')\n"
        "store.add_slot('gym-level')"
    )
    assert (listed(), nearest(store, "a sour yellow citrus")) == (["Banana", "cherry", "lemon"], "lemon")
    assert "gym" in store.snapshot().domains
    assert before.values("shop-fruit").by_key(["pippin", "lemon"]) == {
        "pippin": [Form("pippin", "apple", "f1")]
    }


def test_a_snapshot_first_read_after_an_edit_still_shows_its_revision(store):
    before = store.snapshot()
    store.remove_domain("shop")
    assert len(before.values("shop-fruit")) == 3


def test_a_list_that_did_not_change_is_kept(store):
    fruit, count = (store.snapshot().values(slot) for slot in ("shop-fruit", "shop-count"))
    store.add_value("shop-count", "2")
    assert store.snapshot().values("shop-fruit") is fruit
    assert store.snapshot().values("shop-count") is not count


def test_a_restored_backup_that_repeats_a_revision_is_noticed(store, path, tmp_path, listed):
    with closing(sqlite3.connect(path)) as live, closing(sqlite3.connect(tmp_path / "backup.db")) as backup:
        live.backup(backup)
        store.add_value("shop-fruit", "lemon")
        assert nearest(store, "lemon") == "lemon"
        backup.backup(live)
    assert OntologyStore(path).add_value("shop-fruit", "melon").revision == 2
    assert (listed()[3:], nearest(store, "melon")) == (["melon"], "melon")


def test_vectors_are_the_encoders_and_reading_stores_none(store, sql):
    rows = sql("SELECT count(*) FROM vectors")
    texts = ["apple", "what a user said", "apple"]
    assert np.allclose(store.snapshot().vectors(texts), default_encoder().encode(texts), atol=1e-3)
    assert store.snapshot().vectors([]).shape == (0, 384)
    assert sql("SELECT count(*) FROM vectors") == rows


def test_a_cold_start_needs_neither_the_encoders_network_nor_alembic(store, python):
    code = (
        "store = OntologyStore(path); snapshot = store.snapshot()\n"
        "texts = ['shop. Order fruit', 'buy. Buy fruit', 'count. how many pieces', 'pieces', 'pippin']\n"
        "snapshot.values('shop-fruit').nearest(snapshot.vectors(texts)[0], 1)\n"
        "print('_graph' in vars(store.encoder), 'alembic' in sys.modules)"
    )
    assert python(code) == "False False"


def test_slots_are_found_by_meaning(store):
    snapshot = store.snapshot()
    found = snapshot.nearest_slots(snapshot.vectors(["quantity"])[0], "shop", 10)
    assert (found[0].id, len(found)) == ("shop-count", 3)


def test_many_synonyms_of_one_value_do_not_crowd_out_the_others(store):
    store.add_synonym("shop-fruit", "apple", *(f"apple {number}" for number in range(30)))
    snapshot = store.snapshot()
    forms = snapshot.values("shop-fruit").nearest(snapshot.vectors(["apple"])[0], 3)
    assert sorted(form.value for form in forms) == ["Banana", "apple", "cherry"]


@pytest.mark.parametrize(
    ("text", "value", "how"),
    [
        ("PIPPIN!", "apple", "key"),
        ("bananna", "Banana", "spelling"),
        ("what monkeys peel", "Banana", "meaning"),
    ],
)
def test_search(store, text, value, how):
    best = store.search(text)[0]
    assert (best.slot, best.value, best.how) == ("shop-fruit", value, how)


def test_a_long_list_answers_as_one_in_memory_would(store):
    store.add_value("shop-fruit", *map(str, range(LONGEST_IN_MEMORY)), Value("lemon", ("citron",), "f9"))
    store.remove_value("shop-fruit", "Banana")
    snapshot, values = store.snapshot(), store.export().slots["shop-fruit"].values
    store.remove_value("shop-fruit", "lemon", "apple")
    long, short = snapshot.values("shop-fruit"), MemoryValues(values, snapshot.vectors)
    assert isinstance(long, LongList)
    assert (len(long), long.head(3), long.head(10**6)) == (len(values), [*values[:3]], [*values])
    keys = ["citron", "banana", "17", "chery", "citrom", "\0"]
    assert long.by_key(keys) == short.by_key(keys)
    assert long.near_spelling(keys) == short.near_spelling(keys)
    (vector,) = snapshot.vectors(["sour fruit"])
    assert long.nearest(vector, 3) == short.nearest(vector, 3)


DAMAGE = {
    "deleted": lambda file, good: file.unlink(),
    "empty": lambda file, good: file.write_bytes(b""),
    "truncated": lambda file, good: file.write_bytes(good[:-2000]),
    "zeroed": lambda file, good: file.write_bytes(good[:200] + bytes(len(good) - 400) + good[-200:]),
}


@pytest.mark.parametrize("damage", DAMAGE)
def test_a_damaged_index_is_rebuilt(store, path, damage):
    assert nearest(store, "bananas") == "Banana"
    (file,) = path.parent.glob("dst.db.index/*.faiss")
    good = file.read_bytes()
    DAMAGE[damage](file, good)
    assert nearest(OntologyStore(path), "bananas") == "Banana"
    assert file.read_bytes() == good


def test_a_sound_index_is_read_not_rebuilt(store, path):
    nearest(store, "bananas")
    (file,) = path.parent.glob("dst.db.index/*.faiss")
    inode = file.stat().st_ino
    assert (nearest(OntologyStore(path), "bananas"), file.stat().st_ino) == ("Banana", inode)


def test_without_a_folder_for_it_the_index_is_built_in_memory(store, path):
    path.with_name("dst.db.index").write_text("in the way")
    assert nearest(store, "bananas") == "Banana"


def test_one_call_finds_the_lists_that_hold_a_key(store):
    apple = {"pippin": [Form("pippin", "apple", "f1")]}
    before = store.snapshot()
    assert before.lists_with(["pippin", "2", "fig"]) == {"shop-fruit": apple, "shop-extra": apple}
    store.add_value("shop-count", "2")
    store.remove_value("shop-fruit", "apple")
    for ontology in (store.snapshot(), MemorySnapshot(store.export(), before.vectors)):
        assert ontology.lists_with(["pippin", "2", "fig"]) == {"shop-count": {"2": [Form("2", "2")]}}
    assert before.lists_with(["pippin", "2"]).keys() == {"shop-fruit", "shop-extra"}
    store.remove_domain("shop")
    assert store.snapshot().lists_with(["2", "cherry"]) == {}


def test_the_schema_is_shared_until_it_changes(store):
    before = store.snapshot()
    store.add_value("shop-fruit", "fig")
    assert store.snapshot().slots is before.slots
    store.edit_slot("shop-extra", description="a second fruit")
    assert list(store.snapshot().slots) == list(before.slots)
    assert store.snapshot().slots["shop-count"] is before.slots["shop-count"]
