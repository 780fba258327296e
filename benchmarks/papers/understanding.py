"""The joint model's understanding of single turns, as section 5.1 of its paper measures it."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from ontology_store.schema import DONTCARE
from ontology_store.text import identity_key
from tracker.dialogue import Corpus
from tracker.models.base import Beliefs, Turn
from tracker.models.joint.beliefs import Analysis, beliefs
from tracker.models.joint.model import JointModel
from tracker.tracker import Tracker
from tracker.training.joint.labels import Labelled, in_memory, label_corpus

_THRESHOLDS = [n / 20 for n in range(1, 20)]


@dataclass(frozen=True, slots=True)
class Understanding:
    """From 0 to 1, or None where the corpus has no such labels."""

    intent_accuracy: float | None
    act_f1: float | None
    """Over all turns and acts together."""
    act_threshold: float
    """The paper's t_u."""
    frame_accuracy: float | None
    """The share of turns in which every word has the right tag."""
    candidate_recall: float | None
    """The share of the states' values, `dontcare` aside, that are among their slot's candidates."""


@dataclass(frozen=True, slots=True)
class Outcome:
    topic: str | None
    labels: Labelled
    found: Analysis


class _Recorder:
    def __init__(self, model: JointModel) -> None:
        self._model = model
        self.analyses: list[Analysis] = []

    def step(self, turns: Sequence[Turn]) -> list[Beliefs]:
        found = self._model.analyse(turns)
        self.analyses += found
        return list(map(beliefs, turns, found))


def outcomes(model: JointModel, corpus: Corpus) -> list[Outcome]:
    """The model runs on its own predictions."""
    recorder, labelled = _Recorder(model), label_corpus(corpus)
    Tracker(in_memory(corpus.ontology), recorder).track(corpus.dialogues)
    # A tracker takes the first turn of every dialogue, then the second, and so on.
    order = sorted((depth, n) for n, turns in enumerate(labelled) for depth in range(len(turns)))
    return [
        Outcome(corpus.dialogues[n].topic, labelled[n][depth], found)
        for (depth, n), found in zip(order, recorder.analyses, strict=True)
    ]


def _share(hits: Sequence[bool]) -> float | None:
    return sum(hits) / len(hits) if hits else None


def _act_f1(turns: Sequence[Outcome], threshold: float) -> float | None:
    right = total = 0
    for turn in turns:
        if turn.labels.acts is not None:
            found = {act for act, p in turn.found.acts.items() if p > threshold}
            right, total = right + len(found & turn.labels.acts), total + len(found) + len(turn.labels.acts)
    return 2 * right / total if total else None


def _scored(model: JointModel, turns: Sequence[Outcome], threshold: float) -> Understanding:
    slot_ids = model.vocabulary.slot_ids
    intents = [
        bool(t.found.intent and t.found.intent[0] == t.labels.intent) for t in turns if t.labels.intent
    ]
    frames = [t.found.tags == t.labels.tags(slot_ids) for t in turns if t.labels.marks is not None]
    recalled = [
        identity_key(value) in map(identity_key, turn.found.sets.get(slot, ()))
        for turn in turns
        for slot, value in (turn.labels.state or {}).items()
        if value != DONTCARE
    ]
    return Understanding(
        _share(intents), _act_f1(turns, threshold), threshold, _share(frames), _share(recalled)
    )


def understanding(folder: Path, corpus: Corpus, dev: Corpus) -> dict[str | None, Understanding]:
    """The figures for the whole corpus, under None, and for each topic. `dev` chooses the acts' threshold."""
    model = JointModel(folder)
    turns = outcomes(model, corpus)
    tuning = turns if dev is corpus else outcomes(model, dev)
    threshold = max(_THRESHOLDS, key=lambda threshold: _act_f1(tuning, threshold) or 0)
    return {
        topic: _scored(model, [turn for turn in turns if topic in (None, turn.topic)], threshold)
        for topic in dict.fromkeys([None, *(dialogue.topic for dialogue in corpus.dialogues)])
    }
