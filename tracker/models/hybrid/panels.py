"""What holds for a set of slots that are read together, whatever the turn. Most turns meet a set again."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import get_args

import numpy as np

from ontology_store.lookup import Snapshot, ValueList, Vectors
from ontology_store.runtime import Array
from ontology_store.schema import Domain, Slot, SlotType
from ontology_store.text import spoken_name
from tracker.models.hybrid.lexicon import Lexicon, Pieces
from tracker.models.hybrid.profiles import Profiles

TYPES: tuple[SlotType, ...] = get_args(SlotType)

_MAX_KEPT = 32


@dataclass(frozen=True, slots=True)
class Panel:
    """Each array has a row for each slot."""

    parts: list[tuple[Domain, Slot, ValueList]]
    probes: Vectors
    contrast: Vectors
    """What sets a slot apart from the others of its type: "origin" less "destination" is a role."""
    pieces: tuple[Pieces, ...]
    """Four groups a slot: its name, its whole text, its values and its domain."""
    nature: Array
    precedence: Array
    likeness_to_domain: Array


def _nature(slot: Slot, values: ValueList, alike: Sequence[Slot]) -> list[float]:
    options = slot.multiple, slot.format is not None, slot.direction == "past"
    return [*(slot.type == kind for kind in TYPES), *options, len(values) > 0, 1 / len(alike)]


def _precedence(slot: Slot, alike: Sequence[Slot]) -> list[float]:
    """Words that single out no slot tend to be for the one with the plainest name, or the first listed."""
    name, *names = (set(spoken_name(item.name).split()) for item in (slot, *alike))
    return [
        len(name) == min(map(len, names)),
        any(name < other for other in names),
        any(other < name for other in names),
        len(alike) > 1 and alike[0] is slot,
        len(alike) > 1 and alike[-1] is slot,
    ]


class Panels:
    def __init__(self, lexicon: Lexicon, profiles: Profiles) -> None:
        self._lexicon = lexicon
        self._profiles = profiles
        self._kept: dict[tuple[int, ...], Panel] = {}

    def of(self, ontology: Snapshot, slots: Sequence[Slot]) -> Panel:
        parts = [(ontology.domains[slot.domain], slot, ontology.values(slot.id)) for slot in slots]
        # The panel holds its parts, so no other object can come to have their ids.
        key = tuple(id(item) for part in parts for item in part)
        if (panel := self._kept.get(key)) is None:
            if len(self._kept) >= _MAX_KEPT:
                self._kept.clear()
            panel = self._kept[key] = self._build(ontology, parts)
        return panel

    def _build(self, ontology: Snapshot, parts: list[tuple[Domain, Slot, ValueList]]) -> Panel:
        slots = [slot for _, slot, _ in parts]
        probes, pieces = [], []
        for domain, slot, values in parts:
            own, listed = self._profiles.of_slot(ontology, slot), self._profiles.of_values(ontology, values)
            probes.append(np.concatenate([own.probes, listed.probes]))
            pieces += [*own.pieces, *listed.pieces, self._lexicon.pieces(domain.text)]
        same = np.array(
            [[(a.domain, a.type) == (b.domain, b.type) for b in slots] for a in slots], np.float32
        )
        alike = [[slots[n] for n in np.flatnonzero(row).tolist()] for row in same]
        stacked = np.stack(probes)
        contrast = stacked[:, 0] - same @ stacked[:, 0] / same.sum(axis=1, keepdims=True)
        return Panel(
            parts,
            stacked,
            contrast,
            tuple(pieces),
            np.array(
                [
                    _nature(slot, values, others)
                    for (_, slot, values), others in zip(parts, alike, strict=True)
                ]
            ),
            np.array(list(map(_precedence, slots, alike))),
            np.vecdot(contrast, ontology.vectors([domain.text for domain, _, _ in parts])),
        )
