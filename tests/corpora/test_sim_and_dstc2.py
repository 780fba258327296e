import gzip
import json

import pytest

from ontology_store.errors import InvalidInputError
from tracker.corpora import read_corpus
from tracker.dialogue import Act


def marks(message):
    return [(m.slot, m.value, message.text[m.start : m.end], m.role) for m in message.mentions]


def utterance(text, *spans):
    slots = [{"slot": slot, "start": start, "exclusive_end": end} for slot, start, end in spans]
    return {"text": text, "tokens": text.split(), "slots": slots}


def sim_dialogue(name, time):
    state = [{"slot": "time", "value": time}]
    first = {
        "user_utterance": utterance(f"book for {time}", ("time", 2, 4)),
        "user_acts": [{"type": "GREETING"}],
        "dialogue_state": state,
    }
    second = {
        "system_utterance": utterance("how about 9 pm ?", ("time", 2, 4)),
        "system_acts": [
            {"type": "SELECT", "slot": "time", "value": "9 pm"},
            {"type": "REQUEST", "slot": "date"},
        ],
        "user_utterance": utterance("not 9 pm", ("time", 1, 3)),
        "user_acts": [{"type": "NEGATE", "slot": "time"}],
        "dialogue_state": state,
    }
    return {"dialogue_id": f"{name}_1", "turns": [first, second]}


@pytest.fixture
def sim(tmp_path):
    for part, name in (("sim-R", "restaurant"), ("sim-M", "movies")):
        (tmp_path / part).mkdir()
        for split, time in (("train", "6 pm"), ("dev", "7.15 pm")):
            (tmp_path / part / f"{split}.json").write_text(json.dumps([sim_dialogue(name, time)]))
    return tmp_path


def test_sim_has_a_domain_for_each_folder_and_lists_only_training_values(sim):
    both, one = read_corpus("sim", sim, "dev"), read_corpus("sim", sim / "sim-M", "dev")
    assert [dialogue.topic for dialogue in both.dialogues] == ["restaurant", "movie"]
    assert (one.ontology.domains, one.dialogues) == (both.ontology.domains[1:], both.dialogues[1:])
    assert [value.value for value in one.ontology.slots["movie-time"].values] == ["6 pm"]


def test_sim_labels(sim):
    first, system, second = read_corpus("sim", sim / "sim-R", "dev").dialogues[0].turns
    time = "restaurant-time"
    assert (first.intent, first.acts) == ("restaurant-reserve_restaurant", (Act("greet"),))
    assert marks(first) == [(time, "7.15 pm", "7.15 pm", "stored")]
    assert system.acts == (Act("select", options=({time: "9 pm"},)), Act("request", "restaurant-date"))
    assert marks(system) == [(time, "9 pm", "9 pm", "offered")]
    assert marks(second) == [(time, "9 pm", "9 pm", "refused")]
    assert (second.state, second.intent) == ({time: "7.15 pm"}, None)


@pytest.fixture
def dstc2(tmp_path):
    listed = {"area": ["north"], "food": ["north african", "thai"], "pricerange": ["moderate"], "name": []}
    (tmp_path / "ontology_dstc2.json").write_text(json.dumps({"informable": listed}))
    acts = [
        {"act": "expl-conf", "slots": [["food", "thai"]]},
        {"act": "request", "slots": [["slot", "area"]]},
        {"act": "inform", "slots": [["phone", "1"]]},
    ]
    heard = {
        "asr-hyps": [{"asr-hyp": "moderately priced north african in any area"}, {"asr-hyp": "thai"}],
        "slu-hyps": [
            {"slu-hyp": [{"act": "hello", "slots": []}]},
            {"slu-hyp": [{"act": "bye", "slots": []}]},
        ],
    }
    turn = {"output": {"transcript": "Thai, in the north?", "dialog-acts": acts}, "input": {"live": heard}}
    goal = {"pricerange": "moderate", "food": "thai", "area": "dontcare"}
    label = {"goal-labels": goal, "requested-slots": ["addr"]}
    call = {"log": {"session-id": "a", "turns": [turn]}, "label": {"turns": [label]}}
    (tmp_path / "train.jsonl.gz").write_bytes(gzip.compress(json.dumps(call).encode()))
    return tmp_path


def test_dstc2_reads_the_top_hypotheses_through_its_dictionary(dstc2):
    system, user = read_corpus("dstc2", dstc2).dialogues[0].turns
    area, food, price = "restaurant-area", "restaurant-food", "restaurant-price_range"
    assert system.acts == (
        Act("confirm", options=({food: "thai"},)),
        Act("request", area),
        Act("inform_phone"),
    )
    assert marks(system) == [(food, "thai", "Thai", "offered")]
    assert marks(user) == [
        (price, "moderate", "moderately priced", "stored"),
        (food, "north african", "north african", "ignored"),
        (area, "dontcare", "any area", "stored"),
    ]
    assert user.acts == (Act("greet"), Act("request_addr"))
    assert user.state == {price: "moderate", food: "thai", area: "dontcare"}


def test_a_truncated_dstc2_file_says_what_was_expected(dstc2):
    path = dstc2 / "train.jsonl.gz"
    path.write_bytes(path.read_bytes()[:-20])
    with pytest.raises(InvalidInputError, match="Expected"):
        read_corpus("dstc2", dstc2)
