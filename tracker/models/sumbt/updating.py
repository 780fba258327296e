"""From SUMBT's belief about a slot's whole value to a change of the state.

The network takes no state as input, so it cannot know that a bot has written or cleared a slot. Its memory
therefore notes what it left there. Where something else is found, the slot's recurrence starts again, and
"none" leaves what is there.
"""

from collections.abc import Iterable, Sequence
from typing import NamedTuple
from zlib import crc32

from ontology_store.schema import DONTCARE, Slot
from tracker.context import Context
from tracker.models.base import LIKELY, WORTH_SHOWING, Option, Turn
from tracker.models.sumbt.labels import NONE
from tracker.models.sumbt.options import Label
from tracker.slot_values import take_value
from tracker.values.resolution import Resolution

# Far beyond any hidden state. The infinities of a damaged context would spread to every result.
_LARGEST = 1e6


class Recalled(NamedTuple):
    is_own: bool
    """Whether the network chose what the slot holds."""
    hidden: Sequence[float]


def _digest(values: Iterable[str]) -> float:
    return float(crc32(ascii(sorted(values)).encode()))


def recall(context: Context, slot: str, size: int) -> Recalled:
    """A slot's memory is a digest of what was left in it, then `is_own`, and then the hidden state."""
    memory = context.memory.get(slot, ())
    held = _digest(item.value for item in context.state.get(slot, ()))
    if len(memory) == size + 2 and memory[0] == held and all(abs(x) < _LARGEST for x in memory[2:]):
        return Recalled(bool(memory[1]), memory[2:])
    return Recalled(False, (0.0,) * size)


def _meanings(turn: Turn, slot: Slot, label: Label) -> dict[str, str]:
    """Each value that the slot can take, and its words. "Tomorrow" stays the day that it first meant."""
    held = {item.said: item.value for item in turn.context.state.get(slot.id, ())}
    values = turn.ontology.values(slot.id)
    found = ((held.get(text) or take_value(slot, values, text, turn.now).value, text) for text in label)
    return {value: text for value, text in found if value}


def _options(slot: Slot, held: Sequence[str], wanted: dict[str, str], p: float) -> list[Option]:
    if wanted.keys() == set(held):
        return [Option("keep", p)]
    if not wanted:
        return [Option("clear", p)]
    if not slot.multiple or DONTCARE in wanted:
        return [Option("set", p, Resolution(value), said=text) for value, text in wanted.items()]
    added = [Option("add", p, Resolution(v), said=text) for v, text in wanted.items() if v not in held]
    return [*(Option("remove", p, Resolution(value)) for value in held if value not in wanted), *added]


def update(
    turn: Turn, slot: Slot, ranked: Sequence[tuple[Label, float]], before: Recalled, hidden: Sequence[float]
) -> tuple[list[Option], tuple[float, ...]]:
    """The slot's options, and its memory for the next turn."""
    held = [item.value for item in turn.context.state.get(slot.id, ())]
    kept = dict.fromkeys(held, "")
    outcomes: list[tuple[dict[str, str], float]] = []
    for label, p in ranked[: 1 if slot.multiple else None]:
        if not outcomes or p > WORTH_SHOWING:
            wanted = _meanings(turn, slot, label)
            # "None" empties only what the network filled, and a label that the slot cannot take nothing.
            empties = label == NONE and before.is_own
            is_made = (wanted or empties) and (p > LIKELY or not slot.multiple)
            outcomes.append((wanted if is_made else kept, p))
    options = [option for wanted, p in outcomes for option in _options(slot, held, wanted, p)]
    after = outcomes[0][0]
    is_own = before.is_own if after is kept else bool(after)
    return options, (_digest(after), float(is_own), *hidden)
