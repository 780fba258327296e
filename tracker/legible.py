"""A turn as the model is given it. What is not speech becomes spaces, so that offsets stay true."""

import re
from dataclasses import replace

from ontology_store.names import CONTROL
from ontology_store.validation import MAX_VALUE
from tracker.models.base import Turn

# A colour or a cursor's move, and a link or a window's title. The first holds figures: ESC [ 31 m.
_ESCAPE = re.compile(r"\x1b\[[0-?]*[ -/]*[@-~]|\x1b\][^\x07\x1b\n]*(?:\x07|\x1b\\)")
_WORDLESS = re.compile(r"(?:[\W\d_]|\w(?![^\W\d_]))+")
_SIGN = re.compile(r"\S")
# Enough that what is left of a run is still too long for a value.
_KEPT_AT_EACH_END = 3 * MAX_VALUE


def _blank(match: re.Match[str]) -> str:
    return match[0] if match[0] in "\t\n\r" else " " * len(match[0])


def _ends(match: re.Match[str]) -> str:
    """Figures and signs are a token each, so a pasted mass of them costs many times what prose does."""
    run = match[0]
    places = [sign.start() for sign in _SIGN.finditer(run)]
    if len(places) <= 2 * _KEPT_AT_EACH_END:
        return run
    start, end = places[_KEPT_AT_EACH_END], places[-_KEPT_AT_EACH_END]
    return run[:start] + " " * (end - start) + run[end:]


def _legible(text: str) -> str:
    text = CONTROL.sub(_blank, _ESCAPE.sub(_blank, text))
    return _WORDLESS.sub(_ends, text) if len(text) > 2 * _KEPT_AT_EACH_END else text


def legible(turn: Turn) -> Turn:
    return replace(turn, system=_legible(turn.system), user=_legible(turn.user))
