"""Date phrases: weekdays, distances from today, and periods, joined to the calendar dates."""

from tracker.values.almanac import MONTHS, WEEKDAYS
from tracker.values.calendar_dates import (
    HOLIDAY_OPENERS,
    STEPS,
    is_date_name,
    pointed_at,
    read_calendar_date,
    read_year,
    with_year,
)
from tracker.values.days import Day
from tracker.values.numbers import read_amount
from tracker.values.numerals import CARDINALS, ORDINALS, Items
from tracker.values.words import Found, Read, Reader, Words, ends_phrase, scan, skip, wordset

PERIOD = Day(period=True)
_NEAR_DAYS = {"today": 0, "tonight": 0, "tomorrow": 1, "yesterday": -1}
_DAY_PARTS = wordset("morning afternoon evening night arvo eve lunchtime")
_UNITS = {"day": (1, 0), "week": (7, 0), "fortnight": (14, 0), "month": (0, 1), "year": (0, 12)}
_PERIODS = wordset("week weekend month year spring summer autumn fall winter")
_PERIOD_PARTS = wordset("early late mid middle end start beginning later earlier")
_POINTERS = wordset("this coming upcoming next following last past previous")
_TWO_AWAY: dict[Items, int] = {("after", "next"): 2, ("before", "last"): -2}
DATE_OPENERS = frozenset({*WEEKDAYS, *MONTHS, *CARDINALS, *ORDINALS, *_NEAR_DAYS, *HOLIDAY_OPENERS, *_UNITS})
DATE_OPENERS |= _POINTERS | _PERIOD_PARTS | wordset("the a in couple few weekend midweek now night")
# What can follow the commonest openers. Most uses of these words end at this one look-up.
_AFTER_ARTICLE = DATE_OPENERS | _PERIODS | wordset("about around exactly like several")


def _read_week(items: Items, index: int) -> Read[int]:
    """Which week, counted from this one."""
    at = skip(items, index, "the")
    if items[at] in STEPS and items[at + 1] in ("week", "weekend"):
        return at + 2, STEPS[items[at]]
    weeks = _TWO_AWAY.get(items[at + 1 : at + 3]) if items[at] == "week" else None
    return None if weeks is None else (at + 3, weeks)


def _pointed(weekday: int, pointers: Items) -> Day:
    if "next" in pointers or "following" in pointers:
        return Day(weekday=weekday, weeks_on=1)
    if pointers and pointers[-1] in ("last", "past", "previous"):
        return Day(weekday=weekday, backwards=True)
    if pointers and pointers[-1] in ("coming", "upcoming"):
        return Day(weekday=weekday, backwards=False)
    return Day(weekday=weekday, today_counts=bool(pointers))


def _read_which(items: Items, index: int, weekday: int) -> Read[Day]:
    """The words after a weekday that pick one out: "next week", "after next", "week"."""
    if week := _read_week(items, skip(items, index, ",", "of")):
        return week[0], Day(weekday=weekday, weeks_on=week[1])
    if items[index : index + 2] == ("after", "next"):
        return index + 2, Day(weekday=weekday, weeks_on=2)
    if items[index : index + 2] == ("before", "last"):
        return index + 2, Day(weekday=weekday, backwards=True, plus_days=-7)
    if items[index] == "week":
        return index + 1, Day(weekday=weekday, plus_days=7)
    if items[index] in ("next", "last") and ends_phrase(items[index + 1]) and items[index + 1] != "to":
        return index + 1, _pointed(weekday, (items[index],))
    return None


def _read_its_date(words: Words, index: int) -> Read[Day]:
    """The date after a weekday: "Mon., 31 Dec", "Sunday, on August 19th". Not "Friday on the 3rd floor"."""
    items = words.items
    is_shortened = items[index] == "." and not items[index - 1].endswith("day")
    at = skip(items, index + is_shortened, ",", "on")
    dated = read_calendar_date(words, at) if items[at] else None
    if not dated or dated[1].day is None:
        return None
    return dated if items[at - 1] != "on" or dated[1].month or ends_phrase(items[dated[0]]) else None


def _read_weekday(words: Words, index: int) -> Read[Day]:
    items = words.items
    at = first = index + (
        items[index] == "the" and (items[index + 1] in _POINTERS or items[index + 2 : index + 4] in _TWO_AWAY)
    )
    while items[at] in _POINTERS and at < first + 2:
        at += 1
    weekday = WEEKDAYS.get(items[at])
    if weekday is None:
        return None
    end = at + 1
    if dated := _read_its_date(words, end):
        return dated[0], dated[1]._replace(weekday=weekday)
    if not is_date_name(words, at):
        return None
    return _read_which(items, end, weekday) or (end, _pointed(weekday, items[first:at]))


def read_near_day(words: Words, index: int) -> Read[Day]:
    items = words.items
    word = items[index]
    if word in _NEAR_DAYS:
        return index + 1, Day(plus_days=_NEAR_DAYS[word])
    if word in ("this", "last") and items[index + 1] in _DAY_PARTS:
        return index + 2, Day(plus_days=STEPS[word])
    at = skip(items, index, "the")
    if items[at] in ("night", "day") and items[at + 1 : at + 3] == ("before", "last"):
        return at + 3, Day(plus_days=-2)
    if word in ("later", "earlier") and items[index + 1] == "today":
        return index + 2, Day()
    return (index + 1, Day()) if word == "now" and words.trusted else None


