"""An ontology held in memory, with exact search in NumPy.

Training uses it because torch and FAISS cannot share a process on every platform.
"""

from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from functools import cached_property

import numpy as np
from rapidfuzz import process
from rapidfuzz.distance import OSA

from ontology_store.lookup import Form, Snapshot, Vectors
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

    @property
    def encoded(self) -> "MemoryValues":
        return self

    def head(self, limit: int) -> Sequence[Value]:
        return self._values[:limit]

    def by_key(self, keys: Collection[str]) -> Mapping[str, Sequence[Form]]:
        return {key: self._by_key[key] for key in sorted(self._by_key.keys() & keys)}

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


class KeyDirectory:
    """Which lists have held each loose key. It only grows, so threads and revisions can share it."""

    def __init__(self) -> None:
        self._owners: dict[str, tuple[str, ...]] = {}

    def add(self, owners_and_keys: Iterable[tuple[str, str]]) -> None:
        for owner, key in owners_and_keys:
            if owner not in (owners := self._owners.get(key, ())):
                self._owners[key] = (*owners, owner)

    def holders(self, keys: Collection[str]) -> dict[str, list[str]]:
        found: dict[str, list[str]] = {}
        for key in filter(self._owners.__contains__, keys):
            for owner in self._owners[key]:
                found.setdefault(owner, []).append(key)
        return found


def list_users(slots: Iterable[Slot]) -> dict[str, list[str]]:
    """For each slot that holds a list, the slots that use it: itself, and those that share it."""
    users: dict[str, list[str]] = {}
    for slot in slots:
        users.setdefault(slot.values_from or slot.id, []).append(slot.id)
    return users


def found_by_slot(
    ontology: Snapshot, users: Mapping[str, Sequence[str]], asked: Mapping[str, Collection[str]]
) -> dict[str, Mapping[str, Sequence[Form]]]:
    """Ask each owner's list for its keys, and give the answer to all the slots that use the list."""
    found = {owner: ontology.values(owner).by_key(keys) for owner, keys in asked.items() if owner in users}
    return {slot: forms for owner, forms in found.items() if forms for slot in users[owner]}


class MemorySnapshot:
    revision = 0

    def __init__(self, ontology: Ontology, vectorise: Vectorise) -> None:
        self.domains = {domain.name: domain for domain in ontology.domains}
        self.slots = ontology.slots
        self._vectorise = vectorise
        self._lists: dict[str, MemoryValues] = {}
        self._users = list_users(self.slots.values())

    def snapshot(self) -> "MemorySnapshot":
        """So that it can stand in for a store."""
        return self

    def values(self, slot: str) -> MemoryValues:
        owner = self.slots[slot].values_from or slot
        if owner not in self._lists:
            self._lists[owner] = MemoryValues(self.slots[owner].values, self._vectorise)
        return self._lists[owner]

    def lists_with(self, keys: Collection[str]) -> Mapping[str, Mapping[str, Sequence[Form]]]:
        return found_by_slot(self, self._users, self._directory.holders(keys))

    @cached_property
    def _directory(self) -> KeyDirectory:
        directory = KeyDirectory()
        for slot in self.slots.values():
            directory.add((slot.id, loose_key(text)) for value in slot.values for text in value.forms)
        return directory

    def vectors(self, texts: Sequence[str]) -> Vectors:
        return self._vectorise(texts)

    def nearest_slots(self, vector: Vectors, domain: str, limit: int) -> Sequence[Slot]:
        slots = self.domains[domain].slots
        order = np.argsort(-(self.vectors([slot.text for slot in slots]) @ vector), kind="stable")
        return [slots[i] for i in order[:limit]]
