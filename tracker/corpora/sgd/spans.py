"""Where the values of a turn's acts stand in its text. SGD marks spans for open slots only."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

from ontology_store.schema import DONTCARE, Slot
from ontology_store.text import content_words

Span = tuple[int, int]

_NUMBER_WORDS = ("zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten")
_SPELT = {str(number): word for number, word in enumerate(_NUMBER_WORDS)}
_PRONOUN_ONE = re.compile(r"\b(that|this|the|which|another|other|no) one$", re.IGNORECASE)


@dataclass(frozen=True, slots=True)
class Said:
    """One value of one act."""

    act: str
    slot: Slot
    words: str
    value: str


def locate(turn: Any, values: list[Said]) -> Iterator[tuple[Said, Span]]:
    """Each value that the text spells out, with its place. A paraphrase of a categorical value has none."""
    text = turn["utterance"]
    marked = [
        (f"{frame['service']}-{span['slot']}", (span["start"], span["exclusive_end"]))
        for frame in turn["frames"]
        for span in frame["slots"]
    ]
    taken = [span for _, span in marked]
    # Longest first, so that a value is not found inside another that holds it.
    for said in sorted(values, key=lambda said: -len(said.words)):
        if said.slot.type == "entity":
            for slot, (start, end) in marked:
                if slot == said.slot.id and text[start:end] == said.words:
                    yield said, (start, end)
        elif said.slot.type != "boolean" and said.words != DONTCARE and (span := _find(text, said, taken)):
            taken.append(span)
            yield said, span


def _find(text: str, said: Said, taken: list[Span]) -> Span | None:
    free = [
        match.span()
        for match in _pattern(said.words).finditer(text)
        if all(match.end() <= start or end <= match.start() for start, end in taken)
        and not _PRONOUN_ONE.search(text, 0, match.end())
    ]
    if len(free) > 1:
        # In "2 beds and 2 baths" the next word tells the slots apart. Failing that, nothing is marked.
        stems = tuple(word[:3] for word in content_words(said.slot.text))
        free = [span for span in free if text[span[1] :].lstrip(" -").lower().startswith(stems)]
    return free[0] if free else None


@lru_cache(maxsize=1024)
def _pattern(value: str) -> re.Pattern[str]:
    """The value as whole words, and not as part of a price, a time or a decimal."""
    forms = "|".join(map(re.escape, {value, _SPELT.get(value, value)}))
    return re.compile(rf"(?<![\w$])(?<!\d[.,:])({forms})(?!\w|[.,:]\d)", re.IGNORECASE)
