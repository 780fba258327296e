"""Times of day as they are said. Which half of the day a bare hour lies in is left to `clock`."""

import re
from typing import NamedTuple

from tracker.values.numbers import read_amount
from tracker.values.numerals import CARDINALS, ZEROS, Items, figure, read_pair, read_small
from tracker.values.words import Found, Read, Words, ends_phrase, scan, skip, wordset


class Time(NamedTuple):
    hour: int = 0
    minute: int = 0
    """Negative in "ten to five"."""
    half: str | None = None
    """One of "am", "pm", "night", or "24" for the 24-hour clock. None where the words leave it open."""
    from_now: int | None = None
    """Minutes, for a time that is given by its distance."""
    period: bool = False
    unknown: bool = False
    """The words leave out the hour or what it is counted from: "ten past", "an hour later"."""


_PERIOD = Time(period=True)
_NAMED = {"noon": Time(12, 0, "24"), "midday": Time(12, 0, "24"), "midnight": Time(0, 0, "24")}
_HALVES = {
    "morning": "am",
    "afternoon": "pm",
    "arvo": "pm",
    "evening": "pm",
    "night": "night",
    "tonight": "night",
}
_SUFFIXES = {"am": "am", "pm": "pm", "noon": "pm", "midday": "pm", "midnight": "night"}
_PERIODS = frozenset(_HALVES) | wordset("mornings afternoons evenings lunchtime dinnertime teatime")
_DIRECTIONS = {"past": 1, "after": 1, "to": -1, "till": -1, "til": -1, "before": -1, "of": -1}
_NOW = wordset("now asap immediately")
TIME_OPENERS = frozenset({*CARDINALS, *_NAMED, *_PERIODS, *_NOW, *ZEROS})
TIME_OPENERS |= wordset("a an in the half quarter right straight early late mid as")
_FIGURES = re.compile(r"(\d\d?)[:.]?(\d\d)(?::\d\d)?")


def _on_clock(hour: int, minute: int, padded: bool) -> Time | None:
    if minute > 59 or hour > 24:
        return None
    return Time(hour % 24, minute, "24" if padded or not 1 <= hour <= 12 else None)


def _read_minutes(words: Words, index: int) -> Read[int]:
    """The minutes that follow an hour as a word of their own."""
    items = words.items
    word = items[index]
    if word == "hundred":
        return read_pair(items, index + 1) or (index + 1, 0)
    if word == "h" and words.touches(index):
        minutes = figure(items[index + 1], 2) if words.touches(index + 1) else None
        return (index + 1, 0) if minutes is None else (index + 2, minutes)
    if len(word) == 2 and word.isdecimal():
        # "7 15" is as likely two numbers.
        return (index + 1, int(word)) if words.trusted or items[index + 1] in _SUFFIXES else None
    pair = read_pair(items, index)
    return pair if pair and pair[1] < 60 else None


def _read_face(words: Words, index: int) -> Read[Time]:
    """An hour, with any minutes after it."""
    items = words.items
    word = items[index]
    if word in _NAMED:
        return index + 1, _NAMED[word]
    if len(word) > 2 and (match := _FIGURES.fullmatch(word)):
        time = _on_clock(int(match[1]), int(match[2]), word[0] == "0")
        return (index + 1, time) if time else None
    padded = word in ZEROS and 0 < CARDINALS.get(items[index + 1], 0) < 10
    hour = read_small(items, index + padded)
    if not hour:
        return None
    end, minute = _read_minutes(words, hour[0]) or (hour[0], 0)
    time = _on_clock(hour[1], minute, padded or word[0] == "0")
    return (end, time) if time and (hour[1] or end > hour[0] or word == "00") else None


def _read_offset(words: Words, index: int) -> Read[int]:
    """The minutes that come before an hour: "quarter to", "ten past", "half"."""
    items = words.items
    at = skip(items, index, "a")
    if items[at] == "half":
        is_before = items[at + 1] in ("to", "till", "til")
        return (at + 2, -30) if is_before else (skip(items, at + 1, "past"), 30)
    count = (at + 1, 15) if items[at] == "quarter" else read_small(items, index)
    if not count or not 0 < count[1] < 60:
        return None
    link = skip(items, count[0], "minute")
    sign = _DIRECTIONS.get(items[link])
    if not sign:
        return None
    if items[at] != "quarter" and link == count[0] and items[link] != "past":
        # "3 to 5" and "from ten to five" are two times, and "2 after 6" is a count and a time.
        usual = (20, 25) if items[index].isdecimal() else (5, 10, 20, 25)
        if (
            count[1] not in usual
            or items[index - 1] in ("from", "between")
            or items[link] in ("of", "before")
        ):
            return None
    return link + 1, sign * count[1]


