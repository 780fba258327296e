import os
import shutil

import pytest
from filelock import FileLock

from ontology_store import OntologyStore
from ontology_store.catalogue import shelf
from ontology_store.schema import Value

SLOT = "trip-city"


@pytest.fixture
def few_recent(monkeypatch):
    """So that 21 forms, a hundredth of the list, are enough for new files."""
    monkeypatch.setattr(shelf, "FEWEST_RECENT", 1)


def wipe_unnoticed(file):
    status = file.stat()
    file.write_bytes(bytes(status.st_size))
    os.utime(file, ns=(status.st_atime_ns, status.st_mtime_ns))


def test_many_small_edits_are_folded_into_new_files(reopen, segments, towns):
    store, files = reopen(), segments()
    for synonym in ("town", "city"):
        assert segments() == files
        store.add_value(SLOT, *(Value(town, (synonym,)) for town in towns[:450]))
    assert len(segments() - files) == 1
    assert len(reopen().snapshot().values(SLOT).by_key(["city"])["city"]) == 450


def test_reindex_builds_only_after_an_edit(reopen, segments):
    store, files = reopen(), segments()
    assert (store.reindex().encoded, segments()) == (0, files)
    store.add_value(SLOT, "Tokyo")
    store.reindex()
    assert len(segments()) == len(segments() - files) == 1
    store.remove_slot(SLOT)
    store.reindex()
    assert not segments()


@pytest.mark.parametrize(
    ("name", "damage"),
    [
        ("vectors.faiss", lambda file: file.write_bytes(bytes(file.stat().st_size))),
        ("exact.npy", lambda file: file.write_bytes(file.read_bytes()[:-800])),
        ("keys.npy", lambda file: file.unlink()),
        ("near.npy", wipe_unnoticed),
        ("manifest.json", lambda file: file.write_text("[")),
    ],
)
def test_damaged_files_are_rebuilt(reopen, segments, name, damage):
    (segment,) = segments()
    damage(segment / name)
    assert reopen().search("cologne")[0].value == "Köln"
    assert len(segments()) == len(segments() - {segment}) == 1


def test_without_a_folder_for_them_the_files_go_to_a_temporary_one(reopen, path):
    shutil.rmtree(path.with_name("dst.db.index"))
    path.with_name("dst.db.index").write_text("in the way")
    assert reopen().search("colonge")[0].value == "Köln"


def test_the_edit_that_makes_a_list_long_writes_its_files(path, encoder, segments, towns):
    store = OntologyStore(path, encoder=encoder)
    store.add_slot(SLOT)
    store.add_value(SLOT, *towns[:1100])
    store.add_value(SLOT, *towns[1100:])
    assert len(segments()) == 1


@pytest.mark.usefixtures("few_recent")
def test_neither_an_edit_nor_a_running_reader_waits_for_another_build(reopen, segments):
    reader, writer, (segment,) = reopen(), reopen(), segments()
    assert reader.search("paris")[0].how == "key"
    with FileLock(segment.parent / "lock"):
        for start in range(0, 120, 40):
            assert not writer.add_value(SLOT, *map(str, range(start, start + 40))).notes
            assert reader.search(str(start))[0].how == "key"
    assert segments() == {segment}


@pytest.mark.usefixtures("few_recent")
def test_an_edit_stands_though_its_files_cannot_be_written(reopen, tmp_path, segments):
    def full_disk(work, done, total):
        if work == "Indexing values":
            raise OSError("No space left on device")

    store, files = reopen(), segments()
    (file := tmp_path / "more.txt").write_text("\n".join(map(str, range(30))))
    (note,) = store.import_file(file, slot=SLOT, progress=full_disk).notes
    assert "No space left" in note
    assert (store.search("29")[0].how, segments()) == ("key", files)
