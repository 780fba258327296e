"""From a time as said to a time of day: the half of the day, and the slot's hours."""

import re
from datetime import datetime

from ontology_store.schema import Slot
from tracker.values.resolution import Resolution
from tracker.values.surroundings import REACH, joins_choice, joins_range, neighbours
from tracker.values.times import Time, find_times
from tracker.values.words import Found

_DAY = 24 * 60
_NOON = 12 * 60
_WRITTEN = re.compile(r"(\d\d?):(\d\d)")
# The middle of each part of the day, as an hour. A bare hour takes the reading that is closer to it.
_DAY_PARTS = {"morning": 6.75, "afternoon": 15, "evening": 19, "night": 22, "tonight": 21.5, "tonite": 21.5}
_MEALS = {"breakfast": 8, "brunch": 11, "lunch": 13, "dinner": 19, "supper": 19}
_DAY_PART = re.compile(rf"\b(?:{'|'.join(_DAY_PARTS | _MEALS)})\b", re.IGNORECASE | re.ASCII)
# A greeting, or the night in "a night" and "per night", which is a unit.
_NO_CUE = re.compile(r"(?:good \w+|(?:\b(?:a|per|one)|\d)[ -]night)$", re.IGNORECASE)
_SAME_CLAUSE = re.compile(r"[\w ]{1,30}")
_CHANGE = re.compile(r"\b(?:mov|chang|push|shift|switch|reschedul|bring|bump)", re.IGNORECASE)
_LONGEST_RANGE = 10 * 60
_GREETING_GAP = 12


def _minutes(written: str | None) -> int | None:
    match = _WRITTEN.fullmatch(written or "")
    return int(match[1]) * 60 + int(match[2]) if match else None


def _readings(time: Time) -> list[int]:
    """The minutes of the day that it could be, the likelier first."""
    if time.half == "24":
        return [(time.hour * 60 + time.minute) % _DAY]
    am = (time.hour % 12 * 60 + time.minute) % _DAY
    pm = (am + _NOON) % _DAY
    if time.half is None:
        return [am, pm] if 8 <= time.hour <= 11 else [pm, am]
    if time.half == "am" and time.hour == 12 and time.minute < 0:
        return [pm]  # "Quarter to 12 in the morning" is before noon.
    return [am if time.half == "am" or (time.half == "night" and time.hour % 12 < 5) else pm]


def _closest(readings: list[int], target: float) -> int:
    return min(readings, key=lambda minutes: min((minutes - target) % _DAY, (target - minutes) % _DAY))


def _by_partner(text: str, found: Found[Time], others: list[Found[Time]], readings: list[int]) -> int | None:
    """The half that follows from the other end of "7 to 9 pm", or the other choice in "7 or 8 pm"."""
    for other in others:
        if other.value.half is None:
            continue
        partner = _readings(other.value)[0]
        first, second = sorted((found, other), key=lambda time: time.start)
        if joins_choice(text, first.end, second.start):
            return _closest(readings, partner)
        if joins_range(text, first.start, first.end, second.start):
            sign = 1 if other is first else -1
            length, minutes = min(
                (sign * (minutes - partner) % _DAY or _DAY, minutes) for minutes in readings
            )
            # "Move it from 7 pm to 6" is a change, which may go backwards.
            is_change = length > _LONGEST_RANGE or _CHANGE.search(
                text, max(0, first.start - REACH), first.start
            )
            return _closest(readings, partner) if is_change else minutes
    return None


def _is_cue(text: str, cue: re.Match[str], found: Found[Time], others: list[Found[Time]]) -> bool:
    if cue[0].lower() in _MEALS:
        return bool(_SAME_CLAUSE.fullmatch(text, cue.end(), found.start))
    if (
        cue.start() == 0
        and text.startswith((",", "!"), cue.end())
        and found.start - cue.end() > _GREETING_GAP
    ):
        return False
    is_taken = any(other.start <= cue.start() < other.end for other in others)
    return not is_taken and not _NO_CUE.search(text, max(0, cue.start() - len("good ")), cue.end())


def _by_day_part(text: str, found: Found[Time], others: list[Found[Time]], readings: list[int]) -> int | None:
    """The half that the nearest part of the day gives, unless that belongs to another time."""
    named = _DAY_PART.finditer(text, max(0, found.start - 2 * REACH), found.end + 2 * REACH)
    cues = [cue for cue in named if _is_cue(text, cue, found, others)]
    if not cues:
        return None
    cue = min(cues, key=lambda cue: max(found.start - cue.end(), cue.start() - found.end))
    middle = (_DAY_PARTS | _MEALS)[cue[0].lower()] * 60
    chosen = _closest(readings, middle)
    # In "tomorrow morning at 9, back at 5" the morning is over by the second time.
    between = [other for other in others if cue.end() <= other.start < found.start]
    passed = any(_closest(_readings(other.value), middle) > chosen + 60 for other in between)
    return None if middle < _NOON and passed else chosen


def _is_open(slot: Slot, minutes: int) -> bool:
    first, last = map(_minutes, slot.hours or (None, None))
    if first is None or last is None:
        return True
    return (minutes - first) % _DAY <= last - first + _DAY * (last < first)


def _choose(slot: Slot, text: str, found: Found[Time], near: str | None) -> int:
    readings = _readings(found.value)
    if len(readings) == 1:
        return readings[0]
    others = [other for other in neighbours(find_times, text, found) if not other.value.period]
    for cue in (_by_partner, _by_day_part):
        if (minutes := cue(text, found, others, readings)) is not None:
            return minutes
    readings = [minutes for minutes in readings if _is_open(slot, minutes)] or readings
    held = _minutes(near)
    return readings[0] if held is None else _closest(readings, held)


def resolve_time(slot: Slot, text: str, found: Found[Time], now: datetime, near: str | None) -> Resolution:
    if found.value.unknown:
        return Resolution()
    if found.value.period:
        return Resolution(reason="range")
    if found.value.from_now is None:
        minutes = _choose(slot, text, found, near)
    else:
        minutes = (now.hour * 60 + now.minute + found.value.from_now) % _DAY
    written = f"{minutes // 60:02}:{minutes % 60:02}"
    return (
        Resolution(written)
        if _is_open(slot, minutes)
        else Resolution(reason="out_of_range", candidates=(written,))
    )