def _read_half(words: Words, index: int, time: Time) -> tuple[int, Time]:
    """The words after a time that close it: "o'clock", "pm", "in the evening"."""
    items = words.items
    end = skip(items, index, "oclock")
    half = None
    suffix = end + (items[end] == "ish")
    if items[suffix] in _SUFFIXES:
        end, half = suffix + 1, _SUFFIXES[items[suffix]]
    elif items[end] in ("a", "p") and words.touches(end):
        end, half = end + 1, items[end] + "m"
    after = max(end, suffix)
    part = skip(items, after, "in", "at", "the")
    # In "for 2 in the evening 6:30" the part of the day has a time of its own.
    if (
        part > after
        and (items[part] in _HALVES or items[part] in ("am", "pm"))
        and ":" not in items[part + 1][1:]
    ):
        end, half = part + 1, half or _HALVES.get(items[part], items[part])
    return end, time._replace(half=half) if half and 1 <= time.hour <= 12 else time


def read_clock(words: Words, index: int) -> Read[Time]:
    offset = _read_offset(words, index)
    face = _read_face(words, offset[0]) if offset else None
    if offset and face and not face[1].minute:
        return _read_half(words, face[0], face[1]._replace(minute=offset[1]))
    face = _read_face(words, index)
    if not face:
        return None
    end, time = _read_half(words, *face)
    # A loose span such as "4 people at 7" holds a count before its time.
    is_count = words.trusted and not ends_phrase(words.items[end]) and words.items[end + 1] == "at"
    return None if is_count and time.half is None and not time.minute else (end, time)


def _read_duration(words: Words, index: int) -> Read[int]:
    items = words.items
    amount = read_amount(words, index)
    if not amount and items[index] not in ("a", "an"):
        return None
    at = skip(items, amount[0], "of", "an") if amount else index + 1
    count = amount[1][0] if amount else 1
    if items[at] in ("minute", "m"):
        return at + 1, int(count)
    if items[at] not in ("hour", "h"):
        return None
    if items[at + 1 : at + 4] == ("and", "a", "half"):
        return at + 4, int(count * 60) + 30
    rest = read_small(items, skip(items, at + 1, "and"))
    if rest and items[rest[0]] == "minute":
        return rest[0] + 1, int(count * 60) + rest[1]
    return at + 1, int(count * 60)


def read_from_now(items: Items, index: int, minutes: int) -> Read[Time]:
    """The "ago" or "from now" after a length of so many minutes."""
    if items[index] == "ago":
        return index + 1, Time(from_now=-minutes)
    return (index + 2, Time(from_now=minutes)) if items[index : index + 2] == ("from", "now") else None


def _read_distance(words: Words, index: int) -> Read[Time]:
    items = words.items
    at = index + (items[index] in ("right", "straight"))
    if items[at] in _NOW or (at > index and items[at] == "away"):
        return at + 1, Time(from_now=0)
    if items[index : index + 4] == ("as", "soon", "as", "possible"):
        return index + 4, Time(from_now=0)
    ahead = items[index] == "in"
    length = _read_duration(
        words, index + ahead + (ahead and items[index + 1] in ("about", "around", "like"))
    )
    if not length:
        return None
    end, minutes = length
    if distance := read_from_now(items, end, minutes):
        return distance
    # "1900 hours" and "19h" are on the clock, and so is "20 minutes past".
    implied = words.trusted and items[end] not in _DIRECTIONS and items[end - 1] != "h" and minutes < 13 * 60
    return (end, Time(from_now=minutes)) if ahead or implied else None


def _is_greeting(items: Items, index: int) -> bool:
    return items[index - 1] == "good" or (index == 0 and items[1] in (",", "!", "."))


def _read_day_part(words: Words, index: int) -> Read[Time]:
    """A part of the day, alone or before its time, as in "morning 10:30"."""
    items = words.items
    at = skip(items, index, "the", "early", "late", "mid")
    if items[at] not in _PERIODS or _is_greeting(items, at):
        return None
    if items[at] in _HALVES and items[at] != "tonight" and (clock := read_clock(words, at + 1)):
        return clock[0], clock[1]._replace(half=clock[1].half or _HALVES[items[at]])
    return (at + 1, _PERIOD) if words.trusted or items[at] not in ("night", "tonight") else None


def read_time(words: Words, index: int) -> Read[Time]:
    if words.items[index] == "the":
        return _read_day_part(words, index)
    return _read_distance(words, index) or read_clock(words, index) or _read_day_part(words, index)


def find_times(words: Words) -> list[Found[Time]]:
    return scan(words, read_time, TIME_OPENERS)
