"""Damage of the kind that a failing disk does, which changes neither a file's size nor its time."""

import os
import shutil

import pytest

from ontology_store.catalogue.manifest import Manifest
from ontology_store.errors import StoreError


def overwrite(file, at, data):
    status = file.stat()
    with file.open("rb+") as stream:
        stream.seek(at)
        stream.write(data)
    os.utime(file, ns=(status.st_atime_ns, status.st_mtime_ns))


@pytest.fixture
def segment(reopen, segments):
    """Of a store that has been used where it now is."""
    with reopen() as store:
        store.search("paris")
    (found,) = segments()
    return found


def test_one_wrong_bit_in_any_of_a_long_lists_files_is_noticed(segment):
    for file in segment.iterdir():
        good = file.read_bytes()
        for at in range(0, len(good), 1 if file.suffix == ".json" else len(good) // 3):
            overwrite(file, at, bytes([good[at] ^ 1]))
            assert not ((manifest := Manifest.read(segment)) and manifest.is_sound()), (file.name, at)
            overwrite(file, at, good[at : at + 1])
    assert Manifest.read(segment).is_sound()


@pytest.mark.parametrize("removable", [True, False])
def test_a_damaged_long_list_is_rebuilt_before_it_answers(reopen, segment, segments, tmp_path, removable):
    file = segment / "keys.npy"
    overwrite(file, file.read_bytes().index(b"paris"), b"xxxxx")
    if not removable:
        # Not even root can delete a tree through a link.
        segment.symlink_to(shutil.move(segment, tmp_path / "elsewhere"))
    assert reopen().snapshot().lists_with(["paris"])["trip-city"]["paris"][0].value == "Paris"
    assert (len(segments() - {segment}), segment.exists()) == (1, not removable)


def test_a_damaged_database_says_so_and_is_left_as_it_is(store, path, opened):
    store.close()
    overwrite(path, 4096, bytes(path.stat().st_size - 4096))
    before = path.read_bytes()
    with pytest.raises(StoreError, match=r"is damaged\. Restore a backup"):
        opened().add_value("shop-fruit", "fig")
    assert path.read_bytes() == before
