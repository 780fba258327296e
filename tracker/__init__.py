"""Dialogue state tracking against an ontology that may change at any time."""

from ontology_store.errors import DstError
from tracker.models.loading import encoder_of, load_model
from tracker.results import Change, DialogueResult, TurnResult
from tracker.tracker import Tracker

__all__ = ["Change", "DialogueResult", "DstError", "Tracker", "TurnResult", "encoder_of", "load_model"]
