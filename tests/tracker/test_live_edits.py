"""A running tracker follows edits that another process makes."""

import subprocess
import sys

import pytest

from ontology_store import OntologyStore
from ontology_store.errors import UnknownNameError
from ontology_store.schema import Value
from tracker import Tracker


@pytest.fixture
def elsewhere(tmp_path, store):
    def edit(*arguments):
        command = [sys.executable, "-m", "cli.main", "ontology", *arguments, "--db", str(tmp_path / "dst.db")]
        subprocess.run(command, check=True, capture_output=True)

    return edit


def test_the_interfaces_example_works_in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    store = OntologyStore("dst.db")
    tracker = Tracker(store)
    store.add_value("restaurant-food", "korean")
    turn = tracker.update(user="somewhere korean")
    turn = tracker.update(turn.context, system="For how many?", user="four")
    assert turn.state == {"restaurant-food": "korean", "restaurant-people": "4"}
    assert [(change.slot, change.op, change.value) for change in turn.changes] == [
        ("restaurant-people", "set", "4")
    ]


def test_a_value_is_used_once_added_and_not_once_removed(say, elsewhere):
    words = "I want a restaurant in the harbourside area"
    assert "restaurant-area" not in say(user=words).state
    elsewhere("add-value", "restaurant-area", "Harbourside")
    assert say(user=words).state == {"restaurant-area": "Harbourside"}
    elsewhere("remove-value", "restaurant-area", "Harbourside")
    assert "restaurant-area" not in say(user=words).state


def test_an_entity_is_kept_as_said_until_it_is_listed(say, elsewhere):
    (before,) = say(user="I'd like to eat peruvian food").changes
    elsewhere("add-value", "restaurant-food", "Peruvian")
    (after,) = say(user="I'd like to eat peruvian food").changes
    assert [(before.value, before.listed), (after.value, after.listed)] == [
        ("peruvian", False),
        ("Peruvian", True),
    ]


def test_a_synonym(say, elsewhere):
    words = {"system": "Which part of town should the restaurant be in?", "user": "Quillfield please"}
    assert say(**words).state.get("restaurant-area") != "west"
    elsewhere("add-synonym", "restaurant-area", "west", "Quillfield")
    assert say(**words).state == {"restaurant-area": "west"}


def test_a_slot_in_the_middle_of_a_dialogue(say, elsewhere):
    turn = say(user="a thai restaurant please")
    elsewhere(
        "add-slot", "restaurant-highchairs", "--type", "number", "--description", "number of high chairs"
    )
    turn = say(turn.context, user="and we need two high chairs")
    assert turn.state == {"restaurant-food": "thai", "restaurant-highchairs": "2"}
    elsewhere("remove-slot", "restaurant-highchairs")
    turn = say(turn.context, user="thank you")
    assert turn.state == {"restaurant-food": "thai"}
    assert [(change.slot, change.op) for change in turn.changes] == [("restaurant-highchairs", "clear")]


def test_a_domain(say, elsewhere):
    elsewhere("add-domain", "telescope", "--description", "Point a telescope at the sky")
    elsewhere("add-slot", "telescope-target", "--type", "categorical", "--description", "what to look at")
    elsewhere("add-value", "telescope-target", "Saturn", "Mars", "Andromeda")
    turn = say(user="point the telescope at saturn")
    assert (turn.state, turn.domain) == ({"telescope-target": "Saturn"}, "telescope")
    elsewhere("remove-domain", "telescope")
    assert not any(slot.startswith("telescope") for slot in say(user="point the telescope at saturn").state)


def test_a_held_value_that_is_removed_is_reported(say, store):
    turn = say(user="a restaurant in the north")
    store.remove_value("restaurant-area", "north")
    turn = say(turn.context, user="thanks")
    assert turn.state == {}
    assert [(item.slot, item.reason) for item in turn.rejected] == [("restaurant-area", "unlisted")]


def test_a_new_value_is_found_by_its_meaning_alone(say, store):
    store.add_value("restaurant-diets", "no peanuts")
    store.add_slot("restaurant-occasion", type="categorical", description="what is being celebrated")
    store.add_value("restaurant-occasion", "graduation", "retirement", "birthday", "engagement")
    turn = say(system="Is the meal for a special occasion?", user="yes, my son is finishing university")
    assert turn.state == {"restaurant-occasion": "graduation"}


def test_a_values_id_comes_back(say, store):
    store.add_value("restaurant-food", Value("georgian", id="c17"))
    assert say(user="a georgian restaurant").to_dict()["changes"][0]["id"] == "c17"


def test_values_that_differ_only_in_punctuation_are_told_apart(tmp_path):
    with OntologyStore(tmp_path / "other.db") as store:
        store.add_slot("donor-group", type="categorical", description="blood group")
        store.add_value("donor-group", "A+", "A-", "B+", "B-")
        states = [
            Tracker(store).update(system="Your blood group?", user=text).state for text in ("A-", "it's b+.")
        ]
    assert states == [{"donor-group": "A-"}, {"donor-group": "B+"}]


def test_held_values_that_become_one_are_held_once(say, store):
    context = say(user="ok", set={"restaurant-diets": ["kosher", "halal", "vegan"]}).context
    store.remove_value("restaurant-diets", "kosher")
    store.add_synonym("restaurant-diets", "halal", "kosher")
    turn = say(context, user="thanks")
    assert turn.state == {"restaurant-diets": ["halal", "vegan"]}
    assert [(change.op, change.value) for change in turn.changes] == [("remove", "kosher")]
    store.remove_slot("restaurant-diets")
    (change,) = say(turn.context, user="thanks").changes
    assert (change.op, change.value, change.previous) == ("clear", None, ["halal", "vegan"])


def test_a_dialogue_whose_only_domain_is_removed_says_so(say, store):
    context = say(user="hello", domains=["taxi"]).context
    store.remove_domain("taxi")
    with pytest.raises(UnknownNameError, match="taxi"):
        say(context, user="hello")


def test_a_domain_with_intents_and_no_slots(say, store, tracker):
    store.add_domain("billing", "Questions about bills and payments")
    store.add_intent("billing-refund", "Get money back")
    store.add_intent("billing-invoice", "Get a copy of an invoice")
    alone = {"domains": ["billing"], "turns": [{"speaker": "user", "text": "I want a refund"}]}
    first, second = tracker.track([alone, [{"speaker": "user", "text": "somewhere korean"}]])
    assert (
        first.turns[0].intent.name
        == say(user="I want a refund", domains=["billing"]).intent.name
        == "billing-refund"
    )
    assert second.turns[0].state == {"restaurant-food": "korean"}
