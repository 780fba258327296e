from dataclasses import replace
from random import Random

import pytest
import torch
from hypothesis import given, settings
from hypothesis import strategies as st

from benchmarks.papers.understanding import understanding
from ontology_store.errors import InvalidInputError
from tracker import Tracker
from tracker.dialogue import Corpus, Dialogue, Message
from tracker.models.joint.beliefs import Analysis, beliefs
from tracker.models.joint.candidates import NULL, rows
from tracker.models.joint.features import hear
from tracker.models.joint.tags import slot_tags, tagged_values
from tracker.models.joint.vocabulary import Vocabulary
from tracker.parsing import parse_dialogue
from tracker.training.course import Portion
from tracker.training.joint.course import Course
from tracker.training.joint.labels import label_corpus
from tracker.training.joint.options import Options, Rates
from tracker.training.run import Job, train

SLOTS = ("cafe-drink", "cafe-size", "cafe-cups")
VOCABULARY = Vocabulary(words=(), slots=SLOTS, intents=(), user_acts=(), system_acts=("offer", "request"))


def labelled(cafe, text, state=None, acts=()):
    turns = [
        {"speaker": "system", "text": "", "acts": acts},
        {"speaker": "user", "text": text, "state": state},
    ]
    return label_corpus(Corpus(cafe.ontology, (parse_dialogue(turns, labels=True),)))[0][0]


def job(folder, start=None, **given):
    return Job(folder, start, settings={"architecture": "joint", "steps": 3, **given})


def course(corpus, **options):
    return Course([Portion(corpus)], job(None, model={"size": 8, **options}).settings_for(1, 1), None)


def test_tags_are_found_by_spelling_synonym_and_grammar(cafe):
    state = {"cafe-drink": "apple juice", "cafe-size": "large", "cafe-cups": "2"}
    item = labelled(cafe, "Two big Apple Juice, not tea", state)
    assert item.tags(VOCABULARY.slot_ids) == [5, 3, 1, 2, 0, 0, 0]


@settings(derandomize=True, deadline=None, max_examples=40)
@given(st.lists(st.tuples(st.sampled_from([None, 0, 1]), st.integers(1, 3)), max_size=6))
def test_tags_give_back_the_words_that_they_mark(cafe, runs):
    texts = [" ".join(f"w{n}x{k}" for k in range(count)) for n, (_, count) in enumerate(runs)]
    tags = [tag for slot, count in runs for tag in ([0] * count if slot is None else slot_tags(slot, count))]
    found = tagged_values(labelled(cafe, " ".join(texts)).turn, tags, SLOTS)
    expected = [(SLOTS[slot], text) for (slot, _), text in zip(runs, texts, strict=True) if slot is not None]
    assert [(item.slot, item.said) for item in found] == expected


def test_a_full_set_drops_its_least_likely_candidate_and_has_the_papers_features(cafe):
    acts = [
        {"act": "offer", "slot": "cafe-drink", "value": "Cocoa"},
        {"act": "request", "slot": "cafe-drink"},
    ]
    turn = labelled(cafe, "milk and not tea", acts=acts).turn
    before = {"cafe-drink": {NULL: 0.1, "dontcare": 0.05, "coffee": 0.25, "tea": 0.6}}
    (row,) = rows(0, hear(turn, VOCABULARY), tagged_values(turn, [1, 0, 0, 0], SLOTS), before, 3)
    assert row.values == (NULL, "dontcare", "milk", "cocoa", "tea")
    assert row.features == (0, 1, 0.05, 0.1)
    assert row.candidates == [(0, 0, 0, 1), (1, 0, 0, 0), (0, 0, 0.6, 1)]


def test_words_that_a_slot_cannot_take_are_rejected_if_it_stays(cafe):
    turn = labelled(cafe, "huge").turn
    sets = {"cafe-size": {NULL: 0.9, "dontcare": 0.1}}
    found = beliefs(turn, Analysis(None, {}, [3], tagged_values(turn, [3], SLOTS), sets, []))
    first = found.options["cafe-size"][0]
    assert (first.op, first.said, first.meaning.reason) == ("reject", "huge", "unlisted")


def test_sampling_starts_late_and_dropout_rises_throughout():
    options = Options(sampling="tags", least_keep=0.5)
    assert options.rates(0) == Rates(1, 1, 0)
    assert options.rates(0.25) == Rates(1, 1, 0.1)
    assert options.rates(0.65).keep_tags == pytest.approx(0.75)
    assert options.rates(1) == Rates(0.5, 1, 0.4)


def test_each_kind_of_sampling_changes_the_loss_only_once_it_has_started(cafe):
    def loss(sampling, step):
        torch.manual_seed(0)
        return course(few, sampling=sampling).attempt(step, Random(0)).loss.item()

    few = replace(cafe, dialogues=cafe.dialogues[:10])
    kinds = ("none", "tags", "state", "both")
    assert [len({loss(kind, step) for kind in kinds}) for step in (0, 2)] == [1, 4]


@pytest.mark.parametrize("separate", [False, True])
def test_every_weight_learns(cafe, separate):
    found = course(replace(cafe, dialogues=cafe.dialogues[:10]), separate=separate)
    found.attempt(0, Random(0)).loss.backward()
    assert len(found.network.encoders) == 1 + separate
    assert all(w.grad is not None and w.grad.isfinite().all() for w in found.network.parameters())


def test_states_alone_are_enough_and_some_turns_may_lack_them(cafe, menu, tmp_path):
    turns = (Message("user", "hello"), Message("user", "tea", state={"cafe-drink": "tea"}))
    corpus = Corpus(cafe.ontology, (Dialogue(turns), Dialogue(turns), Dialogue(())))
    train([Portion(corpus)], job(tmp_path, steps=60, rate=0.02, model={"size": 16, "separate": True}))
    (result,) = Tracker(menu, tmp_path).track([Dialogue(turns)])
    assert result.turns[-1].state == {"cafe-drink": "tea"}


def test_training_goes_on_from_a_model_but_not_to_new_slots(cafe, trained, menu, tmp_path):
    train([Portion(replace(cafe, dialogues=cafe.dialogues[:10]))], job(tmp_path / "more", trained))
    assert Tracker(menu, tmp_path / "more").update(user="i want tea please").state == {"cafe-drink": "tea"}
    cups = Corpus(cafe.ontology, (Dialogue((Message("user", "two", state={"cafe-cups": "2"}),)),))
    with pytest.raises(InvalidInputError, match="no weights for cafe-cups"):
        train([Portion(cups)], job(tmp_path / "other", trained))


def test_a_bad_option_is_named(cafe):
    with pytest.raises(InvalidInputError, match=r"model\.sampling"):
        course(cafe, sampling="all")


def test_understanding_is_measured_against_the_labels(cafe, trained):
    def said(text, act, drink):
        return {"speaker": "user", "text": text, "acts": [act], "state": {"cafe-drink": drink}}

    # The second turn's label is of a value that nobody said, and the third's act is wrong.
    turns = [said("i want tea please", "inform", "tea"), said("i want milk please", "inform", "cocoa")]
    other = [{**said("i want milk please", "bye", "milk"), "intent": "cafe-order"}]
    corpus = Corpus(cafe.ontology, tuple(parse_dialogue(d, labels=True) for d in (turns, other)))
    found = understanding(trained, corpus, replace(cafe, dialogues=cafe.dialogues[:20]))[None]
    assert found.intent_accuracy == 1
    assert found.act_f1 == found.frame_accuracy == found.candidate_recall == pytest.approx(2 / 3)
