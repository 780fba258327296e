from dataclasses import replace

import pytest

from benchmarks.common import store_of
from benchmarks.hints import with_requests, with_requests_and_offers
from benchmarks.real_text import as_meant, f1, hint_alone, measure
from benchmarks.stages import faults_by_turn
from ontology_store.schema import Domain, Ontology, Slot
from tracker.corpora import read_corpus
from tracker.corpora.single_turns import labelled_turn
from tracker.dialogue import Act, Corpus, Dialogue, Message, words_alone
from tracker.evaluation import Tally
from tracker.models.description import SHIPPED
from tracker.models.loading import load_model

DAY = Slot("table", "day", "date", "day of the booking")
TIME = Slot("table", "time", "time", "time of the booking")
PEOPLE = Slot("table", "people", "number", "how many people the table is for")
ONTOLOGY = Ontology((Domain("table", "Book a table", (DAY, TIME, PEOPLE)),))

DOMAINS = """
domain table | Book a table at a restaurant
slot people | number | how many people the table is for
slot food | entity | type of cuisine | thai; greek
slot time | time | time of the booking
"""


def single(text, *marks, asked=None):
    user = labelled_turn(text, [(slot, text.index(w), text.index(w) + len(w)) for slot, w in marks])
    system = (Message("system", "For how many?", acts=(Act("request", asked.id),)),) if asked else ()
    return Dialogue((*system, user), text, topic="table")


def written(folder, text):
    (folder / "a.txt").write_text(DOMAINS + text)
    return read_corpus("written", folder)


def test_labels_are_read_in_their_sentence_and_a_period_is_no_label():
    dialogue = single("dinner at 8, next week", (TIME, "8"), (DAY, "next week"))
    assert as_meant(dialogue, ONTOLOGY.slots).turns[-1].state == {"table-time": "20:00"}


@pytest.mark.parametrize("asked_by", [words_alone, hint_alone])
def test_real_text_counts_exact_turns_and_slots(asked_by):
    right = single("4", (PEOPLE, "4"), asked=PEOPLE)
    half_labelled = single("a table for 2 people at 7 pm", (TIME, "7 pm"))
    report = measure(Corpus(ONTOLOGY, (right, half_labelled)), load_model(), asked_by)
    assert report.joint_goal_accuracy == 0.5
    assert f1(report.changes) == pytest.approx(0.8)


def test_f1_is_zero_where_nothing_was_found():
    assert f1(Tally(labelled=3)) == 0


def test_hints_come_from_the_labels(tmp_path):
    turn = "S: [Thai|food] at [6 pm|time] or [Greek|food], as [9 pm|~time] is full. How many? {ask people}"
    [system] = written(tmp_path, f"---\n{turn}").dialogues[0].turns
    request = Act("request", "table-people")
    offer = Act("offer", options=({"table-food": "thai", "table-time": "6 pm"}, {"table-food": "greek"}))
    assert words_alone(system) == replace(system, acts=None)
    assert with_requests(system).acts == (request,)
    assert with_requests_and_offers(system).acts == (request, offer)


# The labels are wrong on purpose, each in a way that one stage alone could be blamed for.
@pytest.mark.parametrize(
    ("turn", "expected"),
    [
        ("for [6|people] people", []),
        ("for [6|people=60] people", [("resolution", "wrong value")]),
        ("for 6 people {set people=60}", [("candidates", "wrong value")]),
        ("for [6|~people] people", [("scoring", "unwanted")]),
        ("for [6|people] people {set loan-term=9}", [("routing", "missed")]),
    ],
)
def test_an_error_is_put_down_to_its_stage(tmp_path, turn, expected):
    loan = "domain loan | Apply for a mortgage\nslot term | number | repayment term in years"
    corpus = written(tmp_path, f"---\nU: I need a table {turn}\n{loan}")
    with store_of(corpus.ontology) as store:
        [faults] = faults_by_turn(SHIPPED, store.snapshot(), corpus.dialogues)
    assert [
        (fault.stage, fault.kind) for fault in faults if fault.slot in ("table-people", "loan-term")
    ] == expected
