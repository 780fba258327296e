"""A turn cut into word pieces and word n-grams, once, for every later stage."""

import re
from bisect import bisect_left, bisect_right
from dataclasses import dataclass
from functools import cached_property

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


@dataclass(frozen=True, slots=True)
class Gram:
    span: Span
    key: str
    words: int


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

    def __len__(self) -> int:
        return len(self.ids)

    def covering(self, span: Span) -> slice:
        """The pieces that share a character with the span."""
        low, high = self._bounds[span.side]
        first = bisect_right(self._ends, span.start, low, high)
        return slice(first, max(first, bisect_left(self._starts, span.end, low, high)))

    def span(self, first: int, last: int) -> Span:
        return Span(int(self.sides[first]), self._starts[first], self._ends[last])

    def words(self, span: Span) -> str:
        return self.turn.text(span.side)[span.start : span.end]

    @cached_property
    def grams(self) -> list[Gram]:
        grams = []
        for side in (SYSTEM, USER):
            words = [(match.span(), loose_key(match[0])) for match in _WORD.finditer(self.turn.text(side))]
            for first, ((start, _), _) in enumerate(words):
                key = ""
                for count, ((_, end), word) in enumerate(words[first : first + _LONGEST_GRAM], 1):
                    key += word
                    grams.append(Gram(Span(side, start, end), key, count))
        return grams

    @cached_property
    def by_key(self) -> dict[str, list[Gram]]:
        found: dict[str, list[Gram]] = {}
        for gram in self.grams:
            found.setdefault(gram.key, []).append(gram)
        return found

    @cached_property
    def typed(self) -> dict[str, list[Span]]:
        """What could be a number, date, time, digits, code or email, by that name."""
        found: dict[str, list[Span]] = {}
        for side in (SYSTEM, USER):
            items = find_typed(self.turn.text(side))
            for kind in {item.type for item in items}:
                spans = [Span(side, item.start, item.end) for item in items if item.type == kind]
                found.setdefault(kind, []).extend(spans[-MAX_SPANS:])
        return found
