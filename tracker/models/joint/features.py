"""A turn as the network takes it, for training and tracking alike."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import chain

import numpy as np
import torch
from torch import Tensor

from ontology_store.schema import DONTCARE
from tracker.models.base import Turn
from tracker.models.joint.tags import lower_words
from tracker.models.joint.vocabulary import END, START, UNKNOWN_WORD, Vocabulary
from tracker.slot_values import take_value

Indicators = tuple[float, ...]
"""1 for each of the vocabulary's system acts that is present."""


@dataclass(frozen=True, slots=True)
class SlotActs:
    """What the system's acts say of one slot (section 3.1)."""

    alone: Indicators
    """a_slot(s)."""
    values: Mapping[str, Indicators]
    """a_cand(s, c)."""
    summary: Indicators
    """Equation 1 without the slot's embedding."""


@dataclass(frozen=True, slots=True)
class Heard:
    tokens: list[int]
    """With the marks of the start and the end."""
    text: str
    """The user's words, as `spaced` gives them."""
    acts: Indicators
    """a_utt."""
    slots: Mapping[str, SlotActs]
    numbers: list[int]
    """Those of `slots` in the vocabulary."""


def spaced(text: str) -> str:
    """A form in which one text is a substring of another only as whole words."""
    return f" {' '.join(lower_words(text))} "


def _parameters(turn: Turn, known: Collection[str]) -> Iterator[tuple[str, str | None, str | None]]:
    """Each act's name, slot and value. `dontcare` is no candidate, so an act on it concerns the slot."""
    for act in turn.acts:
        if not act.options and (act.slot is None or (act.slot in known and act.slot in turn.ontology.slots)):
            yield act.act, act.slot, None
        for name, text in (pair for option in act.options for pair in option.items()):
            if name in known and (slot := turn.ontology.slots.get(name)):
                value = take_value(slot, turn.ontology.values(name), text, turn.now).value
                if value:
                    yield act.act, name, None if value == DONTCARE else value


def hear(turn: Turn, vocabulary: Vocabulary) -> Heard:
    names: dict[str | None, dict[str | None, set[str]]] = defaultdict(lambda: defaultdict(set))
    for name, slot, value in _parameters(turn, vocabulary.slot_ids):
        names[slot][value].add(name)

    def indicators(present: Collection[str]) -> Indicators:
        return tuple(float(name in present) for name in vocabulary.system_acts)

    def slot_acts(by_value: dict[str | None, set[str]]) -> SlotActs:
        alone = indicators(by_value[None])
        values = {value: indicators(present) for value, present in by_value.items() if value}
        counts = map(sum, zip(indicators(()), *values.values(), strict=True))
        return SlotActs(alone, values, (*alone, *counts))

    slots = {slot: slot_acts(by_value) for slot, by_value in names.items() if slot}
    words = (vocabulary.word_ids.get(word, UNKNOWN_WORD) for word in lower_words(turn.user))
    numbers = [vocabulary.slot_ids[slot] for slot in slots]
    return Heard([START, *words, END], spaced(turn.user), indicators(names[None][None]), slots, numbers)


@dataclass(frozen=True, slots=True)
class Inputs:
    """The turns of several dialogues, one dialogue after another, with no padding."""

    tokens: Tensor
    lengths: list[int]
    """How many tokens each turn has."""
    turns: list[int]
    """How many turns each dialogue has."""
    acts: Tensor
    slot_acts: Tensor
    """A row for each slot that a turn's acts name."""
    slot_numbers: Tensor
    slot_turns: Tensor


def matrix(rows: Sequence[Sequence[float]], width: int, like: Tensor) -> Tensor:
    return torch.from_numpy(np.fromiter(chain.from_iterable(rows), float).reshape(len(rows), width)).to(like)


def indices(numbers: Sequence[int], like: Tensor) -> Tensor:
    return torch.from_numpy(np.array(numbers, np.int64)).to(like.device)


def gather(dialogues: Sequence[Sequence[Heard]], like: Tensor) -> Inputs:
    """`like` gives the precision and the device."""
    turns = [turn for dialogue in dialogues for turn in dialogue]
    width = len(turns[0].acts)
    return Inputs(
        indices([token for turn in turns for token in turn.tokens], like),
        [len(turn.tokens) for turn in turns],
        [len(dialogue) for dialogue in dialogues],
        matrix([turn.acts for turn in turns], width, like),
        matrix([acts.summary for turn in turns for acts in turn.slots.values()], 2 * width, like),
        indices([number for turn in turns for number in turn.numbers], like),
        indices([place for place, turn in enumerate(turns) for _ in turn.numbers], like),
    )
