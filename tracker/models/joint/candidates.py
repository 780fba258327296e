"""Candidate sets (section 3.7) and the scorer's features (section 3.8), for training and tracking alike."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache

from torch import Tensor

from ontology_store.schema import DONTCARE
from ontology_store.text import identity_key
from tracker.models.joint.features import Heard, SlotActs, indices, matrix, spaced
from tracker.models.joint.tags import Tagged

NULL = ""
SPECIAL = (NULL, DONTCARE)

Scores = Mapping[str, float]
"""A distribution over one slot's value set: null, dontcare and its candidates. What is absent scores 0."""

_UNMENTIONED: Scores = {NULL: 1.0}
_spaced = lru_cache(maxsize=1 << 12)(spaced)


@dataclass(slots=True)
class Row:
    """One slot at one turn."""

    turn: int
    """The turn's place in the batch."""
    slot: str
    values: tuple[str, ...]
    """V_s: null, dontcare, and then the candidates."""
    features: tuple[float, ...]
    """r_slot (equation 13)."""
    candidates: list[tuple[float, ...]]
    """r_cand (equation 14)."""

    def scores(self, probabilities: Sequence[float]) -> Scores:
        return dict(zip(self.values, probabilities, strict=False))


def certain(values: Sequence[str] | Scores, value: str) -> Scores:
    """The scores of a slot that is known to hold `value`."""
    return {**dict.fromkeys(values, 0.0), value: 1.0}


def likeliest(scores: Scores) -> str:
    return min(scores, key=lambda value: (-scores[value], value))


def _updated(before: Scores, new: Sequence[str], capacity: int) -> tuple[str, ...]:
    """New values come first. The old ones that scored least make room for them."""
    old = [value for value in before if value not in SPECIAL]
    if not new and len(old) <= capacity:
        return tuple(old)
    spellings = {identity_key(value): value for value in (*new, *old) if value not in SPECIAL}
    fresh = (spellings[identity_key(value)] for value in new if value not in SPECIAL)
    return tuple(dict.fromkeys([*fresh, *sorted(old, key=lambda value: (-before[value], value))]))[:capacity]


def rows(
    place: int, heard: Heard, tagged: Sequence[Tagged], before: Mapping[str, Scores], capacity: int
) -> Iterator[Row]:
    """One for each slot that either side has mentioned so far, S^t."""
    absent = (0.0,) * len(heard.acts)
    no_acts = SlotActs(absent, {}, ())
    for slot in dict.fromkeys([*before, *heard.slots, *(item.slot for item in tagged)]):
        scores, acts = before.get(slot, _UNMENTIONED), heard.slots.get(slot, no_acts)
        said = [item.meaning.value for item in tagged if item.slot == slot and item.meaning.value]
        values = _updated(scores, [*said, *acts.values], capacity)
        # A synonym is no substring of its value, so the tags count towards m_u as well.
        candidates = [
            (*acts.values.get(c, absent), scores.get(c, 0.0), c in said or _spaced(c) in heard.text)
            for c in values
        ]
        features = (*acts.alone, scores.get(DONTCARE, 0.0), scores.get(NULL, 0.0))
        yield Row(place, slot, (*SPECIAL, *values), features, candidates)


@dataclass(frozen=True, slots=True)
class Table:
    """Rows as tensors. Only real candidates are listed, which does the work of the paper's m_v."""

    turns: Tensor
    slots: Tensor
    candidates: Tensor
    owners: Tensor
    """Each candidate's row."""
    columns: Tensor
    """Each candidate's place among those of its row."""
    width: int


def tabulate(found: Sequence[Row], like: Tensor) -> Table:
    width = len(found[0].features)
    return Table(
        indices([row.turn for row in found], like),
        matrix([row.features for row in found], width, like),
        matrix([candidate for row in found for candidate in row.candidates], width, like),
        indices([number for number, row in enumerate(found) for _ in row.candidates], like),
        indices([column for row in found for column in range(len(row.candidates))], like),
        max(len(row.candidates) for row in found),
    )
