"""What the corpora of single turns with spans share."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import replace
from typing import TypeVar

from text_to_num import text2num

from ontology_store.schema import Slot
from tracker.corpora.labels import commonest_values
from tracker.dialogue import Mention, Message

T = TypeVar("T")

_DEV_EVERY = 10
# A closing full stop is the sentence's, except in "p.m." and the like.
_VALUE = re.compile(r"\s*(.*?(?:\.\w\.)?)[\s.,]*", re.DOTALL)


def in_split(entries: list[T], split: str) -> list[T]:
    """These corpora have no dev split, so every tenth training entry is held out as one."""
    if split == "test":
        return entries
    return [entry for n, entry in enumerate(entries, 1) if (n % _DEV_EVERY == 0) == (split == "dev")]


def labelled_turn(text: str, spans: Iterable[tuple[Slot, int, int]]) -> Message | None:
    """A user turn that stores each span. None where the spans do not settle one value for each slot."""
    mentions = []
    state: dict[str, str] = {}
    for slot, start, end in sorted(spans, key=lambda span: span[1]):
        if trimmed := _VALUE.fullmatch(text, start, end):
            start, end = trimmed.span(1)
        value = _digits(text[start:end]) if slot.type == "number" else text[start:end]
        if not value or state.setdefault(slot.id, value) != value:
            return None
        mentions.append(Mention(slot.id, value, start, end, "stored"))
    return (
        Message("user", text, state=state, mentions=tuple(dict.fromkeys(mentions))) if text.strip() else None
    )


def _digits(words: str) -> str | None:
    try:
        return str(int(words) if words.isdecimal() else text2num(words.lower(), "en"))
    except ValueError:
        return None


def with_values(slots: Iterable[Slot], turns: Iterable[Message], least: int = 1) -> tuple[Slot, ...]:
    """The slots, each entity among them listing the values that at least `least` of the turns give it."""
    said: defaultdict[str, Counter[str]] = defaultdict(Counter)
    for turn in turns:
        for mention in turn.mentions or ():
            said[mention.slot][mention.value] += 1
    often = {slot: Counter({v: n for v, n in counts.items() if n >= least}) for slot, counts in said.items()}
    return tuple(
        replace(s, values=commonest_values(often[s.id])) if s.type == "entity" and s.id in often else s
        for s in slots
    )
