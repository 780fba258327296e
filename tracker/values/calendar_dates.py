"""Dates that name a place in the calendar: "3rd of May", "the 14th", "2027-03-12", "Christmas Eve"."""

import re

from tracker.values.almanac import EVERYDAY_WORDS, HOLIDAYS, MONTHS, WEEKDAYS
from tracker.values.days import LAST, Day
from tracker.values.numerals import (
    ORDINALS,
    Items,
    figure,
    read_cardinal,
    read_ordinal,
    read_pair,
    read_small,
)
from tracker.values.words import Read, Words, ends_phrase, skip, wordset

STEPS = {"this": 0, "next": 1, "following": 1, "last": -1, "previous": -1}
HOLIDAY_OPENERS = frozenset(name[0] for name in HOLIDAYS)
_YEARS = range(1900, 2100)
# Two-figure years from here on are of the twentieth century.
_CENTURY_PIVOT = 50
_NUMERIC = re.compile(r"(\d{4}|\d\d?)([-/.])(\d\d?)(?:\2(\d{4}|\d\d?))?")
_CLOCK_WORDS = wordset("am pm oclock ish")
_BEFORE_A_DAY = ("", "the", "on", "from", "between")
_JOINS = wordset("to - and or till until through")
_BEFORE_A_NAME = wordset(
    "on in for this next last coming by until till til from to or and before after of early late mid"
)
_NOT_BEFORE_A_WEEKDAY = wordset("the i we he she they was of full")
_NOT_BEFORE_A_DATE = wordset("$ £ € at")


def full_year(year: int) -> int:
    return year if year >= 100 else year + (2000 if year < _CENTURY_PIVOT else 1900)


def pointed_at(said: Day, step: int) -> Day:
    """Before a month's name, "next" and "last" give the direction and "this" leaves it to the slot."""
    return said._replace(backwards=step < 0 if step else None)


def read_year(items: Items, index: int) -> Read[int]:
    if (year := figure(items[index])) is not None:
        return (index + 1, year) if year in _YEARS and items[index + 1] != "hour" else None
    century = {"nineteen": 1900, "twenty": 2000}.get(items[index])
    if century and (pair := read_pair(items, index + 1)):
        return pair[0], century + pair[1]
    cardinal = read_cardinal(items, index)
    return cardinal if cardinal and cardinal[1] in _YEARS else None


def with_year(items: Items, index: int, said: Day) -> tuple[int, Day]:
    after = skip(items, index, ",", "of", "-", "/")
    if year := read_year(items, after):
        return year[0], said._replace(year=year[1])
    if items[after] == "'" and len(items[after + 1]) == 2 and items[after + 1].isdecimal():
        return after + 2, said._replace(year=full_year(int(items[after + 1])))
    if items[after] in STEPS and items[after + 1] == "year":
        return after + 2, said._replace(years_on=STEPS[items[after]])
    return index, said


def _read_month(items: Items, index: int, said: Day) -> Read[Day]:
    """The month that follows a day: "of March 2027", "next month", "of the month"."""
    # In "start March 3" and "for one August 5" the month has a day of its own.
    if items[index] in MONTHS and items[index - 1].isalpha() and items[index - 1] not in ORDINALS:
        own = read_ordinal(items, index + 1) or read_small(items, index + 1)
        if own and not read_year(items, index + 1):
            return None
    index += items[index] in ("of", "in", "-", "/")
    if items[index] in MONTHS:
        return with_year(items, index + 1, said._replace(month=MONTHS[items[index]]))
    step = skip(items, index, "the")
    if items[step] in STEPS and items[step + 1] == "month":
        return step + 2, said._replace(months_on=STEPS[items[step]])
    if items[step] in STEPS and items[step + 1] in MONTHS:
        return step + 2, pointed_at(said._replace(month=MONTHS[items[step + 1]]), STEPS[items[step]])
    return (step + 1, said) if items[step] == "month" and items[index - 1] == "of" else None


def _read_numeric(words: Words, index: int) -> Read[Day]:
    match = _NUMERIC.fullmatch(words.items[index])
    if not match:
        return None
    first, second = int(match[1]), int(match[3])
    if match[2] == "." and not match[4] and not words.trusted:
        # Most such figures are prices or times.
        before = words.items[index - 1]
        if len(match[0]) < 5 or not 1 <= second <= 12 or before in _NOT_BEFORE_A_DATE or before in WEEKDAYS:
            return None
    if len(match[1]) == 4:
        return (index + 1, Day(int(match[4]), second, first)) if match[4] else None
    if max(first, second) > 31:
        return None
    year = full_year(int(match[4])) if match[4] else None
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
    is_figure = items[at][0].isdecimal()
    is_marked = at > index and ends_phrase(items[end])
    is_day = (is_figure or is_marked or number > 3) if ordinal else (is_figure and is_marked)
    if words.trusted and (not items[end] or items[end] in _JOINS):
        is_day = (
            is_day or items[at - 1] in _JOINS or items[at - 1] in WEEKDAYS or items[at - 1] in _BEFORE_A_DAY
        )
    return (end, Day(number)) if is_day else None


def _read_month_edge(items: Items, index: int) -> Read[Day]:
    """As in "the end of the month", "the last day of March", "the last Friday in May"."""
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
    for name, said in HOLIDAYS.items():
        end = index
        for word in name:
            if items[end] != word:
                break
            end = skip(items, end + 1, "'s")
        else:
            return with_year(items, skip(items, end, "day"), said)
    return None


def read_calendar_date(words: Words, index: int) -> Read[Day]:
    items = words.items
    word = items[index]
    if word in MONTHS:
        return _read_month_first(words, index)
    if word in HOLIDAY_OPENERS:
        # In "sounds good Friday then" the day is only a Friday.
        is_praise = word == "good" and not words.trusted and items[index - 1] not in _BEFORE_A_NAME
        return None if is_praise else _read_holiday(items, index)
    return _read_numeric(words, index) or _read_day_first(words, index) or _read_month_edge(items, index)


def is_date_name(words: Words, index: int) -> bool:
    """Whether a weekday or month that stands without a number is meant as one."""
    items = words.items
    if words.trusted or items[index] not in EVERYDAY_WORDS or items[index - 1] in _BEFORE_A_NAME:
        return True
    if items[index] in MONTHS:
        return index > 0 and words.as_typed(index)[0].isupper() and items[index + 1] not in ("i", "we")
    following = items[index + 1]
    dated = ends_phrase(following) or following in ORDINALS or following in ("week", "next")
    return dated and items[index - 1] not in _NOT_BEFORE_A_WEEKDAY
