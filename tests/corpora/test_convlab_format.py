import json
from zipfile import ZipFile

import pytest

from ontology_store import OntologyStore
from ontology_store.errors import InvalidInputError
from tracker.corpora import read_corpus
from tracker.dialogue import Act

SLOTS = {
    "price range": {"description": "cost", "is_categorical": True, "possible_values": ["cheap", "dear"]},
    "name.inn": {"description": "its name", "is_categorical": False, "possible_values": ["Ash House"]},
    "phone": {"description": "its number", "is_categorical": False},
}
ONTOLOGY = {
    "domains": {"inn": {"description": "find an inn", "slots": SLOTS}, "general": {"slots": {}}},
    "state": {"inn": {"price range": "", "name.inn": ""}},
}


def user(text, price="", name=""):
    return {"speaker": "user", "utterance": text, "state": {"inn": {"price range": price, "name.inn": name}}}


def entry(split, name):
    acts = [("request", "price range"), ("request", "phone"), ("inform", "name.inn")]
    binary = [{"intent": intent, "domain": "inn", "slot": slot} for intent, slot in acts]
    turns = [
        user("Hello"),
        {"speaker": "system", "utterance": "Price?", "dialogue_acts": {"categorical": [], "binary": binary}},
        user("Any", "dontcare", name),
        {"speaker": "system", "utterance": "Done"},
        {"speaker": "user", "utterance": "Bye"},
    ]
    return {"data_split": split, "dialogue_id": f"inns-{split}-0", "domains": ["inn"], "turns": turns}


DIALOGUES = [
    entry("train", "Elm Lodge|The Elm"),
    entry("validation", "Fir Inn|Fir"),
    entry("test", "Oak Inn"),
]


@pytest.fixture(params=["unpacked", "zipped"])
def folder(request, tmp_path):
    with ZipFile(tmp_path / "data.zip", "w") as archive:
        for name, tree in (("ontology.json", ONTOLOGY), ("dialogues.json", DIALOGUES)):
            archive.writestr(f"data/{name}", json.dumps(tree))
        if request.param == "zipped":
            return tmp_path
        archive.extractall(tmp_path)
    return tmp_path / "data"


def test_the_ontology_has_the_slots_of_the_state_and_no_value_from_outside_training(folder):
    ontology = read_corpus("convlab", folder, "test").ontology
    assert [(slot.id, slot.type, [v.value for v in slot.values]) for slot in ontology.slots.values()] == [
        ("inn-price_range", "categorical", ["cheap", "dear"]),
        ("inn-name.inn", "entity", ["Ash House", "Elm Lodge"]),
    ]
    with OntologyStore(":memory:") as store:
        store.import_ontology(ontology)
        assert list(store.snapshot().slots) == list(ontology.slots)


@pytest.mark.parametrize(
    ("split", "theirs", "name"),
    [("train", "train", "Elm Lodge"), ("dev", "validation", "Fir Inn|Fir"), ("test", "test", "Oak Inn")],
)
def test_the_dialogues_of_a_split(folder, split, theirs, name):
    [dialogue] = read_corpus("convlab", folder, split).dialogues
    assert (dialogue.id, dialogue.topic, dialogue.domains) == (f"inns-{theirs}-0", "inn", None)
    assert [turn.text for turn in dialogue.turns] == ["Hello", "Price?", "Any", "Done", "Bye"]
    states = [{}, {"inn-price_range": "dontcare", "inn-name.inn": name}, None]
    assert [turn.state for turn in dialogue.turns[::2]] == states
    assert [turn.acts for turn in dialogue.turns[1::2]] == [(Act("request", "inn-price_range"),), None]


def test_a_damaged_archive_says_what_was_expected(tmp_path):
    (tmp_path / "data.zip").write_text("version https://git-lfs.github.com/spec/v1")
    with pytest.raises(InvalidInputError, match=r"not a zip file.*Expected data\.zip"):
        read_corpus("convlab", tmp_path)
