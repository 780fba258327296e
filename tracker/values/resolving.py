"""From a span of a message to the value that a slot would hold."""

import re
from collections.abc import Callable
from dataclasses import replace
from datetime import datetime, timedelta
from functools import lru_cache, partial
from itertools import pairwise

from ontology_store.schema import Slot
from tracker.values.clock import resolve_time
from tracker.values.codes import write_code
from tracker.values.date_phrases import find_date_phrases
from tracker.values.dates import find_dates
from tracker.values.days import Day, beside, resolve_day
from tracker.values.digits import write_digits
from tracker.values.emails import write_email
from tracker.values.measures import find_measures
from tracker.values.money import number_finder
from tracker.values.numbers import Readings, resolve_number
from tracker.values.parties import read_party
from tracker.values.resolution import Resolution
from tracker.values.surroundings import (
    REACH,
    Finder,
    find_within,
    joins_choice,
    joins_range,
    neighbours,
    relation_at,
)
from tracker.values.time_phrases import find_time_phrases
from tracker.values.times import Time
from tracker.values.units import slot_scale
from tracker.values.words import Found, T, split_words

# A span with more values than this is not one answer, and reading on would only cost time.
_MOST_VALUES = 8
_DAY = 24 * 60
_WRITTEN_CODE = re.compile(r"[A-Z0-9]+(?:-[A-Z0-9]+| [A-Z0-9]{2,})*")
# The only written times that could be taken for a bare hour.
_WRITTEN_MORNING = re.compile(r"1[0-2]:[0-5][0-9]")
_WRITERS = {"digits": write_digits, "code": write_code, "email": write_email}


@lru_cache(maxsize=256)
def _values_at(find: Finder[T], text: str, start: int, end: int) -> list[Found[T]]:
    """The values in a span, each widened to the whole phrase where the span cut it short."""
    inside = find_within(find, text, start, end, trusted=True)
    # A short text is read whole, so that all its spans share one reading.
    around = find_within(
        find, text, *((0, len(text)) if len(text) < 3 * REACH else (start - REACH, end + REACH))
    )
    around = [item for item in around if item.start < end and start < item.end]
    widened: list[Found[T]] = []
    for item in inside[:_MOST_VALUES] or around[:_MOST_VALUES]:
        whole = next((other for other in around if _completes(other, item)), item)
        if not widened or whole.start >= widened[-1].end:
            widened.append(whole)
    return widened


def _completes(whole: Found[T], part: Found[T]) -> bool:
    # "The evening" in "for 2 in the evening" was not cut short: the 2 is a count.
    if isinstance(part.value, Time) and part.value.period and whole.start < part.start:
        return False
    # The same words may mean more in their place: the 2 in "2 or 3 weeks".
    return whole.start <= part.start and part.end <= whole.end


@lru_cache(maxsize=4096)
def _measure_finder(name: str, description: str) -> Finder[Readings] | None:
    scale = slot_scale(name, description)
    return partial(find_measures, scale) if scale else None


def _numbers_at(slot: Slot, text: str, start: int, end: int) -> list[Found[Readings]]:
    if find := _measure_finder(slot.name, slot.description):
        return _values_at(find, text, start, end)
    # People are added up only where the span takes them all in: a slot may count the adults alone.
    if party := read_party(split_words(text[start:end], True)):
        return [Found(start, end, party)]
    return _values_at(number_finder(slot.name, slot.description), text, start, end)


def _days_of_times(text: str, start: int, end: int, now: datetime) -> list[Found[Day]]:
    """The day that "in two hours" falls on."""
    days = []
    for found in find_within(find_time_phrases, text, start, end):
        if (minutes := found.value.from_now) is not None and abs(minutes) < _DAY:
            day = (timedelta(hours=now.hour, minutes=now.minute + minutes)).days
            days.append(Found(found.start, found.end, Day(plus_days=day)))
    return days


def _with_month(text: str, found: Found[Day]) -> Day:
    """A bare day takes its month from the other end of "the 3rd to the 5th of May"."""
    said = found.value
    if said.day is None or said.month is not None or said.months_on is not None:
        return said
    for other in neighbours(find_dates, text, found):
        first, second = sorted((found, other), key=lambda day: day.start)
        if joins_range(text, first.start, first.end, second.start) or joins_choice(
            text, first.end, second.start
        ):
            return beside(said, other.value, is_first=first is found)
    return said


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
        numbers = _numbers_at(slot, text, start, end)
        return _settle(text, numbers, lambda found: resolve_number(slot, found.value), amount=True)
    if slot.type == "date":
        dates = _values_at(find_date_phrases, text, start, end) or _days_of_times(text, start, end, now)
        return _settle(
            text, dates, lambda found: resolve_day(slot, _with_month(text, found), now.date()), amount=False
        )
    if slot.type == "time":
        times = _values_at(find_time_phrases, text, start, end)
        return _settle(text, times, lambda found: resolve_time(slot, text, found, now, near), amount=False)
    return Resolution(_WRITERS[slot.format](text[start:end]) if slot.format else None)


def written_value(slot: Slot, value: str, now: datetime) -> Resolution:
    """The same for a whole string that a bot or a label gives. One in the written form means just that."""
    if slot.format == "code" and _WRITTEN_CODE.fullmatch(value):
        return Resolution(value)
    if slot.type == "time" and _WRITTEN_MORNING.fullmatch(value):
        value += " pm" if value.startswith("12") else " am"
    return resolve_typed(slot, value, 0, len(value), now)
