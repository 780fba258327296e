"""Quantities: figures, words, fractions and words that stand for a count."""

import re
from decimal import Decimal

from ontology_store.schema import Slot
from ontology_store.validation import within_bounds
from tracker.values.numerals import (
    CARDINALS,
    ORDINALS,
    SCALES,
    ZEROS,
    Items,
    figure,
    read_cardinal,
    read_ordinal,
    read_pair,
    read_small,
    read_tens,
)
from tracker.values.resolution import Resolution
from tracker.values.words import Found, Read, Words, ends_phrase, scan, skip, wordset

Readings = tuple[Decimal, ...]
"""One value, two where it can be read either way, or none for a vague amount."""

_COUNTS = {
    "single": 1,
    "once": 1,
    "double": 2,
    "twice": 2,
    "both": 2,
    "triple": 3,
    "thrice": 3,
    "quadruple": 4,
}
_COUNTS |= {"couple": 2, "pair": 2, "dozen": 12, "none": 0, "nil": 0, "nought": 0}
# Too common in other senses to be proposed, but clear once they are known to name a number.
_IMPLIED = dict.fromkeys(("no", "nothing", "nobody", "never", "without"), 0)
_IMPLIED |= dict.fromkeys(("alone", "solo", "myself", "me", "own"), 1)
_PARTS = {"half": 2, "quarter": 4, "quarters": 4, "thirds": 3}
_GLYPHS = {"½": Decimal("0.5"), "¼": Decimal("0.25"), "¾": Decimal("0.75")}
MULTIPLIERS = SCALES | {"hundred": 100, "dozen": 12, "k": 10**3, "bn": 10**9}
CURRENCIES = wordset("$ £ € ¥ ₹")
MONEY = wordset("pound pounds quid dollar dollars bucks euro euros")
CHANGE = wordset("p pence cent cents")
_SIGNS = wordset("minus negative -")
NUMBER_OPENERS = frozenset({*CARDINALS, *ORDINALS, *_COUNTS, *_IMPLIED, *_GLYPHS, *_SIGNS})
NUMBER_OPENERS |= wordset("a an half quarter hundred thousand point")
_NOT_COUNTED = wordset(
    "thanks thank i i'm i'd i'll it its that thats the we we're just make not no sorry wait "
    "problem worries need more less later earlier longer way idea rush preference actually but and a my"
)
_LONGEST_FIGURE = 24
_PLAIN = re.compile(r"\d*\.?\d+(?:e[+-]?\d+)?|[1-9]\d{0,2}(?:,\d\d\d?)*,\d{3}(?:\.\d+)?")
_CONTINENTAL = re.compile(r"\d+,\d+|\d{1,3}(?:\.\d{3})+(?:,\d+)?")
_FRACTION = re.compile(r"(\d\d?)/([1-9]\d?)")


def _figures(word: str) -> Readings:
    if len(word) > _LONGEST_FIGURE:
        return ()
    if _PLAIN.fullmatch(word):
        return (Decimal(word.replace(",", "")),)
    if not _CONTINENTAL.fullmatch(word):
        return ()
    continental = Decimal(word.replace(".", "").replace(",", "."))
    if word.count(".") == 1:
        return (continental, Decimal(word.replace(",", "")))
    return (continental,)


def ratio(above: int, below: int) -> Decimal:
    return round(Decimal(above) / below, 6)


def read_fraction(items: Items, index: int) -> Read[Decimal]:
    word = items[index]
    if word in _GLYPHS:
        return index + 1, _GLYPHS[word]
    if "/" in word and (match := _FRACTION.fullmatch(word)):
        return index + 1, ratio(int(match[1]), int(match[2]))
    if word in ("half", "quarter"):
        return index + 1, ratio(1, _PARTS[word])
    above = 1 if word == "a" else CARDINALS.get(word, 0)
    below = _PARTS.get(items[index + 1], 0)
    return (index + 2, ratio(above, below)) if 0 < above < below else None


def _read_decimals(items: Items, index: int) -> Read[Decimal]:
    """From "point" on."""
    if items[index] != "point":
        return None
    end, digits = index + 1, ""
    if figure(items[end]) is not None:
        return end + 1, Decimal("." + items[end])
    while len(digits) < 8 and (part := (end + 1, 0) if items[end] in ZEROS else read_tens(items, end)):
        end, digits = part[0], digits + str(part[1])
    return (end, Decimal("." + digits)) if digits else None


def _read_elided(items: Items, index: int) -> Read[Readings]:
    """Hundreds or pence with the unit left out: "three fifty", "nineteen sixty five", "twelve fifty"."""
    head = read_tens(items, index)
    pair = read_pair(items, head[0]) if head and head[1] else None
    if not head or not pair:
        return None
    # In "two twelve inch" the second number is a size.
    following = items[pair[0]]
    if not (ends_phrase(following) or following in MONEY or following in SCALES):
        return None
    value = Decimal(head[1] * 100 + pair[1])
    return pair[0], ((value,) if head[1] < 10 or head[1] in (19, 20) else (value, value / 100))


def _read_whole(items: Items, index: int) -> Read[Readings]:
    word = items[index]
    if word[-1:].isdecimal():
        # Thousands may be set off by spaces, but only a group of zeros is surely not a number of its own.
        end = skip(items, index + 1, "000", "000")
        readings = _figures("".join(items[index:end]))
        return (end, readings) if readings else None
    if elided := _read_elided(items, index):
        return elided
    if cardinal := read_cardinal(items, index):
        return cardinal[0], (Decimal(cardinal[1]),)
    end = index + (word == "a" and items[index + 1] in ("couple", "pair", "dozen"))
    return (end + 1, (Decimal(_COUNTS[items[end]]),)) if items[end] in _COUNTS else None


