import json
import pickle
import random
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from ontology_store import OntologyStore
from ontology_store.errors import InvalidInputError
from ontology_store.memory import MemorySnapshot
from tracker import Tracker
from tracker.dialogue_files import read_dialogues
from tracker.evaluation import evaluate
from tracker.models.hybrid.runtime import WINDOW, windows

CASES = Path(__file__).parents[2] / "data" / "cases"


@pytest.fixture(scope="module")
def cases():
    with OntologyStore(":memory:") as store:
        store.import_file(CASES / "ontology.json")
        yield store, read_dialogues(CASES / "cases.jsonl", labels=True)


def test_accuracy_on_domains_that_training_never_saw(cases):
    store, dialogues = cases
    assert evaluate(Tracker(store), store.snapshot(), dialogues).joint_goal_accuracy >= 0.75


def test_a_result_does_not_depend_on_its_batch_or_thread(cases):
    store, dialogues = cases
    tracker, some = Tracker(store), random.Random(0).sample(dialogues, 20)
    with ThreadPoolExecutor(4) as pool:
        alone = list(pool.map(lambda dialogue: tracker.track([dialogue])[0], some))
    for one, batched in zip(alone, tracker.track(some), strict=True):
        for a, b in zip(one.turns, batched.turns, strict=True):
            assert (a.state, a.acts, a.domain) == (b.state, b.acts, b.domain)
            assert [c.confidence for c in a.changes] == pytest.approx(
                [c.confidence for c in b.changes], abs=1e-3
            )


def test_values_come_in_the_interfaces_forms_with_their_evidence(say):
    text = "a table for four on Friday at half past seven"
    turn = say(user=text)
    assert turn.state == {
        "restaurant-people": "4",
        "restaurant-date": "2027-03-12",
        "restaurant-time": "19:30",
    }
    for change in turn.changes:
        assert text[change.evidence.start : change.evidence.end] == change.evidence.text
        assert 0.5 < change.confidence <= 1
        assert turn.beliefs[change.slot][0].value == change.value
    assert (turn.domain, turn.acts) == ("restaurant", ("inform",))


def test_an_offer_is_stored_only_once_accepted_and_points_at_the_systems_words(say):
    first = say(user="a table at a thai restaurant")
    offer = ["One moment.", "I have a table at 8 pm. Would that do?"]
    assert "restaurant-time" not in say(first.context, system=offer, user="no, that's too late").state
    turn = say(first.context, system=offer, user="yes please")
    (change,) = turn.changes
    assert (change.value, change.evidence.turn, change.evidence.text) == ("20:00", 2, "8 pm")
    assert offer[1][change.evidence.start : change.evidence.end] == "8 pm"
    assert "affirm" in turn.acts


def test_a_yes_that_changes_the_offer_is_no_affirm(say):
    turn = say(system="A restaurant table for 4 people at 8 pm?", user="yes, but make it 6 people")
    assert turn.state["restaurant-people"] == "6"
    assert "affirm" not in turn.acts


def test_a_list_is_added_to_and_taken_from(say):
    turn = say(user="a restaurant with vegan and halal options")
    assert turn.state == {"restaurant-diets": ["vegan", "halal"]}
    turn = say(turn.context, user="actually, remove halal")
    assert turn.state == {"restaurant-diets": ["vegan"]}
    assert [(c.op, c.value, c.previous) for c in turn.changes] == [("remove", "halal", ["vegan", "halal"])]


