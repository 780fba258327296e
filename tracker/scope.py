"""An ontology as one dialogue sees it: some of its domains, and some values of the dialogue's own."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from functools import lru_cache

from ontology_store.lookup import Form, Snapshot, ValueList, Vectors
from ontology_store.memory import MemoryValues, first_of_each_value
from ontology_store.schema import Domain, Slot, Value
from ontology_store.text import identity_key, loose_key
from tracker.context import Context
from tracker.dialogue import ExtraValues

# A turn asks for its dialogue's lists several times, and the next turn asks again.
_DIALOGUES_KEPT = 32


class ScopedSnapshot:
    def __init__(
        self, base: Snapshot, domains: Iterable[Domain] | None, lists: Mapping[str, ValueList]
    ) -> None:
        """With None for `domains`, all are kept."""
        self._base = base
        self._lists = lists
        self.revision = base.revision
        self.domains, self.slots = base.domains, base.slots
        if domains is not None:
            self.domains = {domain.name: domain for domain in domains}
            self.slots = {slot.id: slot for domain in self.domains.values() for slot in domain.slots}

    def values(self, slot: str) -> ValueList:
        return self._lists[slot] if slot in self._lists else self._base.values(slot)

    def lists_with(self, keys: Collection[str]) -> Mapping[str, Mapping[str, Sequence[Form]]]:
        # With only some of the domains, it is quicker to ask their lists than to sift everyone's.
        whole = self.slots is self._base.slots
        own = {slot: self.values(slot).by_key(keys) for slot in (self._lists if whole else self.slots)}
        found = {**self._base.lists_with(keys), **own} if whole else own
        return {slot: forms for slot, forms in found.items() if forms}

    def vectors(self, texts: Sequence[str]) -> Vectors:
        return self._base.vectors(texts)

    def nearest_slots(self, vector: Vectors, domain: str, limit: int) -> Sequence[Slot]:
        return self._base.nearest_slots(vector, domain, limit)


class JoinedValues:
    """A stored list with a dialogue's own values before it. Only `nearest` encodes those."""

    def __init__(self, own: ValueList, stored: ValueList, ontology: Snapshot) -> None:
        self._own = own
        self._stored = stored
        self._ontology = ontology

    def __len__(self) -> int:
        return len(self._own) + len(self._stored)

    @property
    def encoded(self) -> ValueList:
        return self._stored

    def head(self, limit: int) -> Sequence[Value]:
        return [*self._own.head(limit), *self._stored.head(limit)][:limit]

    def by_key(self, keys: Collection[str]) -> Mapping[str, Sequence[Form]]:
        own, stored = self._own.by_key(keys), self._stored.by_key(keys)
        return {key: [*own.get(key, ()), *stored.get(key, ())] for key in (*own, *stored)}

    def near_spelling(self, keys: Sequence[str]) -> Mapping[str, tuple[Form, float]]:
        found = dict(self._own.near_spelling(keys))
        for key, match in self._stored.near_spelling(keys).items():
            if key not in found or match[1] > found[key][1]:
                found[key] = match
        return found

    def nearest(self, vector: Vectors, limit: int) -> Sequence[Form]:
        forms = [*self._own.nearest(vector, limit), *self._stored.nearest(vector, limit)]
        similarity = self._ontology.vectors([form.text for form in forms]) @ vector
        return first_of_each_value((forms[i] for i in (-similarity).argsort(kind="stable")), limit)


def _respelt(values: Sequence[Value], stored: ValueList) -> list[Value]:
    """A value that the store lists too is that value, in its listed spelling."""
    found = stored.by_key([loose_key(value.value) for value in values]).values()
    listed = {identity_key(form.value): form for forms in found for form in forms}
    return [
        Value(form.value, value.synonyms, value.id or form.id) if form else value
        for value in values
        for form in [listed.get(identity_key(value.value))]
    ]


def with_values(ontology: Snapshot, context: Context) -> Snapshot:
    return _with_lists(ontology, tuple(context.values.items())) if context.values else ontology


@lru_cache(maxsize=_DIALOGUES_KEPT)
def _with_lists(ontology: Snapshot, given: tuple[tuple[str, ExtraValues], ...]) -> Snapshot:
    extras = dict(given)
    lists = {
        slot.id: _joined(ontology, slot, extra)
        for slot in ontology.slots.values()
        if (extra := extras.get(slot.id) or extras.get(slot.values_from or ""))
    }
    return ScopedSnapshot(ontology, None, lists)


def _joined(ontology: Snapshot, slot: Slot, extra: ExtraValues) -> ValueList:
    stored = MemoryValues((), ontology.vectors) if extra.only else ontology.values(slot.id)
    return JoinedValues(MemoryValues(_respelt(extra.values, stored), ontology.vectors), stored, ontology)


def intent_ids(ontology: Snapshot) -> list[str]:
    return [intent.id for domain in ontology.domains.values() for intent in domain.intents]


def scoped(ontology: Snapshot, context: Context) -> Snapshot:
    ontology = with_values(ontology, context)
    if context.domains is None:
        return ontology
    return ScopedSnapshot(ontology, (d for d in ontology.domains.values() if d.name in context.domains), {})
