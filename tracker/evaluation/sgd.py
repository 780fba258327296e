"""The Schema-Guided Dialogue corpus's own rule: a frame at a time, with its service given."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import replace
from math import prod
from statistics import fmean

from rapidfuzz.fuzz import token_sort_ratio
from rapidfuzz.utils import default_process

from ontology_store.schema import DONTCARE, Ontology, Slot
from tracker.context import Held, HeldState
from tracker.context_data import load_context
from tracker.corpora.labels import with_slots
from tracker.corpora.sgd.frames import Frame, Frames
from tracker.dialogue import Dialogue, domain_of
from tracker.evaluation.labels import Labelled
from tracker.evaluation.report import FrameScore, Report
from tracker.evaluation.scoring import score
from tracker.results import DialogueResult


def without_gathered_values(ontology: Ontology) -> Ontology:
    """The reader lists an entity slot's values from the labels, which would give the answers away."""

    def emptied(slot: Slot) -> Slot:
        return replace(slot, values=()) if slot.type == "entity" else slot

    return with_slots(ontology, emptied)


def with_services(dialogue: Dialogue, frames: Frames) -> Dialogue:
    """Each user turn is given the services of its own frames, and none that comes later."""
    services = (tuple(frame.service for frame in turn) for turn in frames.by_dialogue[dialogue.id])
    turns = tuple(replace(m, domains=next(services)) if m.speaker == "user" else m for m in dialogue.turns)
    return replace(dialogue, turns=turns, domains=None)


def score_frames(labelled: Sequence[Labelled], results: Iterable[DialogueResult], frames: Frames) -> Report:
    """As `score`, but joint goal accuracy is the mean over frames."""
    scores: dict[str, list[float]] = {"all": [], "seen": [], "unseen": []}

    def noted() -> Iterator[DialogueResult]:
        for result in results:
            for turn, gold in zip(result.turns, frames.by_dialogue[result.id], strict=True):
                state = load_context(turn.context).state
                for frame in gold:
                    found = score_frame(frame, state, frames.categorical)
                    scores["all"].append(found)
                    scores["seen" if frame.service in frames.seen else "unseen"].append(found)
            yield result

    report = score(labelled, noted())
    groups = {name: FrameScore(len(found), fmean(found) if found else None) for name, found in scores.items()}
    return replace(report, joint_goal_accuracy=fmean(scores["all"]), by_services=groups)


def score_frame(frame: Frame, state: HeldState, categorical: Collection[str]) -> float:
    """The product of the slots' scores. Other services' slots play no part."""
    held = {slot: values[0] for slot, values in state.items() if domain_of(slot) == frame.service}
    if held.keys() != frame.variants.keys():
        return 0.0
    return prod(_score_slot(held[slot], frame.variants[slot], slot in categorical) for slot in held)


def _score_slot(held: Held, variants: Sequence[str], is_categorical: bool) -> float:
    if is_categorical:
        return float(held.value.lower() == variants[0].lower())
    words = DONTCARE if held.value == DONTCARE else held.said or held.value
    # The published scorer's ratio is a whole per cent.
    return max(round(token_sort_ratio(words, gold, processor=default_process)) for gold in variants) / 100
