"""A message as lower-case words, and the scan that applies a reader along it."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from functools import lru_cache
from typing import Generic, NamedTuple, TypeVar

T = TypeVar("T")

_WORD = re.compile(
    r"""[ap]\.\ ?m\b\.? | o['’"\ ]\ ?clock | 2(?:mor+ow?|day|nite|night)\b
      | [^\W\d_½¼¾]+(?:['’](?!s\b)[^\W\d_]+)? | ['’]s\b
      | \d\d?(?=,(?:19|20)\d\d\b) | \d{4}-\d\d?-\d\d?(?!\d) | \d\d?-\d\d?-(?:\d{4}|\d\d)(?![\d:])
      | \d+(?:st|nd|rd|th)\b | \d(?:\.\d+)?e[+-]?\d\d?\b | \d+(?:[.,:/]\d+)* | (?<![\w.])\.\d+
      | (?<![a-z])- | -(?![a-z]) | [^\s-]""",
    re.VERBOSE | re.IGNORECASE,
)
_SPELLINGS = {
    "tomorrow": "tmrw tmr tmw tmrow tomo tomoz tomoro tomorow tommorow tommorrow tomorro tomorrw tomrrow "
    "2moro 2morro 2morow 2morrow tomorrows",
    "today": "2day tdy todays",
    "tonight": "tonite 2nite 2night",
    "yesterday": "yday yest yesturday",
    "next": "nxt",
    "week": "wk weeks wks",
    "weekend": "wknd",
    "day": "days",
    "fortnight": "fortnights",
    "month": "months mth mths",
    "year": "years yr yrs",
    "hour": "hours hr hrs",
    "minute": "minutes min mins",
    "am": "a.m a.m.",
    "pm": "p.m p.m.",
    "oclock": "o'clock o\"clock",
    "christmas": "xmas",
    "forty": "fourty",
    "ninety": "ninty",
    "ninth": "nineth",
    "twelfth": "twelth twelveth",
    "-": "– — −",
}
_STANDARD = {variant: word for word, variants in _SPELLINGS.items() for variant in variants.split()}
_STANDARD |= {"o clock": "oclock", "o' clock": "oclock", "a. m.": "am", "p. m.": "pm"}
_STANDARD |= {"a. m": "am", "p. m": "pm"}
_HOURS = "one two three four five six seven eight nine ten eleven twelve noon"
_STANDARD |= {f"{hour}ish": hour for hour in _HOURS.split()}
# Readers look a few words ahead and behind without checking bounds; a negative index lands here too.
_PADDING = ("",) * 8


def wordset(words: str) -> frozenset[str]:
    return frozenset(words.split())


@dataclass(frozen=True, slots=True)
class Words:
    text: str
    items: tuple[str, ...]
    spans: tuple[tuple[int, int], ...]
    figures: frozenset[str]
    """The words that start or end with a digit."""
    trusted: bool
    """The text is already known to name a value, so "may" is a month and "14" can be a day."""

    def touches(self, index: int) -> bool:
        """Whether this word follows the one before it with no space."""
        return 0 < index < len(self.spans) and self.spans[index - 1][1] == self.spans[index][0]

    def as_typed(self, index: int) -> str:
        return self.text[slice(*self.spans[index])]


class Found(NamedTuple, Generic[T]):
    """A value and its place in characters."""

    start: int
    end: int
    value: T


Read = tuple[int, T] | None
"""What a reader returns: the index of the first word that it left, and what it read."""


@lru_cache(maxsize=512)
def split_words(text: str, trusted: bool = False) -> Words:
    spans = tuple([match.span() for match in _WORD.finditer(text)])
    straight = text.replace("’", "'")
    lowered = [straight[start:end].lower() for start, end in spans]
    items = (*map(_STANDARD.get, lowered, lowered), *_PADDING)
    figures = frozenset([word for word in lowered if word[0].isdecimal() or word[-1].isdecimal()])
    return Words(text, items, spans, figures, trusted)


Reader = Callable[[Words, int], Read[T]]


def longest(*readers: Reader[T]) -> Reader[T]:
    """The reader that takes the most words wins, and the earliest of those that tie."""

    def read(words: Words, index: int) -> Read[T]:
        results = [result for reader in readers if (result := reader(words, index))]
        return max(results, key=lambda result: result[0], default=None)

    return read


def scan(words: Words, read: Reader[T], openers: frozenset[str]) -> list[Found[T]]:
    """Every value from left to right. Only a figure or one of `openers` is worth a call to the reader."""
    found = []
    free = 0
    for index in [i for i, word in enumerate(words.items) if word in openers or word in words.figures]:
        if index >= free and (result := read(words, index)):
            free = result[0]
            found.append(Found(words.spans[index][0], words.spans[free - 1][1], result[1]))
    return found


def skip(items: tuple[str, ...], index: int, *optional: str) -> int:
    """The index after whichever of these words stand here, in this order."""
    for word in optional:
        index += items[index] == word
    return index


# Words that show that the phrase before them has ended, as a noun would not.
_LINKS = wordset(
    "at in on of for from to and or but if is was would will works please pls then instead by until till "
    "through around about after before so i we it that not though with as sounds suits each per max no "
    "morning afternoon evening night"
)


def ends_phrase(word: str) -> bool:
    return not word.isalpha() or word in _LINKS
