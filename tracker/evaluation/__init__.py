"""Scoring a tracker against labelled dialogues."""

from tracker.evaluation.corpus import evaluate_corpus
from tracker.evaluation.labels import read_labels
from tracker.evaluation.report import FrameScore, Mistake, Report, Tally, WrongDialogue
from tracker.evaluation.scoring import evaluate, score

__all__ = [
    "FrameScore",
    "Mistake",
    "Report",
    "Tally",
    "WrongDialogue",
    "evaluate",
    "evaluate_corpus",
    "read_labels",
    "score",
]
