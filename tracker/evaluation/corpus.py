"""Score a model on a corpus, against the corpus's own ontology in memory."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import datetime
from pathlib import Path
from random import Random

from ontology_store import OntologyStore
from ontology_store.changes import Progress, no_progress
from ontology_store.encoder import Encoder
from tracker.corpora.formats import read_corpus, reading
from tracker.corpora.sgd.frames import Frames, read_frames
from tracker.dialogue import Corpus, Dialogue, with_system, words_alone
from tracker.evaluation.labels import read_labels
from tracker.evaluation.report import Report
from tracker.evaluation.scoring import score, track_all
from tracker.evaluation.sgd import score_frames, with_services, without_gathered_values
from tracker.models.description import read_description
from tracker.models.loading import encoder_of
from tracker.tracker import Tracker

# The day of SGD's dialogues. It serves any that have none, or a figure would depend on the day of the run.
_NOW = datetime(2019, 3, 1, 9)


def evaluate_corpus(
    format: str,
    folder: Path,
    split: str = "dev",
    model: str | Path | None = None,
    *,
    system_acts: bool | None = None,
    encoder: Encoder | None = None,
    limit: int | None = None,
    topic: str | None = None,
    progress: Progress = no_progress,
) -> Report:
    """`model` is a trained model's folder, by default the shipped one.

    `limit` scores a seeded sample, and `topic` only the dialogues that start in that domain.
    By default the system's acts are withheld, unless the model needs them.
    The store uses `encoder`, by default the BERT_sv that the model was trained with.
    """
    corpus, frames = _read(format, folder, split)
    wanted = [dialogue for dialogue in corpus.dialogues if topic in (None, dialogue.topic)]
    dialogues = [replace(dialogue, now=dialogue.now or _NOW) for dialogue in sample(wanted, limit)]
    if not (needs_system_acts(model) if system_acts is None else system_acts):
        dialogues = [with_system(dialogue, words_alone) for dialogue in dialogues]
    with OntologyStore(":memory:", encoder=encoder or encoder_of(model)) as store:
        store.import_ontology(corpus.ontology, progress=progress)
        labelled = read_labels(store.snapshot(), dialogues)
        results = track_all(Tracker(store, model), labelled, progress)
        return score_frames(labelled, results, frames) if frames else score(labelled, results)


def needs_system_acts(model: str | Path | None) -> bool:
    """The joint model reads nothing else of the system. To any other, a corpus's acts would be hints."""
    return model is not None and read_description(Path(model)).architecture == "joint"


def sample(dialogues: Sequence[Dialogue], limit: int | None) -> Sequence[Dialogue]:
    """A smaller sample is part of a larger one."""
    return dialogues if limit is None else Random(0).sample(dialogues, len(dialogues))[:limit]


def _read(format: str, folder: Path, split: str) -> tuple[Corpus, Frames | None]:
    corpus = read_corpus(format, folder, split)
    if format != "sgd":
        return corpus, None
    with reading(format, folder):
        frames = read_frames(folder, split)
    dialogues = tuple(with_services(dialogue, frames) for dialogue in corpus.dialogues)
    return Corpus(without_gathered_values(corpus.ontology), dialogues), frames
