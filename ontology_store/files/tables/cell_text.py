"""A spreadsheet's numbers, dates and booleans as the text that was typed.

A number's format gives back the zeros and signs that typing it set off (007, 1.50, 15%), but never rounds it.
Dates and times are shown differently on every machine, so they are written as slots hold them.
"""

import re
from datetime import date, datetime, time, timedelta
from decimal import Decimal
from fractions import Fraction

_DIGITS_KEPT = 15
_PLACES = "0#?"
_MARK = re.compile(r'"[^"]*"|\[[^]]*]|[\\_*]?.')
_FRACTION = re.compile(r"[?#]/([?#]+|\d+)")
_NOT_PLACES = re.compile(r"general|@|[0#]E[+-]", re.IGNORECASE)


def cell_text(content: object, number_format: str) -> str:
    if isinstance(content, bool):
        return str(content).upper()
    if isinstance(content, int | float):
        return _number(
            Decimal(f"{content:.{_DIGITS_KEPT}g}" if isinstance(content, float) else content), number_format
        )
    if isinstance(content, datetime):
        day, clock = content.date().isoformat(), cell_text(content.time(), "")
        return day if clock == "00:00" else f"{day} {clock}"
    if isinstance(content, time):
        return _clock(content.hour * 3600 + content.minute * 60 + content.second)
    if isinstance(content, timedelta):
        return _clock(round(content.total_seconds()))
    return content.isoformat() if isinstance(content, date) else str(content)


def _clock(seconds: int) -> str:
    minutes, rest = divmod(abs(seconds), 60)
    return f"{'-' * (seconds < 0)}{minutes // 60:02}:{minutes % 60:02}" + (f":{rest:02}" if rest else "")


def _number(number: Decimal, number_format: str) -> str:
    """By the format's first section, which is for positive numbers. Others only recolour or bracket them."""
    pattern, sign = number_format.partition(";")[0], "-" * (number < 0)
    marks = _MARK.findall(pattern)
    if _NOT_PLACES.search(pattern) or not any(mark in _PLACES for mark in marks):
        return f"{number:f}"
    if _FRACTION.search(pattern):
        return sign + _fraction(abs(number))
    whole, _, decimals = f"{(abs(number) * (100 if '%' in marks else 1)).normalize():f}".partition(".")
    point = marks.index(".") if "." in marks else 1 + max(i for i, m in enumerate(marks) if m in _PLACES)
    decimals = decimals.ljust(marks[point:].count("0"), "0")
    ending = "".join(map(_literal, marks[point:]))
    return (sign + _whole(whole, marks[:point]) + (f".{decimals}" if decimals else "") + ending).strip()


def _whole(digits: str, marks: list[str]) -> str:
    """Digits fill the places from the right, and the first place takes all that remain."""
    digits = (f"{int(digits):,}" if "," in marks else digits).zfill(marks.count("0"))
    first = next((i for i, mark in enumerate(marks) if mark in _PLACES), len(marks))
    tail = ""
    for mark in reversed(marks[first + 1 :]):
        if mark in _PLACES:
            digits, tail = digits[:-1], digits[-1:] + tail
        else:
            tail = _literal(mark) + tail
    return "".join(map(_literal, marks[:first])) + digits + tail


def _literal(mark: str) -> str:
    """What a mark shows apart from digits. Colours, conditions and padding show nothing."""
    if mark.startswith("[$"):
        return mark[2:-1].partition("-")[0]
    if mark[0] in '"\\':
        return mark[1:].removesuffix('"')
    return "" if mark[0] in f"[_*.,{_PLACES}" else mark


def _fraction(number: Decimal) -> str:
    whole, part = divmod(Fraction(number).limit_denominator(1000), 1)
    return " ".join(str(piece) for piece in (whole, part) if piece) or "0"
