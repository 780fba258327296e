from contextlib import suppress
from datetime import datetime

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from ontology_store.errors import InvalidInputError
from ontology_store.schema import Value
from tracker.dialogue import MAX_TEXT, Act, Dialogue, ExtraValues, Mention, Message
from tracker.parsing import parse_dialogue, parse_message

HELLO = {"speaker": "user", "text": "hello"}


def system(**keys):
    return {"speaker": "system", "text": "well?", **keys}


def test_a_dialogue_with_every_option():
    bot = system(
        acts=[
            {"act": "request", "slot": "a-n"},
            {"act": "offer", "options": [{"a-n": 4, "a-l": ["x", "y"]}]},
        ],
        set={"a-n": 2.0, "a-f": 2.5, "a-b": False, "a-l": ("x", 7), "a-gone": None},
        clear=("a-c",),
        reset="b",
        values={"a-l": {"only": ["x", 7]}},
    )
    tree = {
        "id": 7,
        "kind": "the user's own",
        "now": "2027-03-10T09:00:00",
        "domains": ["a"],
        "values": {"a-l": [{"value": "z", "synonyms": ["zed"], "id": 3}, True]},
        "turns": (bot, {"speaker": " USER", "text": "four", "now": datetime(2027, 3, 11), "domains": "b"}),
    }
    assert parse_dialogue(tree) == Dialogue(
        (
            Message(
                "system",
                "well?",
                values={"a-l": ExtraValues((Value("x"), Value("7")), only=True)},
                acts=(Act("request", "a-n"), Act("offer", options=({"a-n": "4", "a-l": "x"}, {"a-l": "y"}))),
                set={"a-n": "2", "a-f": "2.5", "a-b": "false", "a-l": ["x", "7"], "a-gone": []},
                clear=("a-c",),
                reset=("b",),
            ),
            Message("user", "four", now=datetime(2027, 3, 11), domains=("b",)),
        ),
        id="7",
        now=datetime(2027, 3, 10, 9),
        domains=("a",),
        values={"a-l": ExtraValues((Value("z", ("zed",), "3"), Value("true")))},
    )


def test_a_chat_log_keeps_only_speech():
    picture = {"type": "image_url", "image_url": {"url": "a.png"}}
    log = [
        {"role": "system", "content": "You book tables."},
        {"role": "Developer", "content": "Be brief."},
        {"role": "user", "content": [{"type": "text", "text": "one"}, picture, {"text": "two"}]},
        {"role": "assistant", "content": None, "tool_calls": []},
        {"role": "tool", "content": {"rows": 3}},
        {"role": "user", "content": [{"type": "tool_result", "content": "3 rows"}]},
        {"role": "assistant", "content": "Done.", "name": "bot", "context": "x"},
    ]
    speech = (Message("user", "one\ntwo"), Message("system", ""), Message("system", "Done."))
    assert parse_dialogue({"messages": log}) == parse_dialogue(log) == Dialogue(speech)


def test_labels_are_read_only_on_request():
    mention = {"slot": "a-n", "value": 4, "start": 0, "end": "4", "role": "stored"}
    labels = {
        "intent": "a-book",
        "acts": ["affirm", {"act": "request", "slot": "a-n"}],
        "mentions": [mention],
    }
    turn = {"speaker": "user", "text": "four", "state": {"a-n": 4, "a-l": [], "a-x": None}, **labels}
    tree = {"domain": "a", "turns": [turn, {**HELLO, "state": {}}, HELLO]}
    labelled = parse_dialogue(tree, labels=True)
    assert labelled.topic == "a"
    assert labelled.turns[0] == Message(
        "user",
        "four",
        acts=(Act("affirm"), Act("request", "a-n")),
        state={"a-n": "4"},
        intent="a-book",
        mentions=(Mention("a-n", "4", 0, 4, "stored"),),
    )
    assert [message.state for message in labelled.turns[1:]] == [{}, None]
    assert parse_dialogue(tree).turns[0] == Message("user", "four")


@pytest.mark.parametrize(
    ("label", "message"),
    [
        ({"state": ["a-n"]}, '"state": Found a list. Write an object'),
        ({"state": {"a-n": {"value": 4}}}, '"state": "a-n": Found an object'),
        ({"State": {}}, "Did you mean state?"),
        ({"intent": ["a-book"]}, '"intent": Found a list'),
        ({"acts": ["agree"]}, 'No act "agree". Choose from: inform'),
        ({"mentions": [{"slot": "a-n", "start": 2, "end": 9}]}, "2 to 9 is no stretch"),
        ({"mentions": [{"slot": "a-n", "start": -1, "end": 2}]}, '"start": Found "-1"'),
    ],
)
def test_a_bad_label_stops_only_those_who_read_labels(label, message):
    assert parse_message(HELLO | label) == Message("user", "hello")
    with pytest.raises(InvalidInputError) as raised:
        parse_message(HELLO | label, labels=True)
    assert message in str(raised.value)


