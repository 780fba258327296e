"""The user's words, their IOB tags (section 3.6), and the values that tagged words stand for."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from tracker.models.base import USER, Span, Turn
from tracker.slot_values import take_value
from tracker.values.resolution import Resolution

OUTSIDE = 0

# "7.15", "don't", "$5" and "A+" are each one word, so that a value seldom ends inside one.
_WORD = re.compile(r"(?:(?<!\S)[.$#@-])?\w+(?:[.:'’/&@]\w+)*[+#]*|\S")


class Tagged(NamedTuple):
    slot: str
    span: Span
    said: str
    meaning: Resolution


def word_spans(text: str) -> list[Span]:
    return [Span(USER, *match.span()) for match in _WORD.finditer(text)]


def lower_words(text: str) -> list[str]:
    return [word.lower() for word in _WORD.findall(text)]


def slot_tags(slot: int, count: int) -> list[int]:
    """The B tag and the I tags of a value of `count` words."""
    return [2 * slot + 1, *[2 * slot + 2] * (count - 1)]


def _runs(tags: Sequence[int]) -> Iterator[tuple[int, int, int]]:
    """Each slot's number with its first and last word. An I tag that continues nothing starts a value."""
    first = 0
    for place, (tag, following) in enumerate(zip(tags, [*tags[1:], OUTSIDE], strict=False)):
        slot = (tag - 1) // 2
        if tag == OUTSIDE or following != 2 * slot + 2:
            if tag != OUTSIDE:
                yield slot, first, place
            first = place + 1


def tagged_values(turn: Turn, tags: Sequence[int], slots: Sequence[str]) -> list[Tagged]:
    """The ontology is the semantic dictionary (section 5.2), so its edits count from the next turn."""
    words, found = word_spans(turn.user), []
    for number, first, last in _runs(tags):
        if slot := turn.ontology.slots.get(slots[number]):
            span = Span(USER, words[first].start, words[last].end)
            said = turn.user[span.start : span.end]
            meaning = take_value(slot, turn.ontology.values(slot.id), said, turn.now)
            found.append(Tagged(slot.id, span, said, meaning))
    return found
