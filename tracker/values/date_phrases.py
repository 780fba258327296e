"""Dates that run on past the spans that are proposed: "2 Fridays from now", "the Monday before Easter"."""

from tracker.values.almanac import MONTHS, WEEKDAYS
from tracker.values.calendar_dates import HOLIDAY_OPENERS, STEPS, full_year, pointed_at, read_calendar_date
from tracker.values.date_references import read_reference
from tracker.values.dates import (
    DATE_OPENERS,
    PERIOD,
    read_anchor,
    read_date,
    read_distance,
    read_length,
    read_near_day,
    shifted,
)
from tracker.values.days import Day
from tracker.values.number_phrases import read_spread
from tracker.values.numerals import ORDINALS, figure, read_ordinal, read_small
from tracker.values.words import Found, Read, Words, longest, scan, skip, wordset

_UNKNOWN = Day(unknown=True)
_WAYS = {"after": 1, "following": 1, "before": -1}
_WEEKS = {"week": 1, "fortnight": 2}
_OTHER_CALENDARS = wordset("chinese lunar jewish islamic persian orthodox")
_OPENERS = DATE_OPENERS | _OTHER_CALENDARS | {"eve"}


def _read_long_length(words: Words, index: int) -> Read[Day]:
    """As in "2 weeks and 3 days", "a year and a half", "2 or 3 days"."""
    items = words.items
    if (second := read_spread(words, index)) and (length := read_length(words, second)):
        return length[0], PERIOD
    length = read_length(words, index)
    if not length:
        return None
    end, said = length
    if items[end : end + 3] == ("and", "a", "half"):
        return end + 3, shifted(said, Day(plus_months=6), 1) if items[end - 1] == "year" else PERIOD
    rest = read_length(words, skip(items, end, "and"))
    # In "in 2 weeks 3 days a week" and "in a week the day after" nothing is added.
    if not rest or items[skip(items, end, "and")] == "the" or items[rest[0]] in ("a", "per", "each"):
        return length
    is_smaller = (rest[1].plus_months, rest[1].plus_days) < (said.plus_months, said.plus_days)
    return (rest[0], shifted(rest[1], said, 1)) if is_smaller and not rest[1].period else length


def _read_long_distance(words: Words, index: int) -> Read[Day]:
    return read_distance(words, index, _read_long_length)


