import json

from hypothesis import given, settings
from hypothesis import strategies as st

from tracker.corpora import read_corpus
from tracker.corpora.single_turns import in_split
from tracker.dialogue import Act, Mention


def call(text, *spans, asked=()):
    labels = [
        {
            "slot": slot,
            "valueSpan": {"startIndex": text.index(words), "endIndex": text.index(words) + len(words)},
        }
        for slot, words in spans
    ]
    return {"userInput": {"text": text}, "context": {"requestedSlots": asked}, "labels": labels}


def test_restaurant8k(tmp_path):
    calls = [
        call("Four people at 6 p.m.", ("people", "Four people"), ("time", "6 p.m."), asked=["people"]),
        call("2 adults and 1 child", ("people", "2 adults and 1 child")),
        call("at 6 or 7", ("time", "6"), ("time", "7")),
        call("Come Friday.", ("date", "Friday.")),
    ]
    (tmp_path / "test.json").write_text(json.dumps(calls))
    first, second = read_corpus("restaurant8k", tmp_path, "test").dialogues
    question, answer = first.turns
    assert (question.text, question.acts) == (
        "How many people is it for?",
        (Act("request", "table_booking-people"),),
    )
    assert answer.state == {"table_booking-people": "4", "table_booking-time": "6 p.m."}
    assert answer.mentions[0] == Mention("table_booking-people", "4", 0, 4, "stored")
    assert [turn.state for turn in second.turns] == [{"table_booking-date": "Friday"}]


def test_snips(tmp_path):
    pieces = [
        {"text": "\ud83c\udfb5 give "},
        {"text": "Mud ", "entity": "object_name"},
        {"text": "five", "entity": "rating_value"},
        {"text": " now", "entity": "timeRange"},
    ]
    (tmp_path / "Rate").mkdir()
    content = json.dumps({"Rate": [{"data": pieces}]}, ensure_ascii=False).encode("utf-8", "surrogatepass")
    (tmp_path / "Rate/train_Rate_full.json").write_bytes(content)
    corpus = read_corpus("snips", tmp_path)
    [turn] = corpus.dialogues[0].turns
    assert turn.text == "🎵 give Mud five now"
    assert turn.state == {"Rate-object_name": "Mud", "Rate-rating_value": "5"}
    assert [turn.text[m.start : m.end] for m in turn.mentions] == ["Mud", "five"]
    assert [(s.type, len(s.values)) for s in corpus.ontology.slots.values()] == [("entity", 1), ("number", 0)]


@settings(derandomize=True)
@given(st.integers(0, 200))
def test_train_and_dev_share_out_the_entries(count):
    entries = list(range(count))
    assert sorted(in_split(entries, "train") + in_split(entries, "dev")) == entries
    assert len(in_split(entries, "dev")) == count // 10