def _read_remainder(items: Items, index: int) -> Read[Decimal]:
    """What follows a whole number: "point five", "and a half", "1/2", "pounds fifty"."""
    if items[index] == "point":
        return _read_decimals(items, index)
    if items[index] in MONEY and (change := read_small(items, skip(items, index + 1, "and"))):
        unlabelled = items[index + 1] != "and" and change[1] >= 10 and ends_phrase(items[change[0]])
        return (change[0], Decimal(change[1]) / 100) if unlabelled or items[change[0]] in CHANGE else None
    if items[index].isalpha() and items[index] != "and":
        return None
    fraction = read_fraction(items, skip(items, index, "and"))
    return fraction if fraction and fraction[1] < 1 else None


def read_amount(words: Words, index: int) -> Read[Readings]:
    """A number with no sign that is not an ordinal."""
    items = words.items
    readings: Readings
    if part := read_fraction(items, index) or _read_decimals(items, index):
        end, readings = part[0], (part[1],)
        multiplier = skip(items, end, "of", "a")
    elif whole := _read_whole(items, index):
        end, readings = whole
        if remainder := _read_remainder(items, end):
            end, readings = remainder[0], tuple(value + remainder[1] for value in readings)
        multiplier = end + (items[end] == "of" and items[end - 1] == "couple")
    else:
        return None
    factor = MULTIPLIERS.get(items[multiplier])
    # "2m" is as often metres and "40 mil" millilitres, so it takes money to make them millions.
    if items[multiplier] in ("m", "mil") and (
        items[index - 1] in CURRENCIES or items[multiplier + 1] in MONEY
    ):
        factor = 10**6
    return (multiplier + 1, tuple(value * factor for value in readings)) if factor else (end, readings)


def _is_sign(words: Words, index: int) -> bool:
    """A dash is a sign when it touches its figure and follows no other: not in "3-5" or "3 -5"."""
    before = words.items[index - 1]
    if words.items[index] != "-":
        return True
    return (
        words.touches(index + 1)
        and not before[-1:].isdecimal()
        and not (words.touches(index) and before.isalpha())
    )


def _read_unit_and_part(items: Items, index: int) -> Read[Readings]:
    """A unit inside its number, as in "an hour and a half"."""
    if items[index + 2] != "and" or not items[index + 1].isalpha() or items[index + 1] in NUMBER_OPENERS:
        return None
    whole = (index + 1, 1) if items[index] in ("a", "an") else read_small(items, index)
    part = read_fraction(items, index + 3)
    return (part[0], (whole[1] + part[1],)) if whole and part and ends_phrase(items[part[0]]) else None


def read_number(words: Words, index: int) -> Read[Readings]:
    items = words.items
    word = items[index]
    if word in _SIGNS:
        amount = _is_sign(words, index) and read_amount(words, index + 1 + (items[index + 1] in CURRENCIES))
        return (amount[0], tuple(-value for value in amount[1])) if amount else None
    if word == "no":
        if items[index + 1] == "one" and ends_phrase(items[index + 2]):
            return index + 2, (Decimal(0),)
        noun = items[index + 1]
        counts = not (ends_phrase(noun) or noun in _NOT_COUNTED or noun in NUMBER_OPENERS)
        return (index + 1, (Decimal(0),)) if counts else None
    if ordinal := read_ordinal(items, index):
        is_pause = word == "second" and items[index - 1] in ("a", "one", "per")
        return None if is_pause else (ordinal[0], (Decimal(ordinal[1]),))
    amount = _read_unit_and_part(items, index) or read_amount(words, index)
    if amount and items[(below := skip(items, amount[0], "degrees")) : below + 2] == ("below", "zero"):
        return below + 2, tuple(-value for value in amount[1])
    return amount


def _read_implied(words: Words, index: int) -> Read[Readings]:
    items = words.items
    value = _IMPLIED.get(items[index])
    has_company = value == 1 and items[index + 1] in ("and", "with", "&", "+")
    if value is None or has_company or not ends_phrase(items[index + 1]):
        return None
    if items[index] in ("me", "own") and items[index - 1] not in ("", "just", "only", "my"):
        return None
    return index + 1, (Decimal(value),)


def find_implied(words: Words) -> list[Found[Readings]]:
    return scan(words, _read_implied, NUMBER_OPENERS) if words.trusted else []


def find_numbers(words: Words) -> list[Found[Readings]]:
    return scan(words, read_number, NUMBER_OPENERS)


def _write(value: Decimal) -> str:
    return f"{value.normalize():f}" if value else "0"


def resolve_number(slot: Slot, readings: Readings) -> Resolution:
    if not readings:
        return Resolution(reason="range")
    # An exponent or a scale can name more figures than could be read back.
    if any(len(_write(abs(value))) > _LONGEST_FIGURE for value in readings):
        return Resolution(reason="out_of_range")
    allowed = tuple(_write(value) for value in readings if within_bounds(slot, float(value)))
    if not allowed:
        return Resolution(reason="out_of_range", candidates=tuple(map(_write, readings)))
    return Resolution(allowed[0]) if len(allowed) == 1 else Resolution(reason="ambiguous", candidates=allowed)
