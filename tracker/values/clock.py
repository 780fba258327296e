"""From a time as said to a time of day: the half of the day, and the slot's hours."""

import re
from datetime import datetime

from ontology_store.schema import Slot
from tracker.values.resolution import Resolution
from tracker.values.surroundings import REACH, joins_choice, joins_range
from tracker.values.times import Time, find_times
from tracker.values.words import Found, split_words

_DAY = 24 * 60
_NOON = 12 * 60
_WRITTEN = re.compile(r"(\d\d?):(\d\d)")
# The middle of each part of the day, as an hour. A bare hour takes the reading that is closer to it.
_DAY_PARTS = {"morning": 7, "breakfast": 8, "brunch": 11, "lunch": 13, "lunchtime": 13, "afternoon": 15}
_DAY_PARTS |= {"evening": 19, "dinner": 19, "supper": 19, "night": 22.5, "tonight": 22.5, "tonite": 22.5}
# Not the greetings, nor the night in "a night" and "per night", which is a unit.
_DAY_PART = re.compile(
    rf"(?<!good )(?:(?<!\ba )(?<!per )(?<!one )(?<!\d[ -])|(?!night))\b({'|'.join(_DAY_PARTS)})\b(?:ing)?",
    re.IGNORECASE,
)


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
            return min(readings, key=lambda minutes: sign * (minutes - partner) % _DAY or _DAY)
    return None


def _by_day_part(text: str, found: Found[Time], others: list[Found[Time]], readings: list[int]) -> int | None:
    """The half that the nearest part of the day gives, unless that belongs to another time."""
    cues = [
        cue
        for cue in _DAY_PART.finditer(text, max(0, found.start - 2 * REACH), found.end + 2 * REACH)
        if not any(other.start <= cue.start() < other.end for other in others)
        and not (cue.start() == 0 and text[cue.end() : cue.end() + 1] in (",", "!"))
    ]
    if not cues:
        return None
    cue = min(cues, key=lambda cue: max(found.start - cue.end(), cue.start() - found.end))
    middle = _DAY_PARTS.get(cue[1].lower(), 12) * 60
    chosen = _closest(readings, middle)
    # In "tomorrow morning at 9, back at 5" the morning is over by the second time.
    between = [other for other in others if cue.end() <= other.start < found.start]
    passed = any(_closest(_readings(other.value), middle) > chosen + 60 for other in between)
    return None if middle < _NOON and passed else chosen


def _is_open(slot: Slot, minutes: int) -> bool:
    first, last = map(_minutes, slot.hours or (None, None))
    if first is None or last is None:
        return True
    return first <= minutes <= last if first <= last else minutes >= first or minutes <= last


def _choose(slot: Slot, text: str, found: Found[Time], near: str | None) -> int:
    readings = _readings(found.value)
    if len(readings) == 1:
        return readings[0]
    others = [
        other
        for other in find_times(split_words(text))
        if not other.value.period and (other.end <= found.start or other.start >= found.end)
    ]
    for cue in (_by_partner, _by_day_part):
        if (minutes := cue(text, found, others, readings)) is not None:
            return minutes
    readings = [minutes for minutes in readings if _is_open(slot, minutes)] or readings
    held = _minutes(near)
    return readings[0] if held is None else _closest(readings, held)


def resolve_time(slot: Slot, text: str, found: Found[Time], now: datetime, near: str | None) -> Resolution:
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
