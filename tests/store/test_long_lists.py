import shutil
import sqlite3
from contextlib import closing
from random import Random

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from benchmarks.speed.places import with_typo
from ontology_store.catalogue import compressed
from ontology_store.catalogue.slips import shortenings, similarity
from ontology_store.errors import UnknownNameError
from ontology_store.lookup import Form
from ontology_store.memory import MemoryValues
from ontology_store.text import loose_key

SLOT = "trip-city"


def has(values, *keys):
    return sorted(values.by_key(keys))


def nearest(snapshot, text, limit=1):
    return [form.value for form in snapshot.values(SLOT).nearest(snapshot.vectors([text])[0], limit)]


@given(st.text("abcé", min_size=1, max_size=6), st.text("abcé", min_size=1, max_size=6))
@settings(derandomize=True, database=None, max_examples=500)
def test_keys_that_are_near_share_a_shortening(typed, known):
    assert not similarity(typed, known) or shortenings(typed) & shortenings(known)


def test_names_are_found_as_listed_and_with_a_typo(reopen, towns):
    values, random = reopen().snapshot().values(SLOT), Random(0)
    found = values.by_key([*map(loose_key, towns), "nowhere", "\0", "\udcff", ""])
    assert {form.value for forms in found.values() for form in forms} == set(towns)
    typed = {loose_key(with_typo(town, random)): town for town in towns}
    near = values.near_spelling(list(typed))
    assert near.keys() == typed.keys()
    assert sum(near[key][0].value == town for key, town in typed.items()) > 0.98 * len(typed)
    assert values.near_spelling(["colonge", "x" * 10_000, ""]) == {
        "colonge": (Form("Cologne", "Köln", "c1"), pytest.approx(6 / 7))
    }


@pytest.mark.parametrize(("typed", "meant"), [("parms", "Paris"), ("pakrs", "Parks"), ("pairs", "Pairs")])
def test_of_equally_near_names_the_likelier_slip_wins_and_then_the_first(reopen, typed, meant):
    store = reopen()
    store.add_value(SLOT, "Parts")
    store.rename_value(SLOT, "Köln", "Pakis")
    assert store.snapshot().values(SLOT).near_spelling([typed])[typed][0].value == meant


@pytest.mark.parametrize("clustered", [False, True])
def test_recall_against_exact_search(reopen, path, monkeypatch, clustered):
    if clustered:
        monkeypatch.setattr(compressed, "SCANNED", 1900)
        shutil.rmtree(path.with_name("dst.db.index"))
    store = reopen()
    snapshot = store.snapshot()
    exact = MemoryValues(store.export().slots[SLOT].values, snapshot.vectors)
    queries = snapshot.vectors(["a city in Germany", "by the sea", "to Barlintown please", "Mordalen", "yes"])
    shared = [
        set(snapshot.values(SLOT).nearest(query, 10)) & set(exact.nearest(query, 10)) for query in queries
    ]
    assert np.mean(list(map(len, shared))) >= 9.5


def test_edits_are_seen_at_once_and_leave_the_files_alone(reopen, segments):
    store, writer, files = reopen(), reopen(), segments()
    before = store.snapshot()
    assert nearest(before, "the capital of France") == ["Paris"]
    writer.add_value(SLOT, "Tokyo", "Lyon")
    unopened = store.snapshot()
    writer.remove_value(SLOT, "Paris", "Lyon")
    writer.rename_value(SLOT, "Köln", "Koeln")
    for now in (store.snapshot(), reopen().snapshot()):
        assert has(now.values(SLOT), "paris", "tokyo", "lyon", "koln", "koeln") == ["koeln", "tokyo"]
        assert now.values(SLOT).by_key(["cologne"]) == {"cologne": [Form("Cologne", "Koeln", "c1")]}
        assert list(now.values(SLOT).near_spelling(["tokio", "lyons"])) == ["tokio"]
        assert nearest(now, "the capital of Japan") == ["Tokyo"]
        assert not {"Paris", "Lyon"} & set(nearest(now, "the capital of France", 10))
        assert now.lists_with(["tokyo", "paris"]) == {SLOT: {"tokyo": [Form("Tokyo", "Tokyo")]}}
    assert has(before.values(SLOT), "paris", "tokyo") == ["paris"]
    assert has(unopened.values(SLOT), "paris", "lyon", "koeln") == ["lyon", "paris"]
    assert segments() == files


def test_the_head_of_a_searched_list_is_read_from_its_files(reopen, sql, towns):
    store = reopen()
    store.remove_value(SLOT, "Paris", towns[0])
    store.add_synonym(SLOT, "Parks", "greens")
    store.add_value(SLOT, "Tokyo")
    values, listed = store.snapshot().values(SLOT), [*store.export().slots[SLOT].values]
    assert has(values, "tokyo")
    sql("DELETE FROM form_versions")
    assert [values.head(n) for n in (0, 2, 4, 5000)] == [[], listed[:2], listed[:4], listed]


def test_every_revision_answers_as_it_should_in_any_order(reopen, towns):
    store, random, pool = reopen(), Random(1), [*towns[:6], "Aa", "Bb", "Cc"]
    listed = {store.snapshot().revision: set(towns[:6])}
    snapshots = []
    for step in range(40):
        now, name = listed[max(listed)], random.choice(pool)
        if step % 7 == 6:
            now = listed[revision := random.choice(list(listed))]
            store.revert(revision)
        else:
            (store.remove_value if name in now else store.add_value)(SLOT, name)
            now = now ^ {name}
        if step == 20:
            store.reindex()
        snapshots.append(store.snapshot())
        listed[snapshots[-1].revision] = now
    for snapshot in random.sample(snapshots, len(snapshots)):
        found = snapshot.values(SLOT).by_key(list(map(loose_key, pool))).values()
        assert sorted(form.value for forms in found for form in forms) == sorted(listed[snapshot.revision])


def test_a_restored_backup_that_repeats_serials_is_noticed(reopen, path, tmp_path):
    store = reopen()
    earlier = store.snapshot()
    with closing(sqlite3.connect(path)) as live, closing(sqlite3.connect(tmp_path / "backup.db")) as backup:
        live.backup(backup)
        store.add_value(SLOT, "Tokyo")
        assert has(store.snapshot().values(SLOT), "tokyo") == ["tokyo"]
        assert has(earlier.values(SLOT), "tokyo") == []
        backup.backup(live)
    reopen().add_value(SLOT, "Osaka")
    assert has(store.snapshot().values(SLOT), "tokyo", "osaka") == ["osaka"]


def test_without_faiss_gpu_the_index_stays_on_the_cpu(reopen, monkeypatch):
    ontology = reopen().snapshot()
    # Encoded now, and kept, since the encoder would want a GPU.
    ontology.vectors(["the capital of France"])
    monkeypatch.setenv("DST_DEVICE", "cuda")
    assert nearest(ontology, "the capital of France") == ["Paris"]


@pytest.mark.parametrize(
    ("text", "hint"), [("Pariss", 'Did you mean "Paris"'), ("cologne", 'synonym of "Köln"')]
)
def test_an_unknown_value_gets_a_hint(reopen, text, hint):
    with pytest.raises(UnknownNameError, match=hint):
        reopen().remove_value(SLOT, text)
