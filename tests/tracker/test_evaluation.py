import subprocess
import sys

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from ontology_store import OntologyStore
from ontology_store.errors import DstError
from tracker import Change, DialogueResult, Tracker, TurnResult
from tracker.context import Context
from tracker.evaluation import Mistake, Tally, WrongDialogue, evaluate, read_labels, score
from tracker.parsing import parse_dialogue
from tracker.results import IntentInForce

FOOD, AREA, DIETS, NAME = (f"restaurant-{name}" for name in ("food", "area", "diets", "name"))
DATE, TIME, PEOPLE = (f"restaurant-{name}" for name in ("date", "time", "people"))


@pytest.fixture(scope="module")
def store():
    with OntologyStore.starter() as opened:
        yield opened


def user(state=None, **keys):
    return {"speaker": "user", "text": "words", "state": state, **keys}


def got(state, *changes, intent=None, acts=()):
    intent = intent and IntentInForce(intent, 1.0)
    return TurnResult(state, changes, {}, (), (), None, intent, acts, (), Context())


def labels(store, *trees):
    return read_labels(store.snapshot(), [parse_dialogue(tree, labels=True) for tree in trees])


def scored(store, *pairs):
    """Each pair is a dialogue's turns, and what a tracker made of them."""
    results = [DialogueResult(None, 1, tuple(turns)) for _, turns in pairs]
    return score(labels(store, *(turns for turns, _ in pairs)), results)


def test_a_report_worked_out_by_hand(store):
    first = [user({FOOD: "thai"}), user({FOOD: "thai", AREA: "dontcare"}), user({AREA: "dontcare"})]
    first_got = [
        got({FOOD: "thai"}, Change(FOOD, "set", "thai", None, 0.95)),
        got({FOOD: "thai"}),
        got({PEOPLE: "2"}, Change(FOOD, "clear", None, "thai", 0.65), Change(PEOPLE, "set", "2", None, 0.61)),
    ]
    second = [user({DIETS: ["vegan", "halal"]}), user({DIETS: ["halal"]})]
    adds = [Change(DIETS, "add", value, None, 1.0) for value in ("halal", "vegan")]
    second_got = [got({DIETS: ["halal", "vegan"]}, *adds), got({DIETS: ["halal", "vegan"]})]
    report = scored(store, (second, second_got), (first, first_got))

    assert (report.dialogues, report.turns, report.joint_goal_accuracy) == (2, 5, 2 / 5)
    assert (report.change_precision, report.change_recall) == (3 / 4, 3 / 5)
    # The labels have 3 + 4 pairs and the tracker 4 + 3, of which 3 + 2 are shared.
    assert (report.pairs, report.slot_f1) == (Tally(7, 5, 7, 5), 5 / 7)
    # The top bin holds 0.95, 1 and 1, all right. Another holds 0.65 and 0.61, of which one is right.
    assert report.ece == pytest.approx((0.05 + 0.26) / 5)
    assert report.by_operation == {
        "set": Tally(predicted=2, right=1, labelled=1, found=1),
        "dontcare": Tally(labelled=1),
        "add": Tally(2, 2, 2, 2),
        "remove": Tally(labelled=1),
        "clear": Tally(1, 1, 1, 1),
    }
    assert report.by_slot == {
        AREA: Tally(labelled=1),
        DIETS: Tally(1, 1, 2, 1),
        FOOD: Tally(2, 2, 2, 2),
        PEOPLE: Tally(predicted=1),
    }
    assert report.worst == (
        WrongDialogue("#2", 3, 2, 1, "words", (Mistake(AREA, "dontcare", None),)),
        WrongDialogue("#1", 2, 1, 1, "words", (Mistake(DIETS, ["halal"], ["halal", "vegan"]),)),
    )
    assert (report.intent_accuracy, report.affirm) == (None, None)


@pytest.mark.parametrize(
    ("label", "state", "right", "slot_f1"),
    [
        ({}, {}, True, 1),
        ({AREA: "dontcare"}, {AREA: "dontcare"}, True, 1),
        ({AREA: "dontcare"}, {}, False, 0),
        ({}, {AREA: "dontcare"}, False, 0),
        # One slot too many: precision is 1/2 and recall 1.
        ({FOOD: "thai"}, {FOOD: "thai", AREA: "north"}, False, 2 / 3),
        # A wrong value counts against both: precision is 1/2 and recall 1/3.
        ({FOOD: "thai", AREA: "north", PEOPLE: "2"}, {FOOD: "thai", AREA: "south"}, False, 0.4),
        ({NAME: "the blue moon"}, {NAME: "blue moon"}, False, 0),
        ({PEOPLE: "4|5"}, {PEOPLE: "4"}, False, 0),
        ({TIME: "17:30>16:30"}, {TIME: "17:30"}, False, 0),
    ],
)
def test_a_turn_is_right_only_if_its_whole_state_is(store, label, state, right, slot_f1):
    report = scored(store, ([user(label)], [got(state)]))
    assert (report.joint_goal_accuracy, report.slot_f1) == (right, pytest.approx(slot_f1))


def test_a_late_change_is_right_but_was_not_found(store):
    thai = {FOOD: "thai"}
    report = scored(store, ([user(thai)] * 3, [got({}), got(thai), got(thai)]))
    assert (report.change_precision, report.change_recall, report.joint_goal_accuracy) == (1, 0, 2 / 3)


