"""Train on a user's labelled dialogues, and measure what that gains."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from random import Random

from ontology_store.errors import InvalidInputError
from ontology_store.memory import MemorySnapshot
from tracker.dialogue import Corpus, Dialogue
from tracker.evaluation import Report, evaluate, read_labels
from tracker.models.description import SHIPPED
from tracker.models.loading import encoder_of
from tracker.tracker import Tracker
from tracker.training.course import Portion
from tracker.training.run import Job, train
from tracker.training.vectors import VectorCache

_FEWEST_DIALOGUES = 5
_HELD_OUT = 0.2


@dataclass(frozen=True, slots=True)
class Gain:
    """Scores on the dialogues that were held out of training."""

    before: Report
    """Of the model that training started from, or else of the shipped one."""
    after: Report


def _split(dialogues: Sequence[Dialogue]) -> tuple[list[Dialogue], list[Dialogue]]:
    labelled = [d for d in dialogues if any(message.state is not None for message in d.turns)]
    if len(labelled) < _FEWEST_DIALOGUES:
        raise InvalidInputError(
            f"Training needs at least {_FEWEST_DIALOGUES} dialogues with a `state` on their user turns, and "
            f"there are {len(labelled)}. About 100 make a clear difference."
        )
    Random(0).shuffle(labelled)
    cut = round(_HELD_OUT * len(labelled))
    return labelled[cut:], labelled[:cut]


def _in_memory(corpus: Corpus, model: Path) -> MemorySnapshot:
    return MemorySnapshot(corpus.ontology, VectorCache(encoder_of(model)))


def scored(corpus: Corpus, model: Path) -> Report:
    """With no store, because torch and FAISS cannot share a process on every platform."""
    snapshot = _in_memory(corpus, model)
    return evaluate(Tracker(snapshot, model), snapshot, corpus.dialogues)


def from_shipped(job: Job) -> Job:
    """The default model goes on from the shipped one, unless the job names another."""
    return replace(job, start=job.start or SHIPPED) if job.architecture == "hybrid" else job


def fine_tune(corpus: Corpus, job: Job) -> Gain:
    """States are the only labels needed."""
    job = from_shipped(job)
    read_labels(_in_memory(corpus, SHIPPED), corpus.dialogues)
    training, held_out = (replace(corpus, dialogues=tuple(part)) for part in _split(corpus.dialogues))
    job.check()
    before = scored(held_out, job.start or SHIPPED)
    train([Portion(training)], job)
    return Gain(before, scored(held_out, job.out))
