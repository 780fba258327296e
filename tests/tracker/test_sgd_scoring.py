import pytest

from ontology_store.schema import Domain, Ontology, Slot, Value
from tracker.context import Held
from tracker.corpora.sgd.frames import Frame, Frames
from tracker.dialogue import Dialogue, Message
from tracker.evaluation.sgd import score_frame, with_services, without_gathered_values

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
        ({"Bus_1-to": Held("nyc")}, 1),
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


def test_the_tracker_gets_no_service_before_its_frame():
    turns = (Message("user", "NYC"), Message("system", "NYC"), Message("user", "NYC"))
    gold = [[Frame("A", {})], [Frame("B", {}), Frame("A", {})]]
    given = with_services(Dialogue(turns, "1", domains=("A", "B")), Frames({"1": gold}, set(), set()))
    assert [given.domains, *(message.domains for message in given.turns)] == [None, ("A",), None, ("B", "A")]
