from datetime import datetime
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from ontology_store.errors import InvalidInputError
from ontology_store.schema import Value
from tracker.corpora import read_corpus
from tracker.corpora.written.markup import parse_turn
from tracker.dialogue import Act, Mention

HEADER = """domain boat | Hire a boat
intent hire | Take a boat out
slot kind | categorical | kind of boat | canoe = kayak, dugout; punt
slot crew | number
slot day | date past
slot gear | entity multiple | | oar; map
slot start | entity
slot end | text code
---
"""


@pytest.fixture
def read(tmp_path):
    def read(turns, header=HEADER):
        (tmp_path / "boats.txt").write_text(header + turns, "utf-8")
        return read_corpus("written", tmp_path)

    return read


def user_turns(corpus):
    return [turn for turn in corpus.dialogues[0].turns if turn.speaker == "user"]


def test_declarations_become_the_ontology(read):
    ontology = read("U: hi").ontology
    slots = ontology.slots
    assert ontology.domains[0].intents[0].id == "boat-hire"
    assert slots["boat-kind"].values == (Value("canoe", ("kayak", "dugout")), Value("punt"))
    assert (slots["boat-day"].direction, slots["boat-end"].format) == ("past", "code")
    assert (slots["boat-gear"].multiple, slots["boat-gear"].description) == (True, "")


def test_marks_give_text_mentions_state_and_intent(read):
    corpus = read("U: a [Kayak|kind] for [two|crew=2], no [raft|!kind] {intent hire}")
    [turn] = user_turns(corpus)
    assert turn.text == "a Kayak for two, no raft"
    assert turn.mentions == (
        Mention("boat-kind", "canoe", 2, 7, "stored"),
        Mention("boat-crew", "2", 12, 15, "stored"),
        Mention("boat-kind", "raft", 20, 24, "refused"),
    )
    assert (turn.state, turn.intent) == ({"boat-kind": "canoe", "boat-crew": "2"}, "boat-hire")
    assert (corpus.dialogues[0].id, corpus.dialogues[0].topic) == ("boats-1", "boat")


@pytest.mark.parametrize(
    ("turns", "state"),
    [
        ("S: A [punt|kind]?\nU: hm", {}),
        ("S: A [punt|kind]?\nU: hm\nS: Or a [canoe|~kind].\nU: ok {accept kind}", {"boat-kind": "punt"}),
        ("S: [oar|gear], [map|gear]?\nU: both {accept gear}", {"boat-gear": ["oar", "map"]}),
        ("U: [oar|gear] [map|gear]\nU: no [Oar|-gear]", {"boat-gear": ["map"]}),
        ("U: [oar|gear]\nU: no [oar|-gear]", {}),
        ("U: [Friday|day]\nU: not [the 5th|-day]", {}),
        ("U: [3|crew] not [4|~crew]\nU: [5|crew] not [3|-crew]", {"boat-crew": "5"}),
        (
            "U: [3|crew]\nU: x {clear crew; any day; set kind=dugout}",
            {"boat-day": "dontcare", "boat-kind": "canoe"},
        ),
        ("U: [Ely|start] and back {copy end<start}", {"boat-start": "Ely", "boat-end": "Ely"}),
        ("U: for [9|pier-berth]\ndomain pier\nslot berth | number", {"pier-berth": "9"}),
    ],
)
def test_final_state(read, turns, state):
    assert user_turns(read(turns))[-1].state == state


def test_a_later_turn_leaves_an_earlier_list_alone(read):
    first, second = user_turns(read("U: [oar|gear]\nU: [map|gear]"))
    assert (first.state, second.state) == ({"boat-gear": ["oar"]}, {"boat-gear": ["oar", "map"]})


def test_a_file_without_act_labels_has_only_requests(read):
    turns = read("U: [3|crew]\nS: When? {ask day}\nU: which? {ask kind}\nS: Any.").dialogues[0].turns
    assert [turn.acts for turn in turns] == [
        None,
        (Act("request", "boat-day"),),
        (Act("request", "boat-kind"),),
        (),
    ]


def test_a_file_with_act_labels_labels_every_turn(read):
    turns = user_turns(read("U: [3|crew]\nU: yes, [3|crew] {ask day; act affirm}\nU: hm"))
    assert [turn.acts for turn in turns] == [
        (Act("inform"),),
        (Act("affirm"), Act("request", "boat-day")),
        (),
    ]


def test_now_is_optional(read):
    assert read("U: hi").dialogues[0].now is None
    assert read("U: hi", "now 2027-03-10T09:00:00\n" + HEADER).dialogues[0].now == datetime(2027, 3, 10, 9)


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("U: a [raft|kind]", 'cannot hold "raft"'),
        ("U: [two|crew]", 'cannot hold "two"'),
        ("U: [x|sail]", "No slot boat-sail"),
        ("U: [x|kind", "mark is broken"),
        ("U: {any day}", "no text"),
        ("U: ok {accept kind}", "Nothing was offered"),
        ("U: no [oar|-gear]", "is empty"),
        ("U: x {intent sink}", "No intent boat-sink"),
        ("U: x {act wave}", 'No act "wave"'),
        ("U: x {drop day}", 'No operation "drop"'),
        ("S: x {any day}", "cannot change the state"),
        ("slot sail | colour", 'No slot type "colour"'),
        ("slot sail | categorical", "has no values"),
        ("slot crew | number", "declared twice"),
        ("domain boat", "declared twice"),
        ("domain a-b", "not a name"),
        ("now 2027-03-10", "must be the first"),
        ("User: hi", "A line starts with"),
    ],
)
def test_a_fault_names_its_file_and_line(read, line, message):
    with pytest.raises(InvalidInputError, match=rf"boats\.txt:10: .*{message}"):
        read(line)


words = st.text(st.characters(codec="utf-8", exclude_characters="[]{}|"), min_size=1)


@settings(derandomize=True)
@given(st.lists(st.tuples(words, words), min_size=1))
def test_spans_point_at_their_words(pairs):
    turn = parse_turn("".join(f"{plain}[{marked}|slot]" for plain, marked in pairs))
    assert turn.text == "".join(plain + marked for plain, marked in pairs)
    assert [turn.text[span.start : span.end] for span in turn.spans] == [marked for _, marked in pairs]


def test_the_example_in_the_format_guide_reads(read):
    guide = (Path(__file__).parents[2] / "data/written/FORMAT.md").read_text("utf-8")
    state = user_turns(read(guide.split("```")[1], header=""))[-1].state
    assert (state["gym-time"], state["gym-hire"], state["gym-day"]) == ("6 pm", ["mat"], "dontcare")
