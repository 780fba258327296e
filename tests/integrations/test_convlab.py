import json

import pytest

from ontology_store import OntologyStore
from ontology_store.errors import InvalidInputError
from tracker.integrations.convlab import ConvLabTracker, convlab_ontology

THAI = "I want a restaurant with thai food"


def respond(dst, user, reply=""):
    """The calls that a `PipelineAgent` makes for one turn."""
    dst.state["history"].append(["user", user])
    dst.state["user_action"] = user
    state = dst.update(user)
    dst.state["history"].append(["sys", reply])
    return {
        d: {k: v for k, v in slots.items() if v}
        for d, slots in state["belief_state"].items()
        if any(slots.values())
    }


@pytest.fixture
def dst(store):
    tracker = ConvLabTracker(store)
    tracker.state["history"].append(["sys", "null"])
    return tracker


def test_a_dialogue_through_an_agent(dst):
    assert respond(dst, "null", "Hello.") == {}
    assert respond(dst, THAI, "For how many people?") == {"restaurant": {"food": "thai"}}
    assert respond(dst, "four") == {"restaurant": {"food": "thai", "people": "4"}}
    assert dst.info_dict["changes"][0]["evidence"]["text"] == "four"
    assert [speaker for speaker, _ in dst.state["history"]] == ["sys", *["user", "sys"] * 3]
    assert dst.state["belief_state"]["hotel"]["name"] == ""
    dst.init_session()
    assert dst.state["history"] == []
    assert respond(dst, "hello") == {}


def test_the_cache_holds_the_whole_conversation(dst, store):
    respond(dst, THAI, "For how many people?")
    cache = dst.to_cache()
    respond(dst, "two")
    other = ConvLabTracker(store)
    other.from_cache(json.loads(json.dumps(cache)))
    assert respond(other, "four") == {"restaurant": {"food": "thai", "people": "4"}}


def test_edits_apply_from_the_next_turn(dst, store):
    respond(dst, THAI)
    store.rename_value("restaurant-food", "thai", "Thai street food")
    store.add_slot("gym-class")
    assert respond(dst, "thanks") == {"restaurant": {"food": "Thai street food"}}
    assert dst.state["belief_state"]["gym"] == {"class": ""}


def test_what_a_policy_writes_is_kept(dst):
    respond(dst, THAI)
    written = {"food": "", "outdoor": "yes", "diets": "vegan|halal", "area": "moon"}
    dst.state["belief_state"]["restaurant"].update(written)
    assert respond(dst, "thanks") == {"restaurant": {key: text for key, text in written.items() if text}}
    assert dst.info_dict["state"] == {"restaurant-outdoor": "true", "restaurant-diets": ["vegan", "halal"]}


def test_values_are_written_as_convlab_has_them(dst):
    assert respond(dst, "I need a hotel with parking")["hotel"]["parking"] == "yes"
    assert respond(dst, "a restaurant with vegan and halal options")["restaurant"]["diets"] == "vegan|halal"


def test_a_data_sets_ontology_gives_the_store_and_the_layout():
    def slot(description, *values):
        return {"description": description, "is_categorical": bool(values), "possible_values": list(values)}

    slots = {
        "price range": slot("price of the hotel", "cheap", "expensive", "dontcare"),
        "name": slot("its name"),
    }
    tree = {
        "domains": {"hotel": {"description": "find a hotel", "slots": slots | {"phone": slot("its number")}}},
        "state": {"hotel": {"price range": "", "name": ""}},
    }
    with OntologyStore(":memory:") as store:
        store.import_ontology(convlab_ontology(tree))
        assert list(store.snapshot().slots) == ["hotel-price_range", "hotel-name"]
        dst = ConvLabTracker(store, layout=tree["state"] | {"police": {"name": ""}})
        store.add_slot("gym-class")
        state = dst.update_turn(None, "I want a cheap hotel")
    assert state["belief_state"] == {"hotel": {"price range": "cheap", "name": ""}, "police": {"name": ""}}
    assert state["history"] == [["sys", "null"], ["user", "I want a cheap hotel"]]


def test_mistakes_in_setting_it_up_are_named(dst, store):
    with pytest.raises(InvalidInputError, match="nlu=None"):
        dst.update([["inform", "hotel", "area", "north"]])
    with pytest.raises(InvalidInputError, match="Import its ontology"):
        ConvLabTracker(store, layout={"police": {"name": ""}}).update("hello")