@pytest.mark.parametrize(
    ("turn", "message"),
    [
        ("hello", 'Found "hello". Write an object like {"speaker"'),
        ({"text": "hi"}, 'The key "speaker" is missing'),
        ({"speker": "user", "text": "hi"}, "Did you mean speaker?"),
        ({"speaker": "user"}, 'The key "text" is missing'),
        ({"speaker": "user", "text": None}, '"text": Found null'),
        ({"speaker": "waiter", "text": "hi"}, 'No speaker "waiter". Choose from: user, system'),
        ({"role": "waiter", "content": "hi"}, 'No role "waiter"'),
        ({"speaker": "user", "text": "a" * (MAX_TEXT + 1)}, "Shorten it to 10,000"),
        (HELLO | {"now": "10/03/2027"}, "Write a time like 2027-03-10T09:00:00"),
        (HELLO | {"now": "9999-12-31"}, "Write a time like"),
        (HELLO | {"set": {"a-n": 4}}, 'Only the bot can "set"'),
        (HELLO | {"reset": ["a"]}, 'Only the bot can "reset"'),
        ({"role": "system", "content": "", "clear": ["a-n"]}, 'Only the bot can "clear"'),
        (HELLO | {"domain": "a"}, "Did you mean domains?"),
        (HELLO | {"domains": []}, "The list is empty"),
        (HELLO | {"values": {"a-l": {"onyl": []}}}, '{"only": [values]}'),
        (system(claer=["a-n"]), "Did you mean clear?"),
        (system(acts=[{"act": "request"}]), 'The key "slot" is missing'),
        (system(acts=[{"act": "ofer"}]), "Choose from: request, offer, confirm"),
    ],
)
def test_an_error_names_the_dialogue_the_turn_and_the_fix(turn, message):
    with pytest.raises(InvalidInputError, match=r'^Dialogue "d1": Turn 2: ') as raised:
        parse_dialogue({"id": "d1", "turns": [HELLO, turn]})
    assert message in str(raised.value)


@pytest.mark.parametrize(
    ("tree", "message"),
    [
        ("hello", 'Write an object like {"turns"'),
        ({}, 'The key "turns" is missing'),
        ({"Turns": []}, "Did you mean turns?"),
        ({"message": []}, "Did you mean messages?"),
        ({"turns": "hello"}, "Write a list like"),
        ({"turns": [], "messages": []}, "Keep one"),
        ({"turns": [], "value": {}}, "Did you mean values?"),
        ({"turns": [], "set": {"a-n": 4}}, "Move it to a turn"),
    ],
)
def test_what_is_no_dialogue(tree, message):
    with pytest.raises(InvalidInputError) as raised:
        parse_dialogue(tree)
    assert message in str(raised.value)


def test_half_an_emoji_keeps_its_place():
    assert parse_message({"speaker": "user", "text": "a\ud83d b"}).text == "a\ufffd b"


KEYS = "id turns speaker role text content now domains values only acts act options set clear state mentions"
TREES = st.recursive(
    st.none()
    | st.booleans()
    | st.integers()
    | st.floats()
    | st.sampled_from(["", "user", "system", "offer"]),
    lambda inner: (
        st.lists(inner, max_size=3) | st.dictionaries(st.sampled_from(KEYS.split()), inner, max_size=4)
    ),
    max_leaves=8,
)


@settings(derandomize=True, deadline=None, max_examples=200)
@given(st.sampled_from(KEYS.split()), TREES, st.booleans())
def test_any_json_is_read_or_refused(key, tree, labels):
    for dialogue in (tree, {"turns": [], key: tree}, [HELLO | {key: tree}], [system(**{key: tree})]):
        with suppress(InvalidInputError):
            assert isinstance(parse_dialogue(dialogue, labels), Dialogue)


SHAREGPT = {"from": "human", "value": "hello"}


@pytest.mark.parametrize("tree", [{"conversations": [SHAREGPT]}, {"messages": [SHAREGPT]}, SHAREGPT])
def test_a_sharegpt_log_is_called_that(tree):
    with pytest.raises(InvalidInputError, match="ShareGPT's form"):
        parse_dialogue(tree)
