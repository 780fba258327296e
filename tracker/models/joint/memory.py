"""The recurrent state and the candidate sets, as the context's `memory` carries them between turns.

The state lies under the dialogue's domain, and a score under its slot and value, so that the bot's `reset`
and `clear` take them away.
"""

from collections.abc import Collection, Mapping, Sequence
from math import isfinite

from ontology_store.errors import InvalidInputError
from ontology_store.schema import DONTCARE
from tracker.context import MEMORY_KEY_BREAK
from tracker.models.base import Turn
from tracker.models.joint.candidates import NULL, Scores, certain, likeliest
from tracker.slot_values import take_value

# Enough for the network, and too few for a batch's rounding errors to show.
DIGITS = 6


def remember(domain: str, state: Sequence[float], sets: Mapping[str, Scores]) -> dict[str, tuple[float, ...]]:
    memory = {domain + MEMORY_KEY_BREAK: tuple(round(number, DIGITS) for number in state)}
    for slot, scores in sets.items():
        memory |= {slot + MEMORY_KEY_BREAK + value: (round(p, DIGITS),) for value, p in scores.items()}
    return memory


def _is_score(key: str) -> bool:
    """A slot's id has a hyphen, and a domain's name has none."""
    return "-" in key


def _checked(numbers: tuple[float, ...], size: int) -> tuple[float, ...]:
    if len(numbers) != size or not all(isfinite(number) and abs(number) <= 1 for number in numbers):
        raise InvalidInputError(
            "The context is from another model. Go on with that one, or start a dialogue."
        )
    return numbers


def recall_state(turn: Turn, size: int) -> tuple[float, ...]:
    states = (numbers for key, numbers in turn.context.memory.items() if not _is_score(key))
    return _checked(next(states, (0.0,) * size), size)


def remembered_sets(turn: Turn) -> dict[str, dict[str, float]]:
    sets: dict[str, dict[str, float]] = {}
    for key, numbers in sorted(turn.context.memory.items()):
        if _is_score(key):
            slot, _, value = key.partition(MEMORY_KEY_BREAK)
            sets.setdefault(slot, {})[value] = _checked(numbers, 1)[0]
    return sets


def _still_taken(turn: Turn, slot: str, scores: Scores) -> Scores:
    """The candidates as the slot takes them now, since its list may have been edited."""
    kept = {NULL: 0.0}
    for text, p in scores.items():
        value: str | None = text
        if text not in (NULL, DONTCARE):
            value = take_value(turn.ontology.slots[slot], turn.ontology.values(slot), text, turn.now).value
        if value is not None:
            kept[value] = kept.get(value, 0) + p
    return kept


def recall_sets(turn: Turn, trained: Collection[str]) -> dict[str, Scores]:
    """D^(t-1). Where the state is not what the scores say, as after the bot's `set`, the state is right."""
    remembered, state = remembered_sets(turn), turn.context.state
    sets = {}
    for slot in sorted({*remembered, *state}):
        if slot in trained and slot in turn.ontology.slots:
            scores = _still_taken(turn, slot, remembered.get(slot, {}))
            held = [item.value for item in state.get(slot, ())] or [NULL]
            sets[slot] = scores if likeliest(scores) in held else certain(scores, held[-1])
    return sets
