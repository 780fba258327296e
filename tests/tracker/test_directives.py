"""What a bot says beside its words."""

import pytest

from ontology_store.errors import InvalidInputError, UnknownNameError


def test_set_writes_values_in_their_slots_forms(say):
    written = {"restaurant-area": "Downtown", "restaurant-people": 4, "restaurant-diets": ["veggie", "halal"]}
    turn = say(user="thanks", set=written)
    assert turn.state == {
        "restaurant-area": "centre",
        "restaurant-people": "4",
        "restaurant-diets": ["vegetarian", "halal"],
    }
    assert turn.changes == ()


def test_the_user_can_change_what_the_bot_set(say):
    turn = say(system="A table for 4, then.", user="make it six people", set={"restaurant-people": "4"})
    assert [(change.value, change.previous) for change in turn.changes] == [("6", "4")]


def test_clear_and_reset_empty_only_what_they_name(say):
    context = say(
        user="ok", set={"restaurant-food": "thai", "restaurant-people": "2", "hotel-stars": "3"}
    ).context
    assert say(context, user="ok", clear=["restaurant-food"]).state == {
        "restaurant-people": "2",
        "hotel-stars": "3",
    }
    assert say(context, user="ok", reset=["restaurant"]).state == {"hotel-stars": "3"}


def test_what_is_cleared_loses_its_offers(say):
    offer = [{"act": "offer", "options": [{"restaurant-time": "20:00"}]}]
    context = say(system="I have a table then.", user="let me think", acts=offer).context
    assert "restaurant-time" in context["offers"]
    turn = say(context, user="ok I'll take that table", clear=["restaurant-time"])
    assert "restaurant-time" not in {**turn.state, **turn.context["offers"]}


@pytest.mark.parametrize(
    ("options", "error", "cause"),
    [
        ({"set": {"restaurant-fod": "thai"}}, UnknownNameError, "Did you mean restaurant-food"),
        ({"clear": ["restaurant-fod"]}, UnknownNameError, "Did you mean restaurant-food"),
        ({"reset": ["restaurants"]}, UnknownNameError, "Did you mean restaurant"),
        ({"domains": ["hotels"]}, UnknownNameError, "Did you mean hotel"),
        ({"set": {"restaurant-people": "many"}}, InvalidInputError, "Write it like 4"),
        ({"set": {"restaurant-people": "99"}}, InvalidInputError, "outside the slot's range"),
        ({"set": {"restaurant-area": "nort"}}, InvalidInputError, "Did you mean north"),
        ({"set": {"restaurant-outdoor": "maybe"}}, InvalidInputError, "true or false"),
        ({"set": {"restaurant-food": ["thai", "greek"]}}, InvalidInputError, "one value"),
        ({"values": {"restaurant-people": ["many"]}}, InvalidInputError, "number slot"),
    ],
)
def test_a_bad_write_names_its_cause(say, options, error, cause):
    with pytest.raises(error, match=cause):
        say(user="ok", **options)


def test_domains_hold_from_their_turn_on(say):
    turn = say(user="somewhere cheap", domains=["hotel"])
    turn = say(turn.context, user="in the north")
    assert turn.state == {"hotel-price": "cheap", "hotel-area": "north"}


def test_a_dialogues_own_values_serve_that_dialogue_alone(say):
    words = "a restaurant in the docklands area"
    turn = say(user="hello", values={"restaurant-area": ["Docklands"]})
    assert say(turn.context, user=words).state == {"restaurant-area": "Docklands"}
    assert say(user=words).state.get("restaurant-area") != "Docklands"


def test_only_replaces_the_list(say):
    turn = say(user="a restaurant in the north", values={"restaurant-area": {"only": ["uptown", "old town"]}})
    assert turn.state.get("restaurant-area") != "north"


def test_a_request_hint_settles_a_bare_answer(say):
    hints = [{"act": "request", "slot": "hotel-stars"}]
    assert say(system="How many?", user="3", acts=hints).state == {"hotel-stars": "3"}


def test_an_own_value_that_the_store_lists_too_is_one_value(say):
    assert say(user="somewhere korean", values={"restaurant-food": ["KOREAN"]}).state == {
        "restaurant-food": "korean"
    }


def test_own_values_reach_the_slots_that_share_the_list(say, store):
    store.add_slot("restaurant-fallback", type="categorical", values_from="restaurant-area")
    turn = say(user="ok", values={"restaurant-area": ["Docklands"]}, set={"restaurant-fallback": "docklands"})
    assert turn.state == {"restaurant-fallback": "Docklands"}


def test_no_preference_can_be_read_back(say):
    hints = [{"act": "confirm", "options": [{"hotel-stars": "dontcare"}]}]
    turn = say(system="So a hotel of any star rating?", user="yes", acts=hints)
    assert turn.state == {"hotel-stars": "dontcare"}
