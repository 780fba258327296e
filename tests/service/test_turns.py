"""The routes that keep nothing."""

import json

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from tracker import Tracker
from tracker.service import shapes

pytestmark = pytest.mark.sqlite_only

NOW = "2027-03-10T09:00:00"
KOREAN = "I want a korean restaurant"
MANY_OFFERS = {"act": "offer", "options": [{"restaurant-food": "SECRET"}] * 10_001}


def test_a_turn_is_the_trackers(api, store):
    first = api.ok("POST", "/v1/turn", {"user": KOREAN, "now": NOW})
    asked = {"system": "For how many people?", "user": "four people", "now": NOW}
    second = api.ok("POST", "/v1/turn", {"context": first["context"], **asked})
    assert second["state"] == {"restaurant-food": "korean", "restaurant-people": "4"}
    expected = Tracker(store).update(first["context"], **asked)
    assert second["context"]["state"] == expected.context["state"]
    assert second.keys() == {*expected.to_dict(), "context", "ontology_revision"}
    assert shapes.StatelessAnswer(**second).ontology_revision == store.snapshot().revision


def test_a_turn_takes_what_a_file_can_say(api):
    options = {
        "domains": ["restaurant"],
        "values": {"restaurant-area": {"only": ["Harbourside"]}},
        "acts": [{"act": "request", "slot": "restaurant-food"}],
        "set": {"restaurant-area": "harbourside", "restaurant-people": 2, "restaurant-date": "tomorrow"},
        "now": NOW,
    }
    state = api.ok(
        "POST", "/v1/turn", {"system": ["Hello.", "What food?"], "user": "korean food", **options}
    )["state"]
    assert state == {
        "restaurant-area": "Harbourside",
        "restaurant-people": "2",
        "restaurant-date": "2027-03-11",
        "restaurant-food": "korean",
    }


@pytest.mark.parametrize(
    "dialogue",
    [
        {"id": "d1", "turns": [{"speaker": "user", "text": KOREAN}]},
        [{"role": "system", "content": "Be brief."}, {"role": "user", "content": KOREAN}],
    ],
)
def test_a_whole_dialogue(api, dialogue):
    (turn,) = shapes.DialogueAnswer(**api.ok("POST", "/v1/track", dialogue)).turns
    assert (turn.state, turn.changes[0].evidence.text) == ({"restaurant-food": "korean"}, "korean")


@pytest.mark.parametrize("text", ["", "\x00", "half an emoji \ud83d", "<script>'; DROP TABLE x", "é" * 300])
def test_any_text_is_a_turn(api, text):
    assert api.ask("POST", "/v1/turn", {"user": text}).status == 200


@pytest.mark.parametrize(
    ("path", "body", "message"),
    [
        ("/v1/turn", {}, "body.user: Field required"),
        ("/v1/turn", {"user": "SECRET", "sytem": "SECRET"}, "body.sytem"),
        ("/v1/turn", {"user": ["SECRET"]}, "Found a list"),
        ("/v1/turn", {"user": "SECRET " * 2000}, "Shorten it to 10,000"),
        ("/v1/turn", {"user": "hi", "set": {"restaurant-fod": "SECRET"}}, "Did you mean restaurant-food"),
        ("/v1/turn", {"user": "hi", "set": {"restaurant-area": " SECRET "}}, "restaurant-area cannot be set"),
        ("/v1/turn", {"user": "hi", "set": {"restaurant-food": ["SECRET", "thai"]}}, "cannot hold all"),
        ("/v1/turn", {"user": "hi", "values": {"restaurant-food": ["SECRET" * 50]}}, "over 200"),
        ("/v1/turn", {"user": "hi", "system": [""] * 1001}, "1,000 messages"),
        ("/v1/turn", {"user": "hi", "acts": [MANY_OFFERS]}, "The context would be over"),
        ("/v1/turn", {"user": "hi", "context": "SECRET"}, "not a context"),
        ("/v1/turn", {"user": "hi", "context": {"version": 1, "state": "SECRET"}}, "damaged at state"),
        ("/v1/turn", b'{"user": "SECRET', "not valid JSON"),
        ("/v1/turn", b'{"user": "SECRET\xff"}', "not valid JSON"),
        ("/v1/track", {"turns": ["SECRET"]}, "Turn 1"),
        ("/v1/track", "SECRET", "body"),
        ("/v1/track", [{"speaker": "user", "text": "SECRET"}] * 1001, "1,000 turns"),
        pytest.param("/v1/track", b"[" * 100_000, "not valid JSON", id="deep"),
    ],
)
def test_bad_input_is_named_and_not_repeated(api, server, path, body, message):
    answer = api.ask("POST", path, body)
    assert (answer.status, message in answer.json["detail"]) == (422, True), answer.text
    assert "SECRET" not in answer.text + server.log


