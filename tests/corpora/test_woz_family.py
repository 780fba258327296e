import json

import pytest

from tracker.corpora import read_corpus
from tracker.corpora.multiwoz import untokenise
from tracker.dialogue import Act

COLUMNS = ("hotel-name", "hotel-type", "hotel-parking", "hotel-book day", "taxi-leaveat")


def table(*rows):
    header = ("# Dialogue ID", "System Response", "User Utterance", *COLUMNS)
    return "\t".join(header) + "\t\n" + "".join(row.replace(";", "\t") + "\n" for row in rows)


@pytest.fixture
def multiwoz(tmp_path):
    schema = [
        {
            "service_name": domain,
            "description": "",
            "slots": [
                {"name": c.replace(" ", ""), "description": f"the {c}"} for c in COLUMNS if domain in c
            ],
        }
        for domain in ("hotel", "taxi", "police")
    ]
    (tmp_path / "schema-2.2.json").write_text(json.dumps(schema))
    (tmp_path / "2.1-star").mkdir()
    names = ["elm lodge"] * 3 + ["the elmlodge", "the elmlodge", "yes", "yes", "el"]
    train = table(*(f"t{n}.json;;hi;{name};none;none;none;none" for n, name in enumerate(names)))
    (tmp_path / "2.1-star/train.tsv").write_text(train)
    dev = table(
        'a.json;;a " taxi , please;none;none;none;none;930',
        "a.json;that s booked .;a guest house too;the elmlodge;false;false;sundaymonday;do not care",
        "b.json;;hello;oak inn|elm lodge;true;none;none;none",
    )
    (tmp_path / "2.1-star/dev.tsv").write_text(dev)
    return read_corpus("multiwoz", tmp_path, "dev")


def test_multiwoz_ontology(multiwoz):
    slots = multiwoz.ontology.slots
    assert [slot.type for slot in slots.values()] == ["entity", "categorical", "boolean", "date", "time"]
    assert slots["hotel-book_day"].description == "the hotel-book day"
    assert [value.value for value in slots["hotel-name"].values] == ["elm lodge"]


def test_multiwoz_dialogues(multiwoz):
    first, second = multiwoz.dialogues
    assert (first.id, first.topic) == ("a", "taxi")
    assert [turn.text for turn in first.turns] == ['a " taxi, please', "that's booked.", "a guest house too"]
    assert first.turns[0].state == {"taxi-leaveat": "09:30"}
    assert list(first.turns[2].state.values()) == ["elm lodge", "guest house", "false", "sunday", "dontcare"]
    assert second.turns[0].state == {"hotel-name": "oak inn", "hotel-type": "hotel"}
    assert all(turn.mentions is None and turn.acts is None for turn in first.turns)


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


def test_woz(tmp_path):
    def turn(system, asked, user, labels, beliefs):
        return {
            "system_transcript": system,
            "system_acts": asked,
            "transcript": user,
            "turn_label": labels,
            "belief_state": [{"slots": [pair]} for pair in beliefs],
        }

    turns = [
        turn("", [], "In the center ", [["area", "center"]], [["area", "center"]]),
        turn(
            "Thai? What price?",
            [["food", "thai"], "price range"],
            "Any. Phone and food?",
            [["request", "phone"], ["request", "food"]],
            [["slot", "phone"], ["price range", "dontcare"]],
        ),
    ]
    (tmp_path / "ontology_dstc2_en.json").write_text(json.dumps({"informable": {"food": ["thai"]}}))
    (tmp_path / "woz_validate_en.json").write_text(json.dumps([{"dialogue_idx": 4, "dialogue": turns}]))
    corpus = read_corpus("woz", tmp_path, "dev")
    first, system, second = corpus.dialogues[0].turns
    assert corpus.ontology.slots["restaurant-food"].values[0].value == "thai"
    assert (first.text, first.state, first.acts) == ("In the center", {"restaurant-area": "centre"}, None)
    assert system.acts == (Act("request", "restaurant-price_range"),)
    assert second.state == {"restaurant-price_range": "dontcare"}
    assert second.acts == (Act("request"), Act("request", "restaurant-food"))
