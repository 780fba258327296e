"""From a span of a message to the value that a slot would hold."""

from collections.abc import Callable
from dataclasses import replace
from datetime import datetime
from itertools import pairwise

from ontology_store.schema import Slot
from tracker.values.clock import resolve_time
from tracker.values.codes import write_code
from tracker.values.dates import find_dates
from tracker.values.days import resolve_day
from tracker.values.digits import write_digits
from tracker.values.emails import write_email
from tracker.values.numbers import find_numbers, resolve_number
from tracker.values.resolution import Resolution
from tracker.values.surroundings import REACH, joins_choice, joins_range, relation_at
from tracker.values.times import find_times
from tracker.values.words import Found, T, Words, split_words

_WRITERS = {"digits": write_digits, "code": write_code, "email": write_email}


def _scanned(
    find: Callable[[Words], list[Found[T]]], text: str, start: int, end: int, trusted: bool
) -> list[Found[T]]:
    found = find(split_words(text[start:end], trusted))
    return [Found(start + item.start, start + item.end, item.value) for item in found]


def _values_at(find: Callable[[Words], list[Found[T]]], text: str, start: int, end: int) -> list[Found[T]]:
    """The values in a span, each widened to the whole phrase where the span cut it short."""
    inside = _scanned(find, text, start, end, trusted=True)
    around = _scanned(find, text, max(0, start - REACH), end + REACH, trusted=False)
    around = [item for item in around if item.start < end and start < item.end]
    if not inside:
        return around
    widened = []
    for item in inside:
        whole = next((other for other in around if other.start <= item.start and item.end <= other.end), item)
        if not widened or whole.start >= widened[-1].end:
            widened.append(whole)
    return widened


def _settle(
    text: str, found: list[Found[T]], resolve: Callable[[Found[T]], Resolution], amount: bool
) -> Resolution:
    """One answer for all the values that a span holds."""
    if any(joins_range(text, first.start, first.end, second.start) for first, second in pairwise(found)):
        return Resolution(reason="range")
    if len(found) > 1 and joins_choice(text, found[0].end, found[1].start):
        values = tuple(dict.fromkeys(filter(None, (resolve(item).value for item in found))))
        if len(values) > 1:
            return Resolution(reason="several", candidates=values)
    # "Next week, say the 12th" and "the evening, at 7" narrow a period down.
    resolution = Resolution()
    for item in found:
        resolution = resolve(item)
        if resolution.value is not None:
            return replace(resolution, relation=relation_at(text, item.start, item.end, amount))
        if resolution.reason != "range":
            break
    return resolution


def resolve_typed(
    slot: Slot, text: str, start: int, end: int, now: datetime, near: str | None = None
) -> Resolution:
    """What `text[start:end]` comes to for a number, date, time or formatted text slot.

    The words round the span count too. `near` is the value that the slot holds or was just offered,
    which settles the half of the day for a bare hour.
    """
    if slot.type == "number":
        numbers = _values_at(find_numbers, text, start, end)
        return _settle(text, numbers, lambda found: resolve_number(slot, found.value), amount=True)
    if slot.type == "date":
        dates = _values_at(find_dates, text, start, end)
        return _settle(text, dates, lambda found: resolve_day(slot, found.value, now.date()), amount=False)
    if slot.type == "time":
        times = _values_at(find_times, text, start, end)
        return _settle(text, times, lambda found: resolve_time(slot, text, found, now, near), amount=False)
    return Resolution(_WRITERS[slot.format](text[start:end]) if slot.format else None)


def written_value(slot: Slot, value: str, now: datetime) -> Resolution:
    """The same for a whole string that a bot or a label gives."""
    return resolve_typed(slot, value, 0, len(value), now)
