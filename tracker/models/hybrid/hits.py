"""Where a turn spells out a listed value, exactly or nearly. A hit only proposes; the scorer judges."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from ontology_store.lookup import Form, ValueList
from ontology_store.text import identity_key
from tracker.models.base import USER, Span
from tracker.models.hybrid.tokens import Gram, Tokens
from tracker.slot_values import signs_agree

# How well words fit a form when they differ by a plural or a leading article.
_INFLECTED = 0.97
# The vocabulary is in order of frequency, and a word this common is not a typing slip.
_COMMON_WORD = 4000
_SHORTEST_SLIP = 4
_LONGEST_SLIP_WORDS = 4
_MAX_PUNCTUATION = 3
_AFTER_SIGNS = re.compile(r"-\w|[^+#-]")


@dataclass(frozen=True, slots=True)
class Hit:
    span: Span
    forms: tuple[Form, ...]
    """One for each value that fits. More than one makes the words ambiguous."""
    similarity: float


def _inflections(gram: Gram) -> list[str]:
    key = gram.key
    if len(key) < 3 or not key[-1].isalpha():
        return []
    keys = [key + "s", "the" + key, key + "es"]
    if key.endswith("s"):
        keys += [key[:-1], key.removesuffix("es"), key.removesuffix("ies") + "y"]
    elif key.endswith("y"):
        keys.append(key[:-1] + "ies")
    return [other for other in keys if len(other) > 2 and other != key]


class HitFinder:
    def __init__(self, tokens: Tokens) -> None:
        self._tokens = tokens
        self._found: dict[int, tuple[ValueList, list[Hit]]] = {}

    def exact_grams(self, values: ValueList) -> list[Gram]:
        """The cheap test that routing runs on every list."""
        by_key = self._tokens.by_key
        return [gram for key in values.by_key(by_key) for gram in by_key[key]]

    def find(self, values: ValueList) -> list[Hit]:
        """The best hits that do not overlap, in the order of the text."""
        if id(values) not in self._found:
            self._found[id(values)] = (values, _best(self._propose(values)) if len(values) else [])
        return self._found[id(values)][1]

    def _propose(self, values: ValueList) -> list[Hit]:
        hits = []
        for grams, similarity in ((self._tokens.by_key, 1.0), (self._inflected, _INFLECTED)):
            for key, forms in values.by_key(grams).items():
                hits += [self._as_typed(gram.span, forms, similarity) for gram in grams[key]]
        for key, (form, similarity) in values.near_spelling(list(self._slips)).items():
            if similarity < 1:
                hits += [Hit(gram.span, (form,), similarity) for gram in self._slips[key]]
        return [hit for hit in hits if hit.forms]

    def _as_typed(self, span: Span, forms: Sequence[Form], similarity: float) -> Hit:
        """Let punctuation and accents, which the key drops, choose among its forms ("A+", "A-")."""
        text = self._tokens.turn.text(span.side)
        signed = text[span.start : span.end] + _AFTER_SIGNS.split(text[span.end : span.end + 3])[0]
        negative = "-" + signed if text[: span.start].endswith("-") else signed
        forms = [form for form in forms if signs_agree(signed, form.text) or signs_agree(negative, form.text)]
        for after in range(min(_MAX_PUNCTUATION, len(text) - span.end), -1, -1):
            for before in range(min(1, span.start), -1, -1):
                words = text[span.start - before : span.end + after]
                typed = [form for form in forms if identity_key(form.text) == identity_key(words)]
                if typed and words == words.strip():
                    # A value's own spelling outranks another value's synonym.
                    own = [form for form in typed if form.text == form.value]
                    return _hit(Span(span.side, span.start - before, span.end + after), own or typed, 1.0)
        return _hit(span, forms, similarity)

    @cached_property
    def _inflected(self) -> dict[str, list[Gram]]:
        found: dict[str, list[Gram]] = {}
        for gram in self._tokens.grams:
            if gram.words <= _LONGEST_SLIP_WORDS:
                for key in _inflections(gram):
                    found.setdefault(key, []).append(gram)
        return found

    @cached_property
    def _slips(self) -> dict[str, list[Gram]]:
        found: dict[str, list[Gram]] = {}
        for gram in self._tokens.grams:
            if gram.span.side == USER and gram.words <= _LONGEST_SLIP_WORDS and self._may_be_slip(gram):
                found.setdefault(gram.key, []).append(gram)
        return found

    def _may_be_slip(self, gram: Gram) -> bool:
        if len(gram.key) < _SHORTEST_SLIP or gram.key.isdigit():
            return False
        ids = self._tokens.ids[self._tokens.covering(gram.span)].tolist()
        return len(ids) > gram.words or max(ids, default=0) >= _COMMON_WORD


def _hit(span: Span, forms: Sequence[Form], similarity: float) -> Hit:
    return Hit(span, tuple({form.value: form for form in forms}.values()), similarity)


def _best(hits: list[Hit]) -> list[Hit]:
    def strength(hit: Hit) -> float:
        # A wrong letter costs more than a right one earns, so a longer hit cannot win by its slips.
        return min(hit.span.end - hit.span.start, len(hit.forms[0].text) + 2) * (3 * hit.similarity - 2)

    kept: list[Hit] = []
    taken: set[tuple[int, int]] = set()
    for hit in sorted(hits, key=lambda hit: (-strength(hit), hit.span)):
        characters = [(hit.span.side, place) for place in range(hit.span.start, hit.span.end)]
        if taken.isdisjoint(characters):
            taken.update(characters)
            kept.append(hit)
    return sorted(kept, key=lambda hit: hit.span)
