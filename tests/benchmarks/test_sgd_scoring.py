import pytest

from benchmarks.sgd import Frame, gold_frames, score_frame, text_alone, without_gathered_values
from ontology_store.schema import Domain, Ontology, Slot, Value
from tracker.context import Held

CATEGORICAL = {"Bus_1-seats", "Bus_1-direct"}
FRAME = Frame(
    "Bus_1",
    {
        "Bus_1-seats": ["2"],
        "Bus_1-direct": ["True"],
        "Bus_1-to": ["NYC", "New York"],
        "Bus_1-day": ["March 3rd"],
    },
)
RIGHT = {
    "Bus_1-seats": Held("2", "two"),
    "Bus_1-direct": Held("true"),
    "Bus_1-to": Held("New York"),
    "Bus_1-day": Held("2019-03-03", "March 3rd"),
}


@pytest.mark.parametrize(
    ("changes", "expected"),
    [
        ({}, 1),
        ({"Bus_1-to": Held("york, NEW")}, 1),
        # "new york" is 8 of the 13 characters of "city new york": 2 * 8 / 21.
        ({"Bus_1-to": Held("New York City")}, 0.76),
        # "3 march" is 7 of the 9 characters of "3rd march": 2 * 7 / 16.
        ({"Bus_1-day": Held("2019-03-03", "March 3")}, 0.88),
        ({"Bus_1-to": Held("New York City"), "Bus_1-day": Held("2019-03-03", "March 3")}, 0.76 * 0.88),
        ({"Bus_1-seats": Held("22", "2")}, 0),
        ({"Bus_1-direct": Held("dontcare")}, 0),
        ({"Bus_1-to": None}, 0),
        ({"Bus_1-from": Held("Boston")}, 0),
        ({"Bus_1-from": Held("dontcare")}, 0),
        ({"Bus_12-from": Held("Boston")}, 1),
    ],
)
def test_a_frame_scores_the_product_of_its_slots(changes, expected):
    state = {slot: (held,) for slot, held in (RIGHT | changes).items() if held}
    assert score_frame(FRAME, state, CATEGORICAL) == pytest.approx(expected)


def test_no_preference_is_not_an_empty_slot():
    frame = Frame("Bus_1", {"Bus_1-to": ["dontcare"]})
    assert score_frame(frame, {"Bus_1-to": (Held("dontcare", "anywhere"),)}, CATEGORICAL) == 1
    assert score_frame(frame, {}, CATEGORICAL) == 0
    assert score_frame(Frame("Bus_1", {}), {}, CATEGORICAL) == 1


def test_only_the_schemas_own_values_stay_listed():
    fare = Slot("Bus_1", "fare", "categorical", values=(Value("Economy"),))
    ontology = Ontology((Domain("Bus_1", slots=(fare, Slot("Bus_1", "to", values=(Value("NYC"),)))),))
    assert list(without_gathered_values(ontology).slots.values()) == [fare, Slot("Bus_1", "to")]


def test_the_tracker_gets_words_and_no_service_before_its_frame():
    def turn(speaker, service):
        frame = {"service": service, "state": {"slot_values": {"to": ["NYC"]}}, "actions": [{"act": "OFFER"}]}
        return {"speaker": speaker, "utterance": "NYC", "frames": [frame]}

    entry = {"dialogue_id": "1", "turns": [turn("USER", "A"), turn("SYSTEM", "A"), turn("USER", "B")]}
    current = text_alone(entry)
    assert [message.domains for message in current.turns] == [("A",), None, ("B",)]
    assert {(message.acts, message.state, message.mentions) for message in current.turns} == {(None,) * 3}
    assert gold_frames(entry) == [[Frame("A", {"A-to": ["NYC"]})], [Frame("B", {"B-to": ["NYC"]})]]
