"""What a date phrase said, and the day that it comes to from a given today."""

from calendar import monthrange
from collections.abc import Iterator
from contextlib import suppress
from datetime import date, timedelta
from typing import NamedTuple

from ontology_store.schema import Slot
from tracker.values.resolution import Resolution

LAST = -1
"""As a day: the last of its month. As `nth`: the month's last such weekday."""
# 29 February can be eight years off.
_YEARS_SEARCHED = 9
_HALF_A_MONTH = 15


class Day(NamedTuple):
    """Only the parts that were said are filled. With none, it is today."""

    day: int | None = None
    month: int | None = None
    year: int | None = None
    weekday: int | None = None
    nth: int | None = None
    """Which such weekday of the month."""
    weeks_on: int | None = None
    """The Monday-to-Sunday week, month or year that holds the day, counted from this one."""
    months_on: int | None = None
    years_on: int | None = None
    backwards: bool | None = None
    """Set where the words give the direction, which then overrides the slot's."""
    today_counts: bool = False
    plus_days: int = 0
    plus_months: int = 0
    unsigned: bool = False
    """The shift came with no "in" or "ago", so it follows the slot's direction."""
    swappable: bool = False
    """Day and month were figures that could be in either order."""
    easter: bool = False
    then_weekday: tuple[int, int] | None = None
    """From the day so far, the nearest such weekday after it (1) or before it (-1)."""
    period: bool = False
    unknown: bool = False
    """It is counted from something that the words do not date, as in "two days later"."""


def _month_at(today: date, months: int) -> tuple[int, int]:
    year, month = divmod(today.year * 12 + today.month - 1 + months, 12)
    return year, month + 1


def _years(said: Day, today: date, step: int) -> list[int]:
    if said.year is not None:
        return [said.year]
    if said.years_on is not None:
        return [today.year + said.years_on]
    return [today.year + step * count for count in range(_YEARS_SEARCHED)]


def _easter(year: int) -> date:
    """The Sunday after the Gregorian calendar's first full moon of spring."""
    golden, century = year % 19, year // 100
    moon = (19 * golden + 15 + century - century // 4 - (8 * century + 13) // 25) % 30
    full = date(year, 3, 21) + timedelta(moon - (moon == 29 or (moon == 28 and golden > 10)))
    return full + timedelta(7 - full.isoweekday() % 7)


def _months(said: Day, today: date, step: int) -> list[tuple[int, int]]:
    """The months that could hold the day, nearest first."""
    if said.months_on is not None:
        return [_month_at(today, said.months_on)]
    if said.month is None:
        return [_month_at(today, step * count) for count in range(12)]
    return [(year, said.month) for year in _years(said, today, step)]


def _days_in(said: Day, months: list[tuple[int, int]]) -> Iterator[date]:
    for year, month in months:
        first_weekday, length = monthrange(year, month)
        if said.nth is not None and said.weekday is not None:
            matches = range(1 + (said.weekday - first_weekday) % 7, length + 1, 7)
            day = matches[-1] if said.nth == LAST else matches[0] + 7 * (said.nth - 1)
        else:
            day = length if said.day == LAST else said.day or 0
        if 1 <= day <= length:
            yield date(year, month, day)


def _by_calendar(said: Day, today: date, step: int) -> date | None:
    if said.easter:
        days = [_easter(year) for year in _years(said, today, step)]
    else:
        days = list(_days_in(said, _months(said, today, step)))
    if len(days) > 1:
        # A holiday that is counted from another is still to come after that one has passed.
        shift = said.plus_days if said.easter or said.nth else 0
        days = [day for day in days if ((day - today).days + shift) * step >= 0]
    # "Friday the 12th" may skip a month to find its Friday. Any further, the weekday is likelier a slip.
    if said.month is None and len(days) > 1 and days[0].weekday() != said.weekday == days[1].weekday():
        return days[1]
    return days[0] if days else None


def _by_weekday(said: Day, weekday: int, today: date, step: int) -> date:
    if said.weeks_on is not None:
        return today + timedelta(weekday - today.weekday() + 7 * said.weeks_on)
    distance = (weekday - today.weekday()) * step % 7
    return today + timedelta(step * (distance if distance or said.today_counts else 7))


def _locate(said: Day, today: date, past: bool) -> date | None:
    step = -1 if (past if said.backwards is None else said.backwards) else 1
    day: date | None = today
    if said.day is not None or said.nth is not None or said.easter:
        day = _by_calendar(said, today, step)
    elif said.weekday is not None:
        day = _by_weekday(said, said.weekday, today, step)
    if day is None:
        return None
    sign = step if said.unsigned else 1
    year, month = _month_at(day, sign * said.plus_months)
    day = date(year, month, min(day.day, monthrange(year, month)[1])) + timedelta(sign * said.plus_days)
    if said.then_weekday is None:
        return day
    weekday, way = said.then_weekday
    return _by_weekday(Day(), weekday, day, way)


def beside(said: Day, other: Day, is_first: bool) -> Day:
    """A bare day in the month of the other end of its range, or in the next one along: "28th to 3 May"."""
    if (
        said.day is None
        or other.day is None
        or other.swappable
        or (other.month is None and other.months_on is None)
    ):
        return said
    step = -1 if is_first else 1
    # A little way back is a change of date within the month; a long way back has crossed into another.
    shift = step * ((other.day - said.day) * step > _HALF_A_MONTH)
    if other.month is None:
        return said._replace(months_on=(other.months_on or 0) + shift)
    years, month = divmod(other.month - 1 + shift, 12)
    return said._replace(month=month + 1, year=other.year and other.year + years)


def resolve_day(slot: Slot, said: Day, today: date) -> Resolution:
    if said.unknown:
        return Resolution()
    if said.period:
        return Resolution(reason="range")
    readings = [said, said._replace(day=said.month, month=said.day)] if said.swappable else [said]
    days = []
    for reading in readings:
        # The calendar refuses a thirteenth month and a year past 9999.
        with suppress(ValueError, OverflowError):
            days.append(_locate(reading, today, slot.direction == "past"))
    valid = [day for day in dict.fromkeys(days) if day]
    written = tuple(
        day.isoformat() for day in [day for day in valid if day.weekday() == said.weekday] or valid
    )
    if len(written) == 1:
        return Resolution(written[0])
    return Resolution(reason="ambiguous" if written else "out_of_range", candidates=written)