def read_anchor(words: Words, index: int) -> Read[Day]:
    return read_near_day(words, index) or read_calendar_date(words, index) or _read_weekday(words, index)


def read_length(words: Words, index: int) -> Read[Day]:
    """So many days, weeks, months or years, as a shift from today."""
    items = words.items
    few = skip(items, index, "a")
    if items[few] in ("few", "several") and items[few + 1] in _UNITS:
        return few + 2, PERIOD
    amount = read_amount(words, index)
    # A unit that has a count is read with it or not at all.
    if items[index] in _UNITS and (items[index - 1] in CARDINALS or items[index - 1].isdecimal()):
        return None
    at = skip(items, amount[0], "of") if amount else index + (items[index] in ("a", "the"))
    at += items[at] == "more" and items[index - 1] == "in"
    if items[at] not in _UNITS:
        return None
    days, months = (unit * (amount[1][0] if amount else 1) for unit in _UNITS[items[at]])
    if days != int(days) or months != int(months):
        return at + 1, PERIOD
    return at + 1, Day(plus_days=int(days), plus_months=int(months))


def shifted(anchor: Day, length: Day, sign: int) -> Day:
    return anchor._replace(
        plus_days=anchor.plus_days + sign * length.plus_days,
        plus_months=anchor.plus_months + sign * length.plus_months,
        period=length.period,
    )


def _read_counted_from(words: Words, start: int, index: int, length: Day) -> Read[Day]:
    """The day that a length is counted from: "on Friday", "after tomorrow", or "today" in "a week today"."""
    link = words.items[index]
    is_weeks = length.plus_days > 0 and length.plus_days % 7 == 0
    if is_weeks and link in ("today", "tomorrow"):
        return index + 1, shifted(Day(plus_days=_NEAR_DAYS[link]), length, 1)
    if link not in ("from", "after", "before") and not (is_weeks and link == "on"):
        return None
    anchor = read_anchor(words, index + 1)
    if not anchor:
        return None
    # "Ten days from 1 August" and "for 3 days from Monday" say how long something lasts, and when it starts.
    lasts = anchor[1].day is not None or (
        words.items[start - 1] == "for" and link == "from" and anchor[1] != Day()
    )
    if lasts and link in ("from", "on") and not words.trusted:
        return None
    return anchor[0], shifted(anchor[1], length, -1 if link == "before" else 1)


def read_distance(words: Words, index: int, measure: Reader[Day] = read_length) -> Read[Day]:
    """As in "in two weeks", "3 days ago", "a week on Friday", "the day after tomorrow"."""
    items = words.items
    ahead = items[index] == "in"
    at = index + ahead + (ahead and items[index + 1] in ("about", "around", "exactly", "like"))
    length = measure(words, at)
    if not length:
        return None
    end, said = length
    link = items[end]
    counted = items[at] != "the" and items[at] not in _UNITS
    if link in ("ago", "back"):
        return end + 1, shifted(Day(), said, -1)
    if link == "from" and items[end + 1] == "now":
        return end + 2, said
    if counted_from := _read_counted_from(words, index, end, said):
        return counted_from
    if ahead and counted:
        closing = end + (items[end] in ("'", "'s"))
        return (closing + 1 if items[closing] == "time" else end), said
    unsigned = items[end - 1] == "fortnight" or (words.trusted and counted)
    return (end, said._replace(unsigned=True)) if unsigned else None


def _read_week_first(words: Words, index: int) -> Read[Day]:
    items = words.items
    week = _read_week(items, index)
    if not week:
        return None
    at = skip(items, week[0], ",", "on")
    if items[at] in WEEKDAYS:
        return at + 1, Day(weekday=WEEKDAYS[items[at]], weeks_on=week[1])
    return week[0], PERIOD


def _read_month_pointed(words: Words, index: int) -> Read[Day]:
    """A pointer ahead of the day: "next month on the 5th", "last March 3"."""
    items = words.items
    step = STEPS.get(items[index])
    is_named = items[index + 1] in MONTHS
    if step is None or not (is_named or items[index + 1] == "month"):
        return None
    dated = read_calendar_date(words, index + 1 if is_named else skip(items, index + 2, ",", "on"))
    if not dated:
        return None
    end, said = dated
    return end, said._replace(months_on=step) if said.month is None else pointed_at(said, step)


def _read_period(words: Words, index: int) -> Read[Day]:
    items = words.items
    at = skip(items, index, "the")
    if items[at] in _PERIOD_PARTS:
        at = skip(items, at + 1, "of", "in", "the")
    at += items[at] in _POINTERS
    word = items[at]
    if word in MONTHS and is_date_name(words, at) and not read_calendar_date(words, at):
        return with_year(items, at + 1, PERIOD)
    if words.trusted and (year := read_year(items, at)):
        return year[0], PERIOD
    named = word in ("weekend", "midweek") or (word in _PERIODS and (at > index or words.trusted))
    return (at + 1, PERIOD) if named else None


def read_date(words: Words, index: int) -> Read[Day]:
    items = words.items
    following = items[index + 1]
    if items[index] in ("the", "a", "in") and following.isalpha() and following not in _AFTER_ARTICLE:
        return None
    return (
        read_distance(words, index)
        or read_anchor(words, index)
        or _read_week_first(words, index)
        or _read_month_pointed(words, index)
        or _read_period(words, index)
    )


def find_dates(words: Words) -> list[Found[Day]]:
    return scan(words, read_date, DATE_OPENERS)
