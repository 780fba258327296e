"""States as sets of values, in which order and case count for nothing."""

from collections.abc import Iterator, Sequence

from ontology_store.schema import DONTCARE
from ontology_store.text import identity_key
from tracker.dialogue import State, as_list
from tracker.results import Change

OPERATIONS = ("set", "dontcare", "add", "remove", "clear")

_BINS = 10


def _keys(value: str | list[str] | None) -> frozenset[str]:
    return frozenset(map(identity_key, as_list(() if value is None else value)))


def differing(first: State, second: State) -> list[str]:
    return [slot for slot in {**first, **second} if _keys(first.get(slot)) != _keys(second.get(slot))]


def pairs(state: State) -> set[tuple[str, str]]:
    """Each value of a list makes a pair of its own with the slot."""
    return {(slot, key) for slot, value in state.items() for key in _keys(value)}


def operations(before: State, after: State) -> Iterator[tuple[str, str, str | None]]:
    """Each step from one state to the next: its operation, slot and value."""
    for slot in differing(before, after):
        old, new = before.get(slot), after.get(slot)
        if isinstance(new, str):
            yield "dontcare" if new == DONTCARE else "set", slot, identity_key(new)
        elif new is None and isinstance(old, str):
            yield "clear", slot, None
        else:
            yield from (("add", slot, key) for key in _keys(new) - _keys(old))
            yield from (("remove", slot, key) for key in _keys(old) - _keys(new) - {DONTCARE})


def bears_out(state: State, change: Change) -> bool:
    held = _keys(state.get(change.slot))
    if change.op in ("set", "add"):
        return _keys(change.value) <= held
    if change.op == "remove":
        return not _keys(change.value) & held
    # A list is also cleared to make way for new values.
    return not held or (isinstance(state[change.slot], list) and not _keys(change.previous) & held)


def calibration_error(outcomes: Sequence[tuple[float, bool]]) -> float:
    """The gap between confidence and accuracy in ten equal-width bins, each weighted by its share."""
    gaps = [0.0] * _BINS
    for confidence, right in outcomes:
        gaps[min(int(confidence * _BINS), _BINS - 1)] += confidence - right
    return sum(map(abs, gaps)) / max(len(outcomes), 1)
