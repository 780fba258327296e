"""A turn cut into word pieces and word n-grams, once, for every later stage."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterable
from functools import cached_property
from itertools import accumulate
from unicodedata import combining

import numpy as np
from numpy.typing import NDArray
from tokenizers import Tokenizer

from ontology_store.text import loose_key
from tracker.models.base import SYSTEM, USER, Span, Turn
from tracker.values import find_typed

_UNSPACED = r"\u3040-\u30ff\u3400-\u9fff"
_LETTER = rf"[^\W_{_UNSPACED}]"
_MARK = r"[\u0300-\u036f\u0900-\u0963\u0980-\u0e4e]"
_SYMBOL = r"[$€£¥\u2600-\u27bf\U0001f300-\U0001faff]"
_WORD = re.compile(rf"{_LETTER}(?:{_LETTER}|{_MARK})*|[&{_UNSPACED}]|{_SYMBOL}+")
_LONGEST_GRAM = 8

# For one slot in one message: far above what people say, and it bounds the cost of what they paste.
MAX_SPANS = 64

Gram = tuple[int, int]
"""A run of whole words, by its first and last. A turn has hundreds, so they are plain tuples."""


class Tokens:
    """`[CLS] system [SEP] user [SEP]`, with the way between pieces and characters."""

    def __init__(self, turn: Turn, tokenizer: Tokenizer) -> None:
        self.turn = turn
        encoding = tokenizer.encode(turn.system, turn.user)
        self.ids: NDArray[np.int64] = np.array(encoding.ids)
        self.sides: NDArray[np.int64] = np.array(encoding.type_ids)
        self.offsets: list[tuple[int, int]] = encoding.offsets
        self.continues = [piece.startswith("##") for piece in encoding.tokens]
        self._starts = [start for start, _ in self.offsets]
        self._ends = [end for _, end in self.offsets]
        self.user_start = len(self.ids) - int(self.sides.sum())
        self._bounds = ((1, self.user_start - 1), (self.user_start, len(self.ids) - 1))
        self._typed: dict[str, list[Span]] = {}

    def __len__(self) -> int:
        return len(self.ids)

    def covering(self, span: Span) -> slice:
        """The pieces that share a character with the span."""
        low, high = self._bounds[span.side]
        first = bisect_right(self._ends, span.start, low, high)
        return slice(first, max(first, bisect_left(self._starts, span.end, low, high)))

    def span(self, first: int, last: int) -> Span:
        side, end = int(self.sides[first]), self._ends[last]
        text = self.turn.text(side)
        # The tokenizer drops an accent that is a character of its own, as macOS writes them.
        while end < len(text) and combining(text[end]):
            end += 1
        return Span(side, self._starts[first], end)

    def words(self, span: Span) -> str:
        return self.turn.text(span.side)[span.start : span.end]

    @cached_property
    def whole_words(self) -> list[tuple[Span, str]]:
        """The words of both sides, each with its loose key."""
        return [
            (Span(side, *match.span()), loose_key(match[0]))
            for side in (SYSTEM, USER)
            for match in _WORD.finditer(self.turn.text(side))
        ]

    @cached_property
    def by_key(self) -> dict[str, list[Gram]]:
        keys = [key for _, key in self.whole_words]
        split = sum(span.side == SYSTEM for span, _ in self.whole_words)
        found: dict[str, list[Gram]] = {}
        for first in range(len(keys)):
            stop = min(first + _LONGEST_GRAM, split if first < split else len(keys))
            for last, key in enumerate(accumulate(keys[first:stop]), first):
                found.setdefault(key, []).append((first, last))
        return found

    def spans(self, grams: Iterable[Gram]) -> list[Span]:
        words = self.whole_words
        return [Span(*words[first][0][:2], words[last][0].end) for first, last in grams]

    def spelling(self, key: str) -> list[Span]:
        """Where the words have this loose key."""
        return self.spans(self.by_key.get(key, ()))

    def typed(self, kind: str | None) -> list[Span]:
        """What could be a number, date, time, digits, code or email, by that name."""
        if kind and kind not in self._typed:
            self._typed[kind] = [
                Span(side, *place)
                for side in (SYSTEM, USER)
                for place in find_typed(self.turn.text(side), kind)[-MAX_SPANS:]
            ]
        return self._typed[kind] if kind else []
