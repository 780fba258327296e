import json

import pytest

from ontology_store.errors import InvalidInputError
from tracker.corpora import read_corpus
from tracker.corpora.multiwoz.tables import untokenise

COLUMNS = ("hotel-name", "hotel-type", "hotel-parking", "hotel-book day", "taxi-leaveat")
STAR = ("# Dialogue ID", "Turn Index", "System Response", "User Utterance", *COLUMNS)
ROWS = (
    'a.json;0;;a " taxi , please;none;none;none;none;930',
    "a.json;1;that s booked .;a guest house too;elmlodge;false;false;sunday;do not care",
    "b.json;0;;hello;oak inn|elm lodge;true;none;none;none",
    "b.json;1;yes ?;hm;the elmlodge;hotelguest house;free;sundaymonday;9:00|10:00",
    "b.json;2;yes ?;hm;yes;castle;none;none;none",
)


def write_table(path, header, rows):
    path.parent.mkdir(exist_ok=True)
    path.write_text("\t".join(header) + "\t\n" + "".join(row.replace(";", "\t") + "\n" for row in rows))


@pytest.fixture
def folder(tmp_path):
    names = [column.replace(" ", "") for column in (*COLUMNS, "bus-leaveat")]
    schema = [
        {
            "service_name": domain,
            "description": "",
            "slots": [{"name": name, "description": f"the {name}"} for name in names if domain in name],
        }
        for domain in ("hotel", "taxi", "bus", "police")
    ]
    (tmp_path / "schema-2.2.json").write_text(json.dumps(schema))
    hotels = ["elm lodge"] * 3 + ["the elmlodge", "yes", "el"]
    others = (f"t{n}.json;0;;hi;{name};none;none;none;none" for n, name in enumerate(hotels))
    write_table(tmp_path / "2.1-star/train.tsv", STAR, [*ROWS, *others])
    unseen = (f"d{n}.json;0;;hi;fir inn;none;none;none;none" for n in range(2))
    write_table(tmp_path / "2.1-star/dev.tsv", STAR, [*ROWS, *unseen])
    write_table(tmp_path / "2.1-star/test.tsv", STAR, ROWS[:2])
    return tmp_path


def labels(dialogue):
    return [list(turn.state.values()) for turn in dialogue.turns if turn.speaker == "user"]


def test_the_ontology_lists_only_what_two_training_dialogues_use(folder):
    slots = read_corpus("multiwoz", folder, "dev").ontology.slots
    assert [slot.type for slot in slots.values()] == ["entity", "categorical", "boolean", "date", "time"]
    assert slots["hotel-book_day"].description == "the hotel-bookday"
    assert [value.value for value in slots["hotel-name"].values] == ["elm lodge"]


@pytest.mark.parametrize("split", ["train", "dev", "test"])
def test_every_split_has_its_spellings_fixed(folder, split):
    first = read_corpus("multiwoz", folder, split).dialogues[0]
    assert (first.id, first.topic) == ("a", "taxi")
    assert [turn.text for turn in first.turns] == ['a " taxi, please', "that's booked.", "a guest house too"]
    assert first.turns[0].state == {"taxi-leaveat": "09:30"}
    assert labels(first)[1] == ["elm lodge", "guest house", "false", "sunday", "dontcare"]
    assert all(turn.mentions is None and turn.acts is None for turn in first.turns)


def test_training_labels_are_repaired(folder):
    assert labels(read_corpus("multiwoz", folder, "train").dialogues[1]) == [
        ["oak inn", "hotel"],
        ["elm lodge", "hotel", "sunday", "09:00"],
        [],
    ]


def test_labels_to_be_scored_by_are_not_repaired(folder):
    assert labels(read_corpus("multiwoz", folder, "dev").dialogues[1]) == [
        ["oak inn|elm lodge", "hotel"],
        ["the elmlodge", "hotelguest house", "free", "sundaymonday", "9:00|10:00"],
        ["yes", "castle"],
    ]


@pytest.mark.parametrize("split", ["dev", "test"])
def test_2_4_is_2_1_with_other_labels(folder, split):
    states = [{}, {"hotel-type": "guesthouse", "hotel-parking": "yes", "hotel-book day": "dontcare"}]
    dev = [{"ID": "a.json", "turn_id": n, "slot_values": state} for n, state in enumerate(states)]
    turns = [
        {"turn_idx": n, "belief_state": [{"slots": [pair]} for pair in state.items()]}
        for n, state in enumerate(states)
    ]
    (folder / "2.4").mkdir()
    (folder / "2.4/mw24_10p_dev.json").write_text(json.dumps(dev))
    (folder / "2.4/test_dials.json").write_text(json.dumps([{"dialogue_idx": "a.json", "dialogue": turns}]))
    old, new = read_corpus("multiwoz", folder, split), read_corpus("multiwoz2.4", folder, split)
    [dialogue] = new.dialogues
    assert new.ontology == old.ontology
    assert [turn.text for turn in dialogue.turns] == [turn.text for turn in old.dialogues[0].turns]
    assert labels(dialogue) == [[], ["guest house", "true", "dontcare"]]
    assert read_corpus("multiwoz2.4", folder, "train") == read_corpus("multiwoz", folder, "train")


def test_2_0_has_more_slots_under_the_same_ids(folder):
    header = (*STAR[:2], "User Utterance", "System Response", "bus-leaveAt", "hotel-name", "taxi-leave at")
    write_table(folder / "2.0-sumbt/dev.tsv", header, ["a.json;0;At Nine. ;When?;9:00;elm-lodge;do not care"])
    corpus = read_corpus("multiwoz2.0", folder, "dev")
    system, user = corpus.dialogues[0].turns
    assert (system.text, user.text) == ("when?", "at nine.")
    assert user.state == {"bus-leaveat": "09:00", "hotel-name": "elm lodge", "taxi-leaveat": "dontcare"}
    assert corpus.ontology.domains[:2] == read_corpus("multiwoz", folder).ontology.domains
    assert corpus.ontology.slots["bus-leaveat"].type == "time"


def test_2_0_has_no_training_split(folder):
    with pytest.raises(InvalidInputError, match="only dev and test splits"):
        read_corpus("multiwoz2.0", folder, "train")


@pytest.mark.parametrize(
    ("tokenised", "typed"),
    [
        ("moderate -ly priced hotel -s ?", "moderately priced hotels?"),
        ("i d like king s college , at 10:15 .", "i'd like king's college, at 10:15."),
        ("plan d for 2 child -s", "plan d for 2 children"),
    ],
)
def test_untokenise(tokenised, typed):
    assert untokenise(tokenised) == typed
