"""Where a turn spells out a listed value, exactly or nearly. A hit only proposes; the scorer judges."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import accumulate

from ontology_store.lookup import Form, Snapshot, ValueList
from ontology_store.text import identity_key
from tracker.models.base import USER, Span
from tracker.models.hybrid.tokens import Gram, Tokens
from tracker.slot_values import signs_agree

# Lists of this length hold most common words, so a hit in one says little.
LONG_LIST = 2000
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


def _inflections(key: str) -> list[str]:
    if len(key) < 3 or not key[-1].isalpha():
        return []
    keys = [key + "s", "the" + key, key + "es"]
    if key[-1] == "s":
        stems = (key[:-1], key.removesuffix("es"), key.removesuffix("ies") + "y")
        keys += [stem for stem in stems if len(stem) > 2 and stem != key]
    elif key[-1] == "y":
        keys.append(key[:-1] + "ies")
    return keys


class HitFinder:
    def __init__(self, tokens: Tokens, ontology: Snapshot) -> None:
        self._tokens = tokens
        self._ontology = ontology
        self._found: dict[int, tuple[ValueList, list[Hit]]] = {}

    @cached_property
    def _listed(self) -> Mapping[str, Mapping[str, Sequence[Form]]]:
        return self._ontology.lists_with(self._tokens.by_key.keys())

    @cached_property
    def exact(self) -> dict[str, list[Span]]:
        """For every slot whose listed forms are said, where. It costs nothing for the others."""
        spelling = self._tokens.spelling
        return {slot: [span for key in keys for span in spelling(key)] for slot, keys in self._listed.items()}

    def find(self, slot: str) -> list[Hit]:
        """The best hits that do not overlap, in the order of the text."""
        values = self._ontology.values(slot)
        if id(values) not in self._found:
            self._found[id(values)] = (values, _best(self._propose(slot, values)) if len(values) else [])
        return self._found[id(values)][1]

    def _propose(self, slot: str, values: ValueList) -> list[Hit]:
        tokens, inflected = self._tokens, self._inflected
        hits = [
            self._as_typed(span, forms, 1.0)
            for key, forms in self._listed.get(slot, {}).items()
            for span in tokens.spelling(key)
        ]
        for key, forms in values.by_key(inflected.keys()).items():
            hits += [self._as_typed(span, forms, _INFLECTED) for span in tokens.spelling(inflected[key])]
        for key, (form, similarity) in values.near_spelling(list(self._slips)).items():
            if similarity < 1:
                hits += [Hit(span, (form,), similarity) for span in tokens.spans(self._slips[key])]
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
    def _short(self) -> list[tuple[str, list[Gram]]]:
        grams = self._tokens.by_key.items()
        return [item for item in grams if item[1][0][1] - item[1][0][0] < _LONGEST_SLIP_WORDS]

    @cached_property
    def _inflected(self) -> dict[str, str]:
        """The key that was said, by each key that it may stand for."""
        return {other: key for key, _ in self._short for other in _inflections(key)}

    @cached_property
    def _slips(self) -> dict[str, list[Gram]]:
        """The user's runs of words that hold a rare one."""
        tokens = self._tokens
        ids: list[int] = tokens.ids.tolist()
        pieces = [ids[tokens.covering(span)] if span.side == USER else [] for span, _ in tokens.whole_words]
        rare = list(accumulate((len(x) > 1 or sum(x) >= _COMMON_WORD for x in pieces), initial=0))
        return {
            key: slips
            for key, grams in (self._short if rare[-1] else ())
            if len(key) >= _SHORTEST_SLIP
            and not key.isdigit()
            and (slips := [(first, last) for first, last in grams if rare[last + 1] > rare[first]])
        }


def _hit(span: Span, forms: Sequence[Form], similarity: float) -> Hit:
    return Hit(span, tuple({form.value: form for form in forms}.values()), similarity)


def _best(hits: list[Hit]) -> list[Hit]:
    def strength(hit: Hit) -> float:
        # A wrong letter costs more than a right one earns, so a longer hit cannot win by its slips.
        return min(hit.span.end - hit.span.start, len(hit.forms[0].text) + 2) * (3 * hit.similarity - 2)

    kept: list[Hit] = []
    taken: set[tuple[int, int]] = set()
    for hit in sorted(hits, key=lambda hit: (-strength(hit), hit.span, hit.forms[0].text)):
        characters = [(hit.span.side, place) for place in range(hit.span.start, hit.span.end)]
        if taken.isdisjoint(characters):
            taken.update(characters)
            kept.append(hit)
    return sorted(kept, key=lambda hit: hit.span)
