"""Finding what users said that the ontology lacks."""

from tracker.suggesting.grouping import Suggestion
from tracker.suggesting.suggest import Suggestions, suggest_values

__all__ = ["Suggestion", "Suggestions", "suggest_values"]
