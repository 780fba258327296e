"""From the tagger's output to spans of text, and from a span to what it means for its slot."""

import math
import re
from dataclasses import dataclass
from typing import get_args
from unicodedata import normalize

import numpy as np

from ontology_store.runtime import Array
from tracker.dialogue import Role
from tracker.models.base import Span
from tracker.models.hybrid.features import Row
from tracker.models.hybrid.hits import Hit
from tracker.models.hybrid.tokens import MAX_SPANS
from tracker.slot_values import take_value
from tracker.values.numbers import MONEY
from tracker.values.resolution import Resolution

OUTSIDE, BEGIN, INSIDE = range(3)
ROLES: tuple[Role, ...] = get_args(Role)

# Low, because a span that is never proposed cannot be chosen, while a wrong one can be turned down.
_PROPOSED = 0.2
# An article with a capital may be part of a name that has one too: "An Nguyen", "The Hague".
_WRAPPING = re.compile(
    r"""[\s"“”‘’',;:]*(?:(?:the|an?)\s+(?=\w)|(?:The|An?)\s+(?=[a-z]))?(.*?)[\s"“”‘’',;:!?]*""", re.S
)
# Not that of "the 5th", "the other day" or "a couple".
_SPARE_ARTICLE = re.compile(r"the\s+(?!other\b)(?=\S+\s+\S)", re.I)
_CURRENCY = re.compile(rf"\s*(?:{'|'.join(sorted(MONEY))})\b", re.I)


@dataclass(frozen=True, slots=True)
class Tagged:
    span: Span
    role: Role
    p: float


def tagged_spans(row: Row, tags: Array, roles: Array) -> list[Tagged]:
    """Whole words that the tagger gives to the row's slot, in the order of the text."""
    tokens = row.scene.tokens
    if tags[: len(tokens), OUTSIDE].min() >= math.log(1 - _PROPOSED):
        return []
    tags, roles = np.exp(tags), np.exp(roles)
    within = 1 - tags[: len(tokens), OUTSIDE]
    runs: list[list[int]] = []
    for first in np.flatnonzero(within > _PROPOSED).tolist():
        if tokens.continues[first] or tokens.offsets[first][1] == 0:
            continue
        last = first
        while tokens.continues[last + 1]:
            last += 1
        if runs and runs[-1][1] == first - 1 and tags[first, INSIDE] > tags[first, BEGIN]:
            runs[-1][1] = last
        else:
            runs.append([first, last])
    found = []
    for first, last in runs[-MAX_SPANS:]:
        sure = [k for k in range(first, last + 1) if within[k] > 0.5 or tokens.continues[k]]
        # Doubtful words at the edges are left off, unless the whole span is doubtful.
        if sure and not tokens.continues[sure[0]]:
            first, last = sure[0], next(k for k in reversed(sure) if _word_is_sure(row, within, k))
        role = ROLES[int(roles[first : last + 1].sum(axis=0).argmax())]
        found.append(Tagged(tokens.span(first, last), role, float(within[first : last + 1].mean())))
    return found


def _word_is_sure(row: Row, within: Array, piece: int) -> bool:
    while row.scene.tokens.continues[piece]:
        piece -= 1
    return bool(within[piece] > 0.5)


def hit_meaning(hit: Hit) -> Resolution:
    if len(hit.forms) > 1:
        return Resolution(reason="ambiguous", candidates=tuple(form.value for form in hit.forms))
    return Resolution(hit.forms[0].value)


def unwrapped(row: Row, span: Span) -> Span:
    """The span without quotes or a leading article."""
    match = _WRAPPING.fullmatch(row.scene.tokens.words(span))
    return Span(span.side, span.start + match.start(1), span.start + match.end(1)) if match else span


def as_said(row: Row, span: Span) -> Span:
    """A typed value's words with the currency after them, and without an article that they can spare."""
    text = row.scene.turn.text(span.side)
    start = match.end() if (match := _SPARE_ARTICLE.match(text, span.start, span.end)) else span.start
    money = _CURRENCY.match(text, span.end) if row.slot.type == "number" else None
    return Span(span.side, start, money.end() if money else span.end)


def meaning_as_said(row: Row, span: Span) -> Resolution:
    """What a tagged span comes to by its own words."""
    if row.grammar:
        meaning = row.typed.get(span) or row.resolve(span)
    else:
        words = normalize("NFC", " ".join(row.scene.tokens.words(span).split()))
        meaning = take_value(row.slot, row.values, words, row.scene.turn.now)
    return meaning if meaning.value or meaning.reason else Resolution(reason="ambiguous")


def named_values(row: Row, span: Span) -> list[tuple[str, Span]]:
    """The values that a tagged span names: the hits in it, or else its own words."""
    found = [(hit_meaning(hit).value, hit.span) for hit in row.hits if hit.span.overlaps(span)]
    found += [
        (meaning.value, as_said(row, typed)) for typed, meaning in row.typed.items() if typed.overlaps(span)
    ]
    bare = unwrapped(row, span)
    # "New York" is not the listed "York".
    if row.slot.type in ("entity", "text") and len(found) == 1 and not row.grammar:
        found = [item for item in found if item[1].start <= bare.start and bare.end <= item[1].end]
    if not found and row.slot.type != "boolean":
        found = [(meaning_as_said(row, bare).value, bare)]
    return [(value, place) for value, place in found if value]
