"""Amounts said with a unit, converted to the one that is wanted: "two weeks", "5 foot 10", "half a kilo"."""

from decimal import Decimal
from fractions import Fraction
from functools import partial
from math import floor, log10

from tracker.values.number_phrases import PHRASE_OPENERS, read_long_amount, read_number_phrase, read_spread
from tracker.values.numbers import Readings, find_implied, read_fraction
from tracker.values.numerals import read_small
from tracker.values.units import UNIT_WORDS, UNITS, Scale, Unit, factor
from tracker.values.words import Found, Read, Words, ends_phrase, longest, scan, skip, wordset

Part = tuple[Readings, Unit]

_ONE = (Decimal(1),)
_OPENERS = PHRASE_OPENERS | UNIT_WORDS
_FILLERS = ("-", "more", "extra", "whole", "full", "fl", "fluid")
# Units only where they touch their figure, as in "30in".
_ATTACHED = wordset("in ' ’ \" ” d w y t")
# What a number with no unit of its own counts after a larger one.
_SUBUNITS = {
    "hours": "minutes",
    "minutes": "seconds",
    "feet": "inches",
    "metres": "centimetres",
    "stones": "pounds",
    "pounds": "ounces",
}
_CLOSERS = wordset("tall long high wide deep ago later earlier ish thanks total")
_RATES = wordset("a an per each every / daily weekly")
_NOT_ONE = wordset("per other next last this that")
_BOUNDS = (("+",), ("plus",), ("or", "more"), ("or", "less"), ("or", "fewer"), ("or", "so"))
_EXACT_PLACES = 4


def _read_unit(scale: Scale, words: Words, index: int) -> Read[Unit]:
    at = skip(words.items, index, *_FILLERS)
    word = words.items[at]
    if word not in scale.said or (word in _ATTACHED and not words.touches(at)):
        return None
    return at + 1, scale.said[word]


def _read_part(scale: Scale, words: Words, index: int) -> Read[Part]:
    """One number and its unit."""
    items = words.items
    # Read alone, "8 pounds 11" would be money.
    if (small := read_small(items, index)) and (unit := _read_unit(scale, words, small[0])):
        return unit[0], ((Decimal(small[1]),), unit[1])
    if amount := read_long_amount(words, index):
        end, readings = amount
        # "Half a day" is a length, and "3 a day" a rate.
        is_fraction = read_fraction(items, index) or items[end] == "of"
        at = skip(items, end, "of", "a", "an") if is_fraction else end
    elif items[index] in ("a", "an", "another"):
        at, readings = index + 1, _ONE
    elif items[index + 1] == "and" and read_fraction(items, index + 2):
        at, readings = index, _ONE
    else:
        return None
    unit = _read_unit(scale, words, at)
    return (unit[0], (readings, unit[1])) if unit else None


def _read_unlabelled(words: Words, index: int, larger: Unit) -> Read[Part]:
    """The end of "an hour and a half" or "1 hour 20"."""
    items = words.items
    if items[index] == "and" and (fraction := read_fraction(items, index + 1)):
        return fraction[0], ((fraction[1],), larger)
    small = read_small(items, index)
    if not small or larger.name not in _SUBUNITS:
        return None
    end, count = small
    is_closed = items[end] in _CLOSERS or (ends_phrase(items[end]) and items[end] != "of")
    # Few say "2 hours 4" of a length of time.
    is_usual = larger.dimension != "time" or count >= 10 or count == 5 or words.touches(index)
    return (end, ((Decimal(count),), UNITS[_SUBUNITS[larger.name]])) if is_closed and is_usual else None


def _read_smaller(scale: Scale, words: Words, index: int, larger: Unit) -> Read[Part]:
    """A part that adds less than one of the unit before it."""
    items = words.items
    part = _read_part(scale, words, skip(items, index, ",", "and"))
    # In "2 weeks, 3 days a week" the days are not added.
    if part and items[part[0]] in _RATES and items[index] == ",":
        return None
    part = part or _read_unlabelled(words, index, larger)
    if not part:
        return None
    readings, unit = part[1]
    return part if len(readings) == 1 and Fraction(readings[0]) * factor(unit, larger) < 1 else None


def _rounded(value: Fraction) -> Decimal:
    """As it is if it ends soon enough, or else to two places, and at least three figures."""
    if value != round(value, _EXACT_PLACES):
        value = round(value, max(2, 2 - floor(log10(value))))
    return Decimal(value.numerator) / value.denominator


def _converted(parts: list[Part], target: Unit) -> Readings:
    (readings, first), *smaller = parts
    if first == target and not smaller:
        return readings
    totals = (
        Fraction(reading) * factor(first, target, system)
        + sum(Fraction(counts[0]) * factor(unit, target, system) for counts, unit in smaller)
        for reading in readings
        for system in (0, 1)
    )
    return tuple(dict.fromkeys(map(_rounded, totals)))


def read_measure(scale: Scale, words: Words, index: int) -> Read[Readings]:
    parts: list[Part] = []
    part = _read_part(scale, words, index)
    while part:
        index = part[0]
        parts.append(part[1])
        part = _read_smaller(scale, words, index, part[1][1])
    return (index, _converted(parts, scale.unit)) if parts else None


def _read_unit_ahead(scale: Scale, words: Words, index: int) -> Read[Readings]:
    """A number whose unit comes later: the 2 in "2 or 3 weeks" and "2+ weeks"."""
    amount = read_long_amount(words, index)
    if not amount:
        return None
    end, readings = amount
    if (second := read_spread(words, index)) and (part := _read_part(scale, words, second)):
        return end, _converted([(readings, part[1][1])], scale.unit)
    for bound in _BOUNDS:
        after = end + len(bound)
        if words.items[end:after] == bound and (unit := _read_unit(scale, words, after)):
            return end, _converted([(readings, unit[1])], scale.unit)
    return None


def _read_lone_unit(scale: Scale, words: Words, index: int) -> Read[Readings]:
    """The "week" in "for the week" is one week; "weeks" could be any number."""
    unit = scale.said.get(words.items[index])
    typed = words.as_typed(index).lower()
    if not unit or len(typed) < 3 or typed.endswith("s") or words.items[index - 1] in _NOT_ONE:
        return None
    return index + 1, _converted([(_ONE, unit)], scale.unit)


def find_measures(scale: Scale, words: Words) -> list[Found[Readings]]:
    """Every number, in the scale's unit where it was said with another."""
    read = longest(partial(read_measure, scale), partial(_read_unit_ahead, scale), read_number_phrase)
    found = scan(words, read, _OPENERS) or find_implied(words)
    return found if found or not words.trusted else scan(words, partial(_read_lone_unit, scale), UNIT_WORDS)
