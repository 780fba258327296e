"""An ontology held in memory, with exact search in NumPy.

Training uses it because torch and FAISS cannot share a process on every platform.
"""

from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from functools import cached_property

import numpy as np
from rapidfuzz import process
from rapidfuzz.distance import OSA

from ontology_store.lookup import Form, Vectors
from ontology_store.schema import Ontology, Slot, Value
from ontology_store.text import loose_key

Vectorise = Callable[[Sequence[str]], Vectors]

# One slip in four letters. Lower, and most short words have a neighbour.
MIN_SPELLING_SIMILARITY = 0.75


def closest_spellings(keys: Sequence[str], known: Sequence[str]) -> dict[str, tuple[str, float]]:
    """For each key with a near spelling among `known`, the nearest and its similarity."""
    if not keys or not known:
        return {}
    scores = process.cdist(
        keys, known, scorer=OSA.normalized_similarity, score_cutoff=MIN_SPELLING_SIMILARITY - 1e-6
    )
    best = scores.argmax(axis=1).tolist()
    return {
        keys[i]: (known[best[i]], float(scores[i, best[i]]))
        for i in np.flatnonzero(scores.any(axis=1)).tolist()
    }


def first_of_each_value(forms: Iterable[Form], limit: int) -> list[Form]:
    found: dict[str, Form] = {}
    for form in forms:
        found.setdefault(form.value, form)
        if len(found) == limit:
            break
    return list(found.values())


class MemoryValues:
    """A value list in memory. Nothing is encoded until a search by meaning needs it."""

    def __init__(self, values: Iterable[Value], vectorise: Vectorise) -> None:
        self._values = tuple(values)
        self._vectorise = vectorise
        self._forms = [Form(text, value.value, value.id) for value in self._values for text in value.forms]
        self._by_key: dict[str, list[Form]] = {}
        for form in self._forms:
            self._by_key.setdefault(loose_key(form.text), []).append(form)
        self._keys = list(self._by_key)

    def __len__(self) -> int:
        return len(self._values)

    def head(self, limit: int) -> Sequence[Value]:
        return self._values[:limit]

    def by_key(self, keys: Collection[str]) -> Mapping[str, Sequence[Form]]:
        return {key: self._by_key[key] for key in keys if key in self._by_key}

    def near_spelling(self, keys: Sequence[str]) -> Mapping[str, tuple[Form, float]]:
        found = closest_spellings(keys, self._keys)
        return {key: (self._by_key[known][0], similarity) for key, (known, similarity) in found.items()}

    def nearest(self, vector: Vectors, limit: int) -> Sequence[Form]:
        if not self._forms:
            return []
        order = np.argsort(-(self._vectors @ vector), kind="stable")
        return first_of_each_value((self._forms[i] for i in order), limit)

    @cached_property
    def _vectors(self) -> Vectors:
        return self._vectorise([form.text for form in self._forms])


class MemorySnapshot:
    revision = 0

    def __init__(self, ontology: Ontology, vectorise: Vectorise) -> None:
        self.domains = {domain.name: domain for domain in ontology.domains}
        self.slots = ontology.slots
        self._vectorise = vectorise
        self._lists: dict[str, MemoryValues] = {}

    def snapshot(self) -> "MemorySnapshot":
        """So that it can stand in for a store."""
        return self

    def values(self, slot: str) -> MemoryValues:
        owner = self.slots[slot].values_from or slot
        if owner not in self._lists:
            self._lists[owner] = MemoryValues(self.slots[owner].values, self._vectorise)
        return self._lists[owner]

    def vectors(self, texts: Sequence[str]) -> Vectors:
        return self._vectorise(texts)

    def nearest_slots(self, vector: Vectors, domain: str, limit: int) -> Sequence[Slot]:
        slots = self.domains[domain].slots
        order = np.argsort(-(self.vectors([slot.text for slot in slots]) @ vector), kind="stable")
        return [slots[i] for i in order[:limit]]
