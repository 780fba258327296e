"""SGD's schema as an ontology. It types no open slot, so those are typed from the values that they take."""

import re
from collections import Counter, defaultdict
from dataclasses import replace
from typing import Any

from ontology_store.files.foreign.sgd import service_domain
from ontology_store.schema import DONTCARE, Ontology, Slot, SlotType
from tracker.corpora.labels import NUMBER, commonest_values, with_slots

_CANONICAL_SHAPES: dict[SlotType, re.Pattern[str]] = {
    "date": re.compile(r"\d{4}-\d\d-\d\d"),
    "time": re.compile(r"\d\d:\d\d"),
    "number": NUMBER,
}


class Services:
    """The slots that a state can hold, and a tally of what is said for each."""

    def __init__(self, schema: list[Any]) -> None:
        self._untyped = Ontology(tuple(map(service_domain, schema)))
        self.slots = self._untyped.slots
        self._said: defaultdict[str, Counter[str]] = defaultdict(Counter)
        self._types: defaultdict[str, Counter[SlotType]] = defaultdict(Counter)

    def count(self, slot: Slot, said: str, canonical: str) -> None:
        if slot.type == "entity" and said != DONTCARE:
            shapes = (kind for kind, shape in _CANONICAL_SHAPES.items() if shape.fullmatch(canonical))
            self._types[slot.id][next(shapes, "entity")] += 1
            self._said[slot.id][said] += 1

    def ontology(self) -> Ontology:
        return with_slots(self._untyped, self._typed)

    def _typed(self, slot: Slot) -> Slot:
        if slot.id not in self._types:
            return slot
        [(kind, _)] = self._types[slot.id].most_common(1)
        return replace(
            slot, type=kind, values=commonest_values(self._said[slot.id]) if kind == "entity" else ()
        )


def label(slot: Slot, said: str, canonical: str) -> str:
    """A value as the project writes it: a number in digits, a boolean in lower case, the rest as said."""
    if slot.type == "boolean":
        return said.lower()
    if NUMBER.fullmatch(canonical):
        return canonical.rstrip("0").rstrip(".") if "." in canonical else canonical
    return said
