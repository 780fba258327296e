from random import Random

import pytest

from ontology_store.errors import UnknownNameError
from ontology_store.memory import MemorySnapshot
from ontology_store.schema import Domain, Ontology, Slot, Value
from ontology_store.text import loose_key
from tracker.context import changed_slots
from tracker.parsing import parse_dialogue
from tracker.training.hybrid.examples import examples
from tracker.training.hybrid.misremembering import misremembered
from tracker.training.hybrid.rewording import as_transcript, invent_names, swap_values, words_of
from tracker.training.hybrid.sampling import Batches
from tracker.training.vectors import VectorCache

SLOTS = (
    Slot("shop", "fruit", "categorical", values=(Value("apple", ("pippin",)), Value("pear"))),
    Slot("shop", "count", "number"),
    Slot("shop", "name", "text"),
)


def test_an_unknown_slot_in_a_state_is_named(stage):
    ontology = MemorySnapshot(Ontology((Domain("shop", slots=SLOTS),)), VectorCache(stage.encoder))
    turns = [{"speaker": "user", "text": "a pear", "state": {"shop-friut": "pear"}}]
    with pytest.raises(UnknownNameError, match="shop-fruit"):
        list(examples(stage, ontology, parse_dialogue(turns, labels=True)))


def test_spans_are_worked_out_from_states(stage):
    ontology = MemorySnapshot(Ontology((Domain("shop", slots=SLOTS),)), VectorCache(stage.encoder))
    first = {"shop-fruit": "pippin", "shop-count": "3"}
    turns = [
        {"speaker": "user", "text": "three pippins by 5", "state": first},
        {"speaker": "system", "text": "Or pears? And your name?"},
        {"speaker": "user", "text": "It's Ana Lima.", "state": {**first, "shop-name": "ana lima"}},
    ]
    found = list(examples(stage, ontology, parse_dialogue(turns, labels=True)))
    assert [[(x.slot, words_of(example, x.span), x.role) for x in example.labels] for example in found] == [
        [("shop-fruit", "pippins", "stored"), ("shop-count", "three", "stored")],
        [("shop-fruit", "pears", "offered"), ("shop-name", "Ana Lima", "stored")],
    ]
    assert found[1].changed == ["shop-name"]
    assert found[1].turn.context.state["shop-fruit"][0].value == "apple"


def test_a_transcript_keeps_each_label_on_its_words(source):
    for example in source.examples:
        spoken = as_transcript(as_transcript(example, 0), 1)
        assert [words_of(spoken, x.span) for x in spoken.labels] == [
            words_of(example, x.span).lower() for x in example.labels
        ]


def test_a_swapped_value_changes_in_the_words_and_the_state_alike(source):
    random, swaps = Random(0), 0
    for example in source.examples:
        swapped = swap_values(example, random)
        assert swapped.changed == example.changed
        for old, new in zip(example.labels, swapped.labels, strict=True):
            if old.value != new.value:
                swaps += 1
                assert loose_key(words_of(swapped, new.span)) == loose_key(new.value.said)
                assert (old.value.value in [h.value for h in example.after.get(old.slot, ())]) == (
                    new.value.value in [h.value for h in swapped.after.get(new.slot, ())]
                )
    assert swaps > 10


def test_the_stream_of_batches_can_be_joined_at_any_step(source):
    def texts(first, count):
        batches = Batches([source], 3, 7)
        return [[example.turn.user for example in batches[step]] for step in range(first, first + count)]

    assert texts(0, 30)[22:] == texts(22, 8)


def test_what_the_bot_writes_is_not_taught_as_the_users_change(stage):
    ontology = MemorySnapshot(Ontology((Domain("shop", slots=SLOTS),)), VectorCache(stage.encoder))
    turns = [
        {"speaker": "user", "text": "a quince", "state": {"shop-fruit": "quince"}},
        {"speaker": "system", "text": "Done.", "reset": ["shop"], "set": {"shop-count": 2}},
        {"speaker": "user", "text": "thanks", "state": {"shop-count": "2"}},
    ]
    dialogue = parse_dialogue({"turns": turns, "values": {"shop-fruit": ["Quince"]}}, labels=True)
    first, second = examples(stage, ontology, dialogue)
    assert first.after["shop-fruit"][0].value == "Quince"
    assert second.changed == []


def test_a_lost_value_is_taught_back_only_where_it_is_said_again(source):
    random, mended, left = Random(0), 0, 0
    for example in source.examples:
        lost = misremembered(example, random)
        for slot in changed_slots(example.turn.context.state, lost.turn.context.state):
            is_said = any(label.slot == slot for label in example.labels)
            assert lost.after.get(slot) == (example.after if is_said else lost.turn.context.state).get(slot)
            assert set(lost.changed) == {*example.changed, *[slot] * is_said}
            mended, left = mended + is_said, left + (not is_said)
    assert min(mended, left) > 3


def test_an_invented_name_changes_in_the_words_and_the_state_alike(stage):
    ontology = MemorySnapshot(Ontology((Domain("shop", slots=SLOTS),)), VectorCache(stage.encoder))
    state = {"shop-name": "Ana", "shop-count": "3"}
    dialogue = parse_dialogue([{"speaker": "user", "text": "Ana wants 3", "state": state}], labels=True)
    (example,) = examples(stage, ontology, dialogue)
    found = [invent_names(example, ["shop-name"], ["red"], Random(seed)) for seed in range(20)]
    assert {item.turn.user for item in found} >= {"Ana wants 3", "red wants 3", "red red wants 3"}
    for item in found:
        assert item.turn.user == f"{item.after['shop-name'][0].value} wants 3"
        assert {words_of(item, label.span) for label in item.labels} == {item.turn.user[:-8], "3"}