def test_a_body_must_be_marked_as_json(api):
    answer = api.ask("POST", "/v1/turn", {"user": "hi"}, {"Content-Type": "text/plain"})
    assert (answer.status, "Content-Type" in answer.text) == (422, True)


@pytest.mark.parametrize("chunked", [False, True])
def test_a_large_body_is_refused(api, chunked):
    body = json.dumps({"user": "x" * (4 << 20)}).encode()
    api.connection.request(
        "POST", "/v1/turn", iter([body]) if chunked else body, {"Content-Type": "application/json"}
    )
    answer = api.receive()
    assert (answer.status, "4 MiB" in answer.json["detail"]) == (413, True)


def test_a_forged_state_does_not_reach_the_bot(api):
    context = api.ok("POST", "/v1/turn", {"user": KOREAN})["context"]
    forged = {"restaurant-area": "the moon", "restaurant-people": "-5", "bank-balance": "1000"}
    context["state"] |= {slot: [{"value": value}] for slot, value in forged.items()}
    turn = api.ok("POST", "/v1/turn", {"context": context, "user": "thank you"})
    assert turn["state"] == {"restaurant-food": "korean"}
    assert {item["slot"] for item in turn["rejected"]} == {"restaurant-area", "restaurant-people"}


def test_a_forged_value_is_put_in_its_slots_form(api):
    context = api.ok("POST", "/v1/turn", {"user": KOREAN})["context"]
    context["state"] = {"restaurant-people": [{"value": "four"}]}
    turn = api.ok("POST", "/v1/turn", {"context": context, "user": "thank you"})
    assert turn["state"] == {"restaurant-people": "4"}


def test_a_context_sent_back_unchanged_loses_nothing(api, session):
    area = "restaurant-area"
    turns = [
        {"values": {area: {"only": ["Harbourside"]}}, "set": {area: "Harbourside"}},
        {"values": {area: {"only": ["Old Town"]}}},
        {},
    ]
    context = None
    for turn in ({"user": "thank you", **options} for options in turns):
        answer = api.ok("POST", "/v1/turn", {"context": context, **turn})
        assert answer["state"] == api.ok("POST", f"{session}/turns", turn)["state"] == {area: "Harbourside"}
        context = answer["context"]


@pytest.mark.parametrize(
    "altered",
    [
        {"version": 99},
        {"revision": 10**30},
        {"intent_confidence": float("nan")},
        {"state": {"restaurant-food": [{"value": "x" * 20_000}]}},
        {"values": {"restaurant-food": {"values": [{"value": str(n)} for n in range(10_001)]}}},
        {"values": {"restaurant-food": {"values": [{"value": "\x00"}]}}},
    ],
)
def test_a_context_that_no_turn_could_make_is_refused(api, altered):
    answer = api.ask("POST", "/v1/turn", {"context": {"version": 1, **altered}, "user": "hi"})
    assert (answer.status, "context" in answer.text) == (422, True)


SLOTS = st.sampled_from(
    ["restaurant-food", "restaurant-area", "restaurant-people", "restaurant-diets", "x-y"]
)
TEXTS = st.sampled_from(
    ["korean", "north", "4", "vegan", "dontcare", "", " ", "\x00", "\ud800", "restaurant"]
)
HELD = st.lists(st.fixed_dictionaries({"value": TEXTS}, optional={"said": TEXTS}), min_size=1, max_size=2)
MEMORY = st.dictionaries(SLOTS, st.fixed_dictionaries({"values": HELD, "exchange": st.just(0)}), max_size=2)
CONTEXTS = st.fixed_dictionaries(
    {"version": st.just(1), "exchanges": st.integers(0, 2)},
    optional={
        "state": st.dictionaries(SLOTS, HELD, max_size=2),
        "changed": st.dictionaries(SLOTS, st.just(0), max_size=2),
        "offers": MEMORY,
        "discussed": MEMORY,
        "asked": st.lists(SLOTS, max_size=2),
        "domain": TEXTS,
        "intent": TEXTS,
        "domains": st.lists(TEXTS, max_size=2),
        "values": st.dictionaries(
            SLOTS, st.fixed_dictionaries({"values": HELD, "only": st.booleans()}), max_size=1
        ),
    },
)


@settings(
    max_examples=200, derandomize=True, deadline=None, database=None, suppress_health_check=list(HealthCheck)
)
@given(context=CONTEXTS, age=st.integers(0, 1))
def test_no_context_causes_a_fault(api, store, context, age):
    context = {**context, "revision": store.snapshot().revision - age}
    body = {"context": context, "system": "Shall I book that restaurant?", "user": "yes, the first one"}
    assert api.ask("POST", "/v1/turn", body).status in (200, 422)
