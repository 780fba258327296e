"""What is not stored, and is not passed over in silence either."""

from pathlib import Path

import pytest

from ontology_store import OntologyStore
from ontology_store.errors import InvalidInputError
from tracker import Tracker

TIME, PEOPLE, DAY = "What time is the table for?", "How many people is the table for?", "What day?"


def rejections(turn):
    return [(item.slot, item.text, item.reason, *item.candidates) for item in turn.rejected]


@pytest.mark.parametrize(
    ("question", "answer", "slot", "ends"),
    [
        (TIME, "7 to 8", "time", ("19:00", "20:00")),
        (TIME, "7-8 pm", "time", ("19:00", "20:00")),
        (TIME, "seven till eight", "time", ("19:00", "20:00")),
        (PEOPLE, "7 to 8", "people", ("7", "8")),
        (PEOPLE, "4-6", "people", ("4", "6")),
        (DAY, "Friday to Sunday", "date", ("2027-03-12", "2027-03-14")),
    ],
)
def test_one_end_of_a_range_is_not_stored(say, question, answer, slot, ends):
    turn = say(system=question, user=answer, domains=["restaurant"])
    assert turn.state == {}
    assert rejections(turn) == [(f"restaurant-{slot}", answer, "range", *ends)]


@pytest.mark.parametrize(
    ("words", "state"),
    [
        ("a table at ten to eight", {"restaurant-time": "19:50"}),
        ("change my table from 6pm to 8pm", {"restaurant-time": "20:00"}),
        ("a table at 7pm - 4 people", {"restaurant-people": "4", "restaurant-time": "19:00"}),
        ("a hotel room, checking in Friday until Sunday", {"hotel-date": "2027-03-12"}),
    ],
)
def test_values_that_only_look_like_a_range_are_stored(say, words, state):
    turn = say(user=words)
    assert turn.state.items() >= state.items()
    assert not turn.rejected


@pytest.mark.parametrize(
    ("words", "rejected"),
    [
        ("make it next month", [("restaurant-date", "next month", "range")]),
        ("change it to the evening", [("restaurant-time", "the evening", "range")]),
        ("we came last month", []),
        ("have a nice weekend", []),
    ],
)
def test_a_period_is_rejected_though_nobody_asked(say, words, rejected):
    first = say(user="a table for four on Friday at 7pm")
    turn = say(first.context, user=words)
    assert (turn.state, rejections(turn)) == (first.state, rejected)


def test_a_value_past_the_limit_is_not_held(say):
    turn = say(system="What is your phone number?", user="123 " * 70, domains=["taxi"])
    assert (turn.state, turn.beliefs) == ({}, {})
    assert [(item.slot, item.reason) for item in turn.rejected] == [("taxi-phone", "out_of_range")]
    with pytest.raises(InvalidInputError, match="over 200 characters"):
        say(user="thanks", set={"restaurant-name": "a" * 201})


@pytest.mark.parametrize("words", ["", " ", "😀", "👍 !", "\x1b[2J", "hello", "good morning"])
def test_a_turn_that_says_nothing_has_no_intent_or_domain(say, words):
    turn = say(user=words)
    assert (turn.state, turn.intent, turn.domain) == ({}, None, None)
    first = say(user="hi, I need a taxi")
    later = say(first.context, user=words)
    assert (later.intent.name, later.domain) == ("taxi-book", "taxi")


@pytest.mark.parametrize("words", ["ok", "yes", "你好"])
def test_a_few_words_get_no_intent_by_a_guess(say, words):
    assert say(user=words).intent is None


def test_a_turn_in_another_script_is_a_name_only_where_one_was_asked_for(say):
    assert say(user="你好 مرحبا").state == {}
    acts = [{"act": "request", "slot": "restaurant-name"}]
    turn = say(system="What is the restaurant called?", acts=acts, user="海底捞")
    assert turn.state == {"restaurant-name": "海底捞"}
    assert say(user="海底捞", values={"restaurant-name": ["海底捞"]}).state == turn.state


def test_a_greeting_does_not_steer_the_next_turn(say):
    assert say(say(user="hello").context, user="a table for two").state == {"restaurant-people": "2"}


@pytest.mark.parametrize(
    ("system", "user", "doctor"),
    [
        (None, "I want to see Patel", None),
        (None, "Patel please", None),
        ("Ravi Patel is free on Monday.", "Then I want to see Patel", "Ravi Patel"),
        (None, "I want to see Asha Patel", "Asha Patel"),
    ],
)
def test_a_shared_synonym_needs_something_to_go_by(system, user, doctor):
    store = OntologyStore(":memory:")
    store.import_file(Path(__file__).parents[2] / "examples" / "ontology.yaml")
    turn = Tracker(store).update(system=system, user=user)
    assert turn.state.get("clinic-doctor") == doctor
    assert [item.reason for item in turn.rejected] == ([] if doctor else ["ambiguous"])
