"""Dates that name a place in the calendar: "3rd of May", "the 14th", "2027-03-12", "Christmas Eve"."""

import re

from tracker.values.almanac import EVERYDAY_WORDS, HOLIDAYS, LAST, MONTHS, WEEKDAYS
from tracker.values.days import Day
from tracker.values.numerals import (
    ORDINALS,
    Items,
    figure,
    read_cardinal,
    read_ordinal,
    read_pair,
    read_small,
)
from tracker.values.words import Read, Words, skip, wordset

STEPS = {"this": 0, "next": 1, "following": 1, "last": -1, "previous": -1}
HOLIDAY_OPENERS = frozenset(name[0] for name in HOLIDAYS)
_YEARS = range(1900, 2100)
# Two-figure years from here on are of the twentieth century.
_CENTURY_PIVOT = 50
_NUMERIC = re.compile(r"(\d{4}|\d\d?)([-/.])(\d\d?)(?:\2(\d{4}|\d\d?))?")
_CLOCK_WORDS = wordset("am pm oclock ish")
_AFTER_A_DAY = wordset(
    "at in on of for from to and or but if is was would will works please pls then instead by until till through "
    "around about after before so i we it that not though with as sounds suits morning afternoon evening night"
)


def _read_year(items: Items, index: int) -> Read[int]:
    if (year := figure(items[index])) is not None:
        return (index + 1, year) if year in _YEARS and items[index + 1] != "hour" else None
    century = {"nineteen": 1900, "twenty": 2000}.get(items[index])
    if century and (pair := read_pair(items, index + 1)):
        return pair[0], century + pair[1]
    cardinal = read_cardinal(items, index)
    return cardinal if cardinal and cardinal[1] in _YEARS else None


def with_year(items: Items, index: int, said: Day) -> tuple[int, Day]:
    after = skip(items, index, ",", "of")
    if year := _read_year(items, after):
        return year[0], said._replace(year=year[1])
    if items[after] in STEPS and items[after + 1] == "year":
        return after + 2, said._replace(years_on=STEPS[items[after]])
    return index, said


def _read_month(items: Items, index: int, said: Day) -> Read[Day]:
    """The month that follows a day: "of March 2027", "next month", "of the month"."""
    index += items[index] in ("of", "in", "-", "/")
    if items[index] in MONTHS:
        return with_year(items, index + 1, said._replace(month=MONTHS[items[index]]))
    step = skip(items, index, "the")
    if items[step] in STEPS and items[step + 1] == "month":
        return step + 2, said._replace(months_on=STEPS[items[step]])
    return (step + 1, said) if items[step] == "month" and items[index - 1] == "of" else None


def _read_numeric(words: Words, index: int) -> Read[Day]:
    match = _NUMERIC.fullmatch(words.items[index])
    if not match or (match[2] == "." and not match[4] and not words.trusted):
        return None
    first, second = int(match[1]), int(match[3])
    if len(match[1]) == 4:
        return (index + 1, Day(int(match[4]), second, first)) if match[4] else None
    if max(first, second) > 31:
        return None
    year = int(match[4]) if match[4] else None
    if year is not None and year < 100:
        year += 2000 if year < _CENTURY_PIVOT else 1900
    return index + 1, Day(first, second, year, swappable=True)


def _read_month_first(words: Words, index: int) -> Read[Day]:
    items = words.items
    at = skip(items, index + 1, ".", "the") if len(items[index]) <= 4 else skip(items, index + 1, "the")
    day = read_ordinal(items, at) or read_small(items, at)
    if (
        not day
        or items[day[0]] in _CLOCK_WORDS
        or (items[index] == "may" and items[index - 1] in ("i", "we"))
    ):
        return None
    return with_year(items, day[0], Day(day[1], MONTHS[items[index]]))


def _read_day_first(words: Words, index: int) -> Read[Day]:
    items = words.items
    at = skip(items, index, "the")
    ordinal = read_ordinal(items, at)
    day = ordinal or read_small(items, at)
    if not day:
        return None
    end, number = day
    if ordinal and items[end] in WEEKDAYS:
        nth = _read_month(items, end + 1, Day(weekday=WEEKDAYS[items[end]], nth=number))
        if nth:
            return nth
    dated = _read_month(items, skip(items, end, "day") if ordinal else end, Day(number))
    is_verb = items[end] == "may" and items[end + 1] in ("be", "have", "not", "need", "come")
    if dated and not is_verb and (ordinal or dated[1].month or at > index or words.trusted):
        return dated
    if not 1 <= number <= 31:
        return None
    ends_phrase = not items[end].isalpha() or items[end] in _AFTER_A_DAY
    if ordinal and (items[at][0].isdecimal() or number > 3 or (at > index and ends_phrase)):
        return end, Day(number)
    alone = words.trusted and not items[end]
    return (end, Day(number)) if alone or (at > index and ends_phrase and items[at].isdecimal()) else None


def _read_month_edge(items: Items, index: int) -> Read[Day]:
    """ "The end of the month", "the last day of March", "the last Friday in May"."""
    at = skip(items, index, "the")
    word, following = items[at], items[at + 1]
    if word in ("end", "start", "beginning"):
        if word == "end" and items[skip(items, at + 1, "of", "the")] == "year":
            return skip(items, at + 1, "of", "the") + 1, Day(31, 12)
        return _read_month(items, at + 1, Day(LAST if word == "end" else 1))
    if word == "month" and following == "end":
        return at + 2, Day(LAST)
    if word == "last" and following == "day":
        return _read_month(items, at + 2, Day(LAST))
    if word == "last" and following in WEEKDAYS and items[at + 2] in ("of", "in"):
        return _read_month(items, at + 2, Day(weekday=WEEKDAYS[following], nth=LAST))
    return None


def _read_holiday(items: Items, index: int) -> Read[Day]:
    for name, when in HOLIDAYS.items():
        end = index + len(name)
        if items[index:end] == name:
            said = (
                Day(when[1], when[0]) if len(when) == 2 else Day(month=when[0], weekday=when[1], nth=when[2])
            )
            return with_year(items, skip(items, end, "day"), said)
    return None


def read_calendar_date(words: Words, index: int) -> Read[Day]:
    items = words.items
    word = items[index]
    if word in MONTHS:
        return _read_month_first(words, index)
    if word in HOLIDAY_OPENERS:
        return _read_holiday(items, index)
    return _read_numeric(words, index) or _read_day_first(words, index) or _read_month_edge(items, index)


_BEFORE_A_NAME = wordset(
    "on in for this next last coming by until till til from to or and before after of early late mid"
)


def is_date_name(words: Words, index: int) -> bool:
    """Whether a weekday or month that stands without a number is meant as one."""
    items = words.items
    if words.trusted or items[index] not in EVERYDAY_WORDS or items[index - 1] in _BEFORE_A_NAME:
        return True
    if items[index] in MONTHS:
        return index > 0 and words.as_typed(index)[0].isupper() and items[index + 1] not in ("i", "we")
    following = items[index + 1]
    dated = not following.isalpha() or following in ORDINALS or following in _AFTER_A_DAY
    return dated and items[index - 1] not in ("the", "i", "we", "he", "she", "they", "was", "of", "full")