@pytest.mark.parametrize(
    ("question", "answer", "slot", "reason"),
    [
        ("How many people is the table for?", "45 people", "restaurant-people", "out_of_range"),
        ("What day is the table for?", "next week", "restaurant-date", "range"),
        ("What day is the table for?", "sometime next week", "restaurant-date", "range"),
        ("What time is the table for?", "in the evening", "restaurant-time", "range"),
        ("What time is the table for?", "between 7 and 8", "restaurant-time", "range"),
        ("Any dietary needs?", "keto", "restaurant-diets", "unlisted"),
        ("What day is the table for?", "03/04/2027", "restaurant-date", "ambiguous"),
    ],
)
def test_what_a_slot_cannot_take_is_rejected(say, question, answer, slot, reason):
    turn = say(system=question, user=answer, domains=["restaurant"])
    assert turn.state == {}
    assert [(item.slot, item.reason) for item in turn.rejected] == [(slot, reason)]


def test_a_change_under_the_minimum_confidence_is_not_made(store):
    turn = Tracker(store, min_confidence=1).update(user="somewhere korean")
    assert turn.state == {}
    assert [(item.reason, item.candidates) for item in turn.rejected] == [("uncertain", ("korean",))]


def test_a_context_survives_json_and_cannot_be_changed(say):
    context = say(system="I can do 8 pm.", user="let me think. It must be a thai restaurant").context
    copies = (json.loads(json.dumps(context)), pickle.loads(pickle.dumps(context)))
    results = [say(copy, user="for two people").to_dict() for copy in (context, *copies)]
    assert results[0] == results[1] == results[2]
    with pytest.raises(TypeError):
        context["state"] = {}


@pytest.mark.parametrize(
    ("context", "cause"),
    [
        ("somewhere korean", "not a context"),
        ({"version": 2}, "newer version"),
        ({"version": 1, "state": {"restaurant-food": 3}}, "damaged at state"),
        ({"version": 1, "state": {"restaurant-food": []}}, "contradicts itself"),
    ],
)
def test_a_bad_context_is_refused(say, context, cause):
    with pytest.raises(InvalidInputError, match=cause):
        say(context, user="hello")


def test_both_ends_of_a_turn_longer_than_the_window_are_read(say):
    filler = "My sister told me a very long story about her week, and I listened to all of it. " * 30
    turn = say(user=f"I want a korean restaurant. {filler} Anyway, the table is for six people.")
    assert turn.state.items() >= {"restaurant-food": "korean", "restaurant-people": "6"}.items()


def test_a_turn_past_the_limit_is_refused(say):
    with pytest.raises(InvalidInputError, match="10,000"):
        say(user="x " * 6000)


def test_a_very_wide_domain_is_narrowed_to_the_slots_that_matter(tmp_path):
    slots = [
        {"name": f"sensor_{n}", "type": "number", "description": f"reading of sensor {n}"} for n in range(80)
    ]
    slots.append({"name": "humidity", "type": "number", "description": "humidity of the air in percent"})
    (tmp_path / "wide.json").write_text(json.dumps({"domains": [{"name": "greenhouse", "slots": slots}]}))
    with OntologyStore(":memory:") as store:
        store.import_file(tmp_path / "wide.json")
        assert Tracker(store).update(user="set the humidity to 65 percent").state == {
            "greenhouse-humidity": "65"
        }


def test_an_empty_ontology_tracks_nothing():
    with OntologyStore(":memory:") as store:
        assert Tracker(store).update(user="somewhere korean").state == {}


WORDS = st.sampled_from(
    ["korean", "7", "no", "[SEP]", "vegan", "Friday", "the", "\n", "é", "😀", "'", "-", "any"]
)
TEXTS = st.lists(WORDS | st.text(max_size=6), max_size=12).map(" ".join)


@settings(derandomize=True, deadline=None, max_examples=60, suppress_health_check=list(HealthCheck))
@given(st.lists(st.tuples(TEXTS, TEXTS), min_size=1, max_size=3))
def test_for_any_text_the_changes_lead_to_the_state_and_evidence_is_in_the_text(tracker, exchanges):
    texts = [text for exchange in exchanges for text in exchange]
    turns = [{"speaker": ("system", "user")[n % 2], "text": text} for n, text in enumerate(texts)]
    state = {}
    for turn in tracker.track([turns])[0].turns:
        json.dumps(turn.to_dict(), allow_nan=False)
        for change in turn.changes:
            assert change.previous == state.pop(change.slot, None)
            held = change.previous if isinstance(change.previous, list) else []
            new = {
                "set": change.value,
                "add": [*held, change.value],
                "remove": [v for v in held if v != change.value],
            }
            state |= {change.slot: new[change.op]} if new.get(change.op) else {}
            if found := change.evidence:
                assert texts[found.turn][found.start : found.end] == found.text
        assert state == turn.state


