"""Every stretch of a message that could be a typed value. The scorer judges them, so recall comes first."""

from dataclasses import dataclass
from functools import lru_cache
from typing import Literal

from tracker.values.codes import find_codes
from tracker.values.date_references import find_dates_and_references
from tracker.values.digits import find_digits
from tracker.values.emails import find_emails
from tracker.values.numbers import find_numbers
from tracker.values.times import find_times
from tracker.values.words import split_words

SpanType = Literal["number", "date", "time", "digits", "code", "email"]


@dataclass(frozen=True, slots=True)
class TypedSpan:
    type: SpanType
    start: int
    end: int


@lru_cache(maxsize=2048)
def _find(text: str) -> tuple[TypedSpan, ...]:
    words = split_words(text)
    return (
        *[TypedSpan("number", found.start, found.end) for found in find_numbers(words)],
        *[TypedSpan("date", found.start, found.end) for found in find_dates_and_references(words)],
        *[TypedSpan("time", found.start, found.end) for found in find_times(words)],
        *[TypedSpan("digits", found.start, found.end) for found in find_digits(words)],
        *[TypedSpan("code", *span) for span in find_codes(words)],
        *[TypedSpan("email", *span) for span in find_emails(text)],
    )


def find_typed(text: str) -> list[TypedSpan]:
    """Spans of one type are maximal, in order and apart. Spans of different types may overlap."""
    return list(_find(text))
