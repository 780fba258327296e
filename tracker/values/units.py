"""Units of measure, and the one that a slot's name or description says it counts in."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from fractions import Fraction
from functools import lru_cache

from ontology_store.text import spoken_name
from tracker.values.numerals import CARDINALS
from tracker.values.words import wordset

# A row is a size, the spellings that may name a slot's unit, and after the bar those that count only beside
# a number: a slot called "year" is not measured in years. Two sizes are the US and the imperial one.
_TABLES = {
    "time": """
        0.001 milliseconds ms | millisecond
        1 seconds secs sec | second s
        60 minutes mins | minute min m
        3600 hours hrs hr h | hour
        86400 days nights | day night d
        604800 weeks wks | week w
        1209600 fortnights | fortnight
        2592000 months mths mos | month mo
        31536000 years yrs | year y
        315360000 decades | decade""",
    "mass": """
        0.000001 micrograms mcg | microgram ug µg
        0.001 milligrams mg | milligram mgs
        1 grams grammes g | gram gramme gm gms
        1000 kilograms kilogrammes kilos kg kgs | kilogram kilogramme kilo
        1000000 tonnes tons | tonne ton t
        28.349523125 ounces oz | ounce
        453.59237 pounds lb lbs | pound
        6350.29318 stones | stone st""",
    "length": """
        0.001 millimetres millimeters mm | millimetre millimeter
        0.01 centimetres centimeters cm | centimetre centimeter cms
        1 metres meters m | metre meter
        1000 kilometres kilometers km kms | kilometre kilometer
        0.0254 inches | inch in " ”
        0.3048 feet ft | foot ' ’
        0.9144 yards yds yd | yard
        1609.344 miles mi | mile""",
    "volume": """
        1 millilitres milliliters ml | millilitre milliliter mls mil cc
        10 centilitres centiliters cl | centilitre centiliter
        1000 litres liters l | litre liter ltr ltrs
        5 teaspoons tsp | teaspoon
        15 tablespoons tbsp | tablespoon
        29.5735295625/28.4130625 floz | ounces ounce oz
        473.176473/568.26125 pints | pint
        946.352946/1136.5225 quarts | quart
        3785.411784/4546.09 gallons gal | gallon""",
    "data": """
        0.001 bytes | byte
        1 kilobytes kb | kilobyte
        1000 megabytes mb | megabyte meg megs
        1000000 gigabytes gb | gigabyte gig gigs
        1000000000 terabytes tb | terabyte""",
    "rate": """
        1 kilobits kbps kbit | kilobit kb
        1000 megabits mbps mbit | megabit meg megs mb
        1000000 gigabits gbps gbit | gigabit gig gigs gb""",
}


@dataclass(frozen=True, slots=True)
class Unit:
    name: str
    dimension: str
    sizes: tuple[Fraction, Fraction]


@dataclass(frozen=True, slots=True)
class Scale:
    """The unit that values are wanted in, and the words for those that convert to it."""

    unit: Unit
    said: Mapping[str, Unit]


def _read_tables() -> tuple[dict[str, Unit], dict[str, dict[str, Unit]]]:
    naming: dict[str, Unit] = {}
    said: dict[str, dict[str, Unit]] = {}
    for dimension, table in _TABLES.items():
        for row in table.strip().splitlines():
            (size, *names), others = (part.split() for part in row.split("|"))
            sizes = [Fraction(part) for part in size.split("/")]
            unit = Unit(names[0], dimension, (sizes[0], sizes[-1]))
            naming |= dict.fromkeys(names, unit)
            said.setdefault(dimension, {}).update(dict.fromkeys(names + others, unit))
    return naming, said


UNITS, _SAID = _read_tables()
UNIT_WORDS = frozenset(word for words in _SAID.values() for word in words)
# Where custom differs from the quotient of the sizes.
_CUSTOMARY = {
    ("months", "weeks"): 4,
    ("months", "fortnights"): 2,
    ("years", "weeks"): 52,
    ("years", "months"): 12,
    ("decades", "months"): 120,
    ("tonnes", "pounds"): 2000,
}
_TOKEN = re.compile(r"[^\W_]+(?:['’]\w+)?|[(/]")
# After these a unit is a rate, an area or some other stretch of time: "per night", "in the last 30 days".
_NOT_BEFORE = wordset("per a an each every / the last next past few for on at during square sq cubic")
_COUNTING = wordset("num number count")
_WEIGHING = re.compile(r"\b(?:weigh|mass\b|heav)")
_IN_MIN = re.compile(r"\(min\)|\bin min\b")
_LEAST = re.compile(r"\b(?:minim|least|lowest|smallest|shortest)")


def factor(source: Unit, target: Unit, system: int = 0) -> Fraction:
    """How many of the target make one of the source, in US (0) or imperial (1) measure."""
    if customary := _CUSTOMARY.get((source.name, target.name)):
        return Fraction(customary)
    if customary := _CUSTOMARY.get((target.name, source.name)):
        return Fraction(1, customary)
    return source.sizes[system] / target.sizes[system]


def _named_units(text: str, is_weight: bool, is_name: bool) -> set[Unit]:
    words = ["", *_TOKEN.findall(text), ""]
    units = set()
    for before, word, after in zip(words, words[1:], words[2:], strict=False):
        if before in _NOT_BEFORE or before in CARDINALS or before.isdecimal():
            continue
        is_marked = before in ("in", "(") or (is_name and bool(before) and not after)
        if (is_name and (before in _COUNTING or after == "count")) or (word == "stone" and is_marked):
            word = word if word in UNITS else word + "s"
        unit = UNITS.get("floz" if before in ("fl", "fluid") else word)
        if unit and (len(word) > 1 or is_marked) and (word != "pounds" or is_weight):
            units.add(unit)
    return units


def scale_of(unit: Unit) -> Scale:
    said = dict(_SAID[unit.dimension])
    # Here "6m" is as likely miles or months.
    if unit.name == "miles" or (unit.dimension == "time" and unit.sizes > UNITS["hours"].sizes):
        del said["m"]
    return Scale(unit, said)


@lru_cache(maxsize=4096)
def slot_scale(name: str, description: str) -> Scale | None:
    """The name decides, or else the description. One that mentions two units gives none."""
    name, description = spoken_name(name), description.lower()
    is_weight = bool(_WEIGHING.search(f"{name} {description}"))
    units = _named_units(name, is_weight, True) or _named_units(description, is_weight, False)
    if units:
        return scale_of(units.pop()) if len(units) == 1 else None
    ends_in_min = name.endswith(" min") and not name.endswith(" per min") and not _LEAST.search(description)
    if not (ends_in_min or _IN_MIN.search(description)):
        return None
    # "Min" may still be a minimum, so days and years are left as they were said.
    short = {word: unit for word, unit in _SAID["time"].items() if unit.sizes <= UNITS["hours"].sizes}
    return Scale(UNITS["minutes"], short)
