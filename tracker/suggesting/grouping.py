"""From the texts that a slot missed to suggestions, and whether each is fit to be listed."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal

from ontology_store.encoder import Encoder
from ontology_store.errors import InvalidInputError
from ontology_store.lookalikes import connected, is_common, respellings, same_spellings, spelling_key
from ontology_store.lookup import Snapshot
from ontology_store.schema import DONTCARE, Value
from ontology_store.search import search
from ontology_store.text import identity_key, spoken_name
from ontology_store.validation import clean_value
from tracker.values.resolution import Reason

Why = Reason | Literal["invalid", "listed"]

# A slot with `dontcare: false` may take these for a value that it lacks.
_NO_PREFERENCE = {spelling_key(text) for text in (DONTCARE, "any", "anything", "either", "no preference")}
# Only slots of numbers, dates and times reject a range as one.
_RANGE = re.compile(r"(?:between |from )?\d[\d.,:]* ?(?:-|–|to|and|or) ?\d[\d.,:]*", re.I)
# How many listed values are read to learn how a slot's values end.
_TYPICAL = 100


@dataclass(frozen=True, slots=True)
class Suggestion:
    slot: str
    value: str
    """The commonest spelling."""
    count: int
    reason: Why
    nearest: str | None
    """The listed value that is most like it."""
    also_spelt: tuple[str, ...]


def why_missed(ontology: Snapshot, slot: str, text: str, reason: Why) -> tuple[str, Why]:
    """The slot to count the text under, and a reason that stays `unlisted` only if a list may take it."""
    if reason != "unlisted":
        return slot, reason
    owner = ontology.slots[ontology.slots[slot].values_from or slot]
    if owner.type not in ("categorical", "entity") or not _is_value(_trimmed(ontology, owner.id, text)):
        return slot, "invalid"
    return (slot, "range") if _RANGE.fullmatch(text) else (owner.id, reason)


def _trimmed(ontology: Snapshot, slot: str, text: str) -> str:
    """Without the domain's name on its end, where that only says what the talk is about.

    The name belongs to the value if it has a capital, or if listed values end in it too. With none listed,
    only a capital on the rest sets the two apart.
    """
    ending = rf" {re.escape(spoken_name(ontology.slots[slot].domain))}(?:e?s)?$"
    if (rest := re.sub(ending, "", text)) == text:
        return text
    listed = ontology.values(slot).head(_TYPICAL)
    if any(re.search(ending, value.value, re.I) for value in listed):
        return text
    return rest if listed or not rest.islower() else text


def _is_value(text: str) -> bool:
    try:
        clean_value(Value(text))
    except InvalidInputError:
        return False
    return spelling_key(text) not in _NO_PREFERENCE


def group_spellings(
    ontology: Snapshot, encoder: Encoder, slot: str, reason: Why, counts: Counter[str], min_count: int
) -> Iterator[Suggestion]:
    """One for each thing that was said often enough, however it was spelt."""
    said: defaultdict[str, list[str]] = defaultdict(list)
    for text in counts:
        said[_trimmed(ontology, slot, text) if reason == "unlisted" else text].append(text)
    totals = Counter({text: sum(counts[each] for each in ways) for text, ways in said.items()})
    for group in _groups(ontology, encoder, totals, with_slips=reason == "unlisted"):
        if (count := sum(totals[text] for text in group)) < min_count:
            continue
        value = group[0]
        others = [each for text in group for each in said[text] if each != value]
        matches = search(ontology, value, slot, 1) if reason != "invalid" else []
        is_listed = reason == "unlisted" and any(_are_one(ontology, encoder, value, m.form) for m in matches)
        nearest = matches[0].value if matches else None
        yield Suggestion(slot, value, count, "listed" if is_listed else reason, nearest, tuple(others))


def _groups(ontology: Snapshot, encoder: Encoder, counts: Counter[str], with_slips: bool) -> list[list[str]]:
    """Each starts with its commonest spelling, whatever the case. In a tie, a known word beats a slip."""
    totals = Counter(identity_key(text) for text in counts.elements())
    texts = sorted(
        counts,
        key=lambda text: (
            -totals[identity_key(text)],
            with_slips and not is_common(text, encoder),
            -counts[text],
        ),
    )
    pairs = list(same_spellings(texts))
    if with_slips:
        pairs += respellings(texts, ontology, encoder, loosely=True)
    groups = connected(texts, pairs)
    grouped = {text for group in groups for text in group}
    return groups + [[text] for text in texts if text not in grouped]


def _are_one(ontology: Snapshot, encoder: Encoder, said: str, listed: str) -> bool:
    """As `dst ontology check` would judge them, were both listed."""
    return spelling_key(said) == spelling_key(listed) or any(respellings((said, listed), ontology, encoder))