def _read_from_day(words: Words, index: int) -> Read[Day]:
    """As in "a week ago Friday" and "a week last Friday", or "two days later", which names no day."""
    items = words.items
    length = _read_long_length(words, index)
    if not length:
        return None
    end, said = length
    if items[end] in ("later", "earlier", "after", "before", "prior"):
        is_counted = items[index] != "the" and end > index + 1
        return (end + 1, _UNKNOWN) if is_counted else None
    is_weeks = said.plus_days > 0 and said.plus_days % 7 == 0
    if items[end] == "ago":
        at = skip(items, end + 1, "on", "last")
        if is_weeks and items[at] in WEEKDAYS:
            return at + 1, Day(weekday=WEEKDAYS[items[at]], weeks_on=-said.plus_days // 7)
        near = read_near_day(words, end + 1) if is_weeks or said.plus_months else None
        return (near[0], shifted(near[1], said, -1)) if near else None
    # "For a week next Friday" says how long something lasts, and when it starts.
    if is_weeks and words.trusted and items[end] in STEPS and items[index - 1] != "for":
        anchor = read_anchor(words, end)
        return (anchor[0], shifted(anchor[1], said, 1)) if anchor else None
    return None


def _read_counted_weekday(words: Words, index: int) -> Read[Day]:
    """As in "2 Fridays from now", where the coming Friday is the first, and "three Mondays ago"."""
    items = words.items
    at = skip(items, index, "in", "the")
    count = read_ordinal(items, at) or read_small(items, at)
    if items[skip(items, at, "a")] == "couple":
        count = skip(items, at, "a", "couple", "of"), 2
    if not count or not count[1] or items[count[0]] not in WEEKDAYS:
        return None
    end, weekday, days = count[0] + 1, WEEKDAYS[items[count[0]]], 7 * (count[1] - 1)
    is_plural = items[end - 1].endswith("days")
    # In "for 2 Friday, back Sunday" and "the 12th Friday" the number counts no Fridays.
    if not is_plural and ORDINALS.get(items[at], 5) >= 5:
        return None
    if items[end] == "ago" or (items[end] == "back" and is_plural):
        return end + 1, Day(weekday=weekday, backwards=True, plus_days=-days)
    ahead = Day(weekday=weekday, backwards=False, plus_days=days)
    if items[end] == "from" and items[end + 1] in ("now", "today"):
        return end + 2, ahead
    if is_plural and (items[index] == "in" or items[end] in ("away", "time")):
        return end, ahead
    # "The second Tuesday" does not say of which month.
    return (end, _UNKNOWN) if words.trusted else None


def _read_weekday_beside(words: Words, index: int) -> Read[Day]:
    """As in "the Friday after Easter". "Friday after work" is only a Friday."""
    items = words.items
    at = skip(items, index, "the", "first", "last")
    if items[at] not in WEEKDAYS or items[at + 1] not in _WAYS:
        return None
    anchor = read_anchor(words, at + 2)
    # "Friday before 11.05" gives a time.
    if anchor and (items[at + 2].isalpha() or anchor[0] > at + 3 or read_ordinal(items, at + 2)):
        return anchor[0], anchor[1]._replace(then_weekday=(WEEKDAYS[items[at]], _WAYS[items[at + 1]]))
    is_undated = items[at + 2] in ("that", "the", "my", "our", ".", ",", "?", "")
    return (at + 2, _UNKNOWN) if items[index] == "the" and is_undated else None


def _read_weeks_on(words: Words, index: int) -> Read[Day]:
    """As in "Friday in two weeks", "Friday fortnight", "tomorrow week", "next week's Friday"."""
    items = words.items
    word = items[index]
    if word in STEPS and items[index + 1 : index + 3] == ("week", "'s") and items[index + 3] in WEEKDAYS:
        return index + 4, Day(weekday=WEEKDAYS[items[index + 3]], weeks_on=STEPS[word])
    if word not in WEEKDAYS and word not in ("today", "tomorrow"):
        return None
    if items[index + 1] in _WEEKS and (anchor := read_anchor(words, index)):
        weeks = _WEEKS[items[index + 1]]
        return index + 2, anchor[1]._replace(plus_days=7 * weeks + (word == "tomorrow"))
    distance = read_distance(words, index + 1) if word in WEEKDAYS else None
    if not distance or not distance[1].plus_days:
        return None
    weeks, days = divmod(distance[1].plus_days, 7)
    is_weeks = not days and distance[1] == Day(plus_days=7 * weeks)
    return (distance[0], Day(weekday=WEEKDAYS[word], weeks_on=weeks)) if is_weeks else None


def _read_qualified(words: Words, index: int) -> Read[Day]:
    """Words that change the date after them: "last Christmas", "the night before", "the week of"."""
    items = words.items
    at = skip(items, index, "the")
    word, following = items[at : at + 2]
    if following in HOLIDAY_OPENERS and (holiday := read_calendar_date(words, at + 1)):
        if word in _OTHER_CALENDARS:
            return holiday[0], _UNKNOWN
        if word in STEPS:
            return holiday[0], pointed_at(holiday[1], STEPS[word])
    days = {("night", "before"): -1, ("eve", "of"): -1, ("night", "after"): 1}.get((word, following))
    # "Friday night after the 5th" is not the 6th.
    if days and (at > index or index == 0) and (anchor := read_anchor(words, at + 2)):
        return anchor[0], shifted(anchor[1], Day(plus_days=days), 1)
    if words.trusted and word in ("week", "weekend") and following == "of":
        anchor = read_anchor(words, at + 2)
        return (anchor[0], PERIOD) if anchor else None
    return None


def _read_trailing(words: Words, index: int) -> Read[Day]:
    """Words that change the date before them: "12-Mar-27", "the 15th of the month after next"."""
    items = words.items
    dated = read_calendar_date(words, index)
    if not dated:
        return None
    end, said = dated
    if items[end - 1 : end + 2] == ("month", "after", "next"):
        return end + 2, said._replace(months_on=2)
    at = skip(items, end, "-", "/")
    is_joined = at > end and items[end - 2] == items[end]
    # The 10 in "5 May 10" may be an hour.
    is_last = at == end and words.trusted and not items[at + 1] and (figure(items[at]) or 0) > 24
    if items[end - 1] in MONTHS and len(items[at]) == 2 and items[at].isdecimal() and (is_joined or is_last):
        return at + 1, said._replace(year=full_year(int(items[at])))
    return None


_read_phrase = longest(
    read_date,
    _read_long_distance,
    _read_from_day,
    _read_weekday_beside,
    _read_counted_weekday,
    _read_weeks_on,
    _read_qualified,
    _read_trailing,
    read_reference,
)


def find_date_phrases(words: Words) -> list[Found[Day]]:
    return scan(words, _read_phrase, _OPENERS)