def test_tracking_does_not_import_torch(store, tmp_path):
    code = (
        "import sys; from ontology_store import OntologyStore; from tracker import Tracker;"
        "turn = Tracker(OntologyStore(sys.argv[1])).update(user='somewhere korean');"
        "print(turn.state, {'torch', 'transformers'} & set(sys.modules), 'faiss' in sys.modules)"
    )
    done = subprocess.run([sys.executable, "-c", code, tmp_path / "dst.db"], capture_output=True, text=True)
    assert done.stdout.strip() == "{'restaurant-food': 'korean'} set() True", done.stderr


@pytest.mark.parametrize("length", [3, 49, 50, WINDOW, WINDOW + 1, 399, 400, 2000])
def test_windows_cover_a_turn_of_any_length(length):
    found = list(windows(length))
    assert all(places[0] == 0 and len(places) <= WINDOW for places, _ in found)
    assert {n for places, unused in found for n in places[1 + unused :]} == set(range(1, length))


def test_among_many_domains_the_one_that_is_named_is_found_and_kept(store, tmp_path):
    trades = (
        "plumber locksmith tailor butcher optician notary jeweller cobbler beekeeper glazier roofer welder "
        "potter printer framer tutor farrier surveyor upholsterer translator"
    )
    slots = [{"name": "day", "type": "date"}]
    domains = [{"name": t, "description": f"Book a {t}", "slots": slots} for t in trades.split()]
    (tmp_path / "trades.json").write_text(json.dumps({"domains": domains}))
    store.import_file(tmp_path / "trades.json")
    tracker = Tracker(store)
    turn = tracker.update(user="I need to book a locksmith")
    turn = tracker.update(turn.context, system="Which day?", user="on Friday", now="2027-03-10T09:00:00")
    assert turn.state == {"locksmith-day": "2027-03-12"}


def test_a_dialogues_own_values_are_not_encoded_when_one_is_spelt(store):
    encoded = []
    ontology = MemorySnapshot(
        store.export(), lambda texts: encoded.extend(texts) or store.encoder.encode(texts)
    )
    values = {"restaurant-food": {"only": ["Uzbek", "Laotian"]}}
    turn = Tracker(ontology).update(user="I want a restaurant with laotian food", values=values)
    assert turn.state == {"restaurant-food": "Laotian"}
    assert not {"Uzbek", "Laotian"} & set(encoded)


@pytest.mark.parametrize(
    ("words", "evidence"), [("the 13th of March", "13th of March"), ("the 13th", "the 13th")]
)
def test_evidence_leaves_out_an_article_that_it_can_spare(say, words, evidence):
    (change,) = say(user=f"Book a table at a restaurant on {words}").changes
    assert (change.value, change.evidence.text) == ("2027-03-13", evidence)


def test_the_ends_of_a_range_may_fill_two_slots(tmp_path):
    slots = [
        {"name": f"{end}_time", "type": "time", "description": f"when the shift {end}s"}
        for end in ("start", "end")
    ]
    (tmp_path / "shift.json").write_text(json.dumps({"domains": [{"name": "shift", "slots": slots}]}))
    with OntologyStore(":memory:") as store:
        store.import_file(tmp_path / "shift.json")
        turn = Tracker(store).update(user="I can work between 9 am and 5 pm")
    assert (turn.state, turn.rejected) == ({"shift-start_time": "09:00", "shift-end_time": "17:00"}, ())
