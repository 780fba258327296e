"""The grammar that turns words into a number, date, time or formatted text."""

from tracker.values.finding import find_typed
from tracker.values.resolution import Resolution
from tracker.values.resolving import resolve_typed, written_value

__all__ = ["Resolution", "find_typed", "resolve_typed", "written_value"]
