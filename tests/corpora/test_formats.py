import re

import pytest

from ontology_store.errors import InvalidInputError
from tracker.corpora import FORMATS, read_corpus


@pytest.mark.parametrize("format", FORMATS)
@pytest.mark.parametrize("folder", ["", "absent"])
def test_an_empty_or_absent_folder_says_what_was_expected(tmp_path, format, folder):
    with pytest.raises(InvalidInputError, match=re.escape(f"Expected {FORMATS[format].expects}")):
        read_corpus(format, tmp_path / folder, "dev")


@pytest.mark.parametrize("content", [b"{", b"[1]", b'[{"a": 1}]', b"null", b"\xff\xfe\xff"])
@pytest.mark.parametrize(
    ("format", "name"),
    [
        ("sgd", "train/schema.json"),
        ("woz", "ontology_dstc2_en.json"),
        ("restaurant8k", "train_0.json"),
        ("snips", "train/train_A_full.json"),
    ],
)
def test_a_malformed_file_says_what_was_expected(tmp_path, format, name, content):
    (tmp_path / "train").mkdir()
    (tmp_path / name).write_bytes(content)
    with pytest.raises(InvalidInputError, match="Expected"):
        read_corpus(format, tmp_path)


def test_an_unknown_format_or_split_lists_the_choices(tmp_path):
    with pytest.raises(InvalidInputError, match="written, sgd"):
        read_corpus("atis", tmp_path)
    with pytest.raises(InvalidInputError, match="train, dev, test"):
        read_corpus("sgd", tmp_path, "val")
