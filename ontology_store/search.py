"""Finding listed values from some words, in the three ways that a tracker does."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal

from ontology_store.lookup import Form, Snapshot
from ontology_store.text import identity_key, loose_key

How = Literal["key", "spelling", "meaning"]

_ORDER: tuple[How, ...] = ("key", "spelling", "meaning")


@dataclass(frozen=True, slots=True)
class Match:
    slot: str
    value: str
    id: str | None
    form: str
    """The value's own spelling or synonym that matched."""
    how: How
    score: float


def search(ontology: Snapshot, text: str, slot: str | None, limit: int) -> list[Match]:
    """Each value once, best first. Without a slot, a shared list appears under the slot that owns it."""
    slots = [s.id for s in ontology.slots.values() if not s.values_from] if slot is None else [slot]
    matches = [
        Match(name, form.value, form.id, form.text, how, round(min(score, 1.0), 3))
        for name in slots
        for form, how, score in _proposals(ontology, name, text, limit)
    ]
    typed = identity_key(text)
    matches.sort(key=lambda match: (_ORDER.index(match.how), -match.score, identity_key(match.form) != typed))
    best: dict[tuple[str, str], Match] = {}
    for match in matches:
        best.setdefault((match.slot, match.value), match)
    return list(best.values())[:limit]


def _proposals(ontology: Snapshot, slot: str, text: str, limit: int) -> Iterator[tuple[Form, How, float]]:
    values, key = ontology.values(slot), loose_key(text)
    if not len(values):
        return
    for form in values.by_key([key]).get(key, ()):
        yield form, "key", 1.0
    for form, similarity in values.near_spelling([key]).values():
        yield form, "spelling", similarity
    (vector,) = ontology.vectors([text])
    forms = values.nearest(vector, limit)
    for form, cosine in zip(forms, ontology.vectors([form.text for form in forms]) @ vector, strict=True):
        yield form, "meaning", float(cosine)
