"""Every stretch of a message that could be a typed value. The scorer judges them, so recall comes first."""

from collections.abc import Callable, Sequence
from typing import Any

from tracker.values.codes import find_codes
from tracker.values.date_references import find_dates_and_references
from tracker.values.digits import find_digits
from tracker.values.emails import find_emails
from tracker.values.numbers import find_numbers
from tracker.values.times import find_times
from tracker.values.words import Words, split_words

_FINDERS: dict[str, Callable[[Words], Sequence[tuple[Any, ...]]]] = {
    "number": find_numbers,
    "date": find_dates_and_references,
    "time": find_times,
    "digits": find_digits,
    "code": find_codes,
    "email": lambda words: find_emails(words.text),
}


def find_typed(text: str, kind: str) -> list[tuple[int, int]]:
    """Starts and ends, for a slot type or a text format. The spans are maximal, in order and apart."""
    return [(found[0], found[1]) for found in _FINDERS[kind](split_words(text, False))]