@pytest.mark.parametrize(
    ("right", "wrong", "ece"),
    [
        # In one bin the errors offset each other: |0.51 + 0.59 - 1| / 2.
        (0.51, 0.59, 0.05),
        # In two they do not: (0.41 + 0.61) / 2.
        (0.59, 0.61, 0.51),
        # Certainty belongs to the top bin: |0.9 + 1 - 1| / 2.
        (0.9, 1.0, 0.45),
    ],
)
def test_calibration_error_has_ten_bins(store, right, wrong, ece):
    changes = Change(FOOD, "set", "thai", None, right), Change(AREA, "set", "north", None, wrong)
    report = scored(store, ([user({FOOD: "thai"})], [got({FOOD: "thai", AREA: "north"}, *changes)]))
    assert report.ece == pytest.approx(ece)


def test_labels_are_brought_to_the_form_of_their_slot(store):
    said = {FOOD: "Sushi", DIETS: "veggie", DATE: "tomorrow", TIME: "7 pm", PEOPLE: "four", AREA: "mars"}
    later = user({DATE: "tomorrow", NAME: "gk", "hotel-date": "tomorrow"}, now="2027-03-20T09:00:00")
    own = {NAME: [{"value": "Golden Kite", "synonyms": ["GK"]}]}
    (item,) = labels(store, {"now": "2027-03-10T09:00:00", "values": own, "turns": [user(said), later]})
    assert [turn.state for turn in item.turns] == [
        {
            FOOD: "japanese",
            DIETS: ["vegetarian"],
            DATE: "2027-03-11",
            TIME: "19:00",
            PEOPLE: "4",
            AREA: "mars",
        },
        {DATE: "2027-03-11", NAME: "Golden Kite", "hotel-date": "2027-03-21"},
    ]
    assert item.unfit == ((AREA, "mars"),)


def test_case_is_ignored_and_unlabelled_turns_are_passed_over(store):
    guess = got({NAME: "Blue"}, Change(NAME, "set", "Blue", None, 0.9))
    report = scored(store, ([user(), user({NAME: "blue moon"})], [guess, got({NAME: "Blue Moon"})]))
    assert (report.turns, report.joint_goal_accuracy, report.ece) == (1, 1, 0)
    assert report.changes == Tally(1, 1, 1, 1)


def test_a_slot_that_was_never_filled_was_not_cleared(store):
    report = scored(store, ([user({FOOD: "thai"}), user({})], [got({}), got({})]))
    assert report.by_operation["clear"] == Tally(labelled=1)


def test_the_intent_in_force_and_affirm(store):
    book, reset = "restaurant-book", {"speaker": "system", "text": "", "reset": ["restaurant"]}
    turns = [
        user({}),
        user(intent=book, acts=[]),
        user(acts=["affirm"]),
        user(acts=["affirm"]),
        reset,
        user(),
    ]
    yes = got({}, intent=book, acts=("affirm",))
    report = scored(store, (turns, [yes, yes, yes, got({}), yes]))
    assert report.intent_accuracy == 2 / 3
    assert report.affirm == Tally(predicted=2, right=1, labelled=2, found=1)


@pytest.mark.parametrize(
    ("turn", "message"),
    [
        (user(), 'No user turn has a "state" label'),
        (user({"restaurant-fod": "thai"}), 'Dialogue "#1": Turn 1: No slot "restaurant-fod". Did you mean'),
        (user({FOOD: ["thai", "greek"]}), "holds one value"),
        (user({}, intent="book"), "Did you mean restaurant-book"),
    ],
)
def test_labels_that_cannot_be_scored(store, turn, message):
    with pytest.raises(DstError, match=message):
        labels(store, [turn])


STATES = st.fixed_dictionaries(
    {},
    optional={
        FOOD: st.sampled_from(["thai", "greek", "dontcare"]),
        DIETS: st.just("dontcare") | st.lists(st.sampled_from(["vegan", "halal"]), min_size=1, unique=True),
    },
)


@settings(derandomize=True, deadline=None, max_examples=50)
@given(st.lists(st.tuples(STATES, STATES), min_size=1, max_size=4))
def test_swapping_labels_and_predictions_swaps_precision_and_recall(store, pairs):
    one, other = (
        scored(store, ([user(state) for state in gold], [got(state) for state in predicted]))
        for gold, predicted in (zip(*pairs, strict=True), zip(*(pair[::-1] for pair in pairs), strict=True))
    )
    assert one.joint_goal_accuracy == other.joint_goal_accuracy
    assert one.slot_f1 == other.slot_f1
    assert one.change_precision == other.change_recall
    assert all(tally.recall == other.by_operation[name].precision for name, tally in one.by_operation.items())


def test_evaluate_tracks_and_reports_progress(store):
    turns = [
        {"speaker": "system", "text": "", "set": {"hotel-stars": 4}},
        user({"hotel-stars": 4}, text="hello"),
    ]
    told = []
    dialogues = [parse_dialogue(turns, labels=True)]
    report = evaluate(Tracker(store), store.snapshot(), dialogues, lambda *step: told.append(step))
    assert report.joint_goal_accuracy == 1
    assert told[-1] == ("Tracking", 1, 1)


def test_a_mistake_is_carried_into_later_turns(store):
    turns = [user({FOOD: "greek"}, text=text) for text in ("I want a restaurant with thai food", "Thank you")]
    report = evaluate(Tracker(store), store.snapshot(), [parse_dialogue(turns, labels=True)])
    assert report.joint_goal_accuracy == 0
    assert report.pairs == Tally(predicted=2, labelled=2)


def test_it_imports_neither_faiss_nor_torch():
    code = "import sys, tracker.evaluation; sys.exit(bool({'faiss', 'torch'} & set(sys.modules)))"
    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0
