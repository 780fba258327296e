"""Scoring a tracker against labelled dialogues."""

from tracker.evaluation.labels import read_labels
from tracker.evaluation.report import Mistake, Report, Tally, WrongDialogue
from tracker.evaluation.scoring import evaluate, score

__all__ = ["Mistake", "Report", "Tally", "WrongDialogue", "evaluate", "read_labels", "score"]
