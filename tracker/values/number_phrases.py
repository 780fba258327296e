"""Numbers that run on past the spans that are proposed: "2 thousand 500", "three fifths", "a few hundred"."""

from decimal import Decimal
from fractions import Fraction

from tracker.values.numbers import (
    CURRENCIES,
    MONEY,
    MULTIPLIERS,
    NUMBER_OPENERS,
    Readings,
    ratio,
    read_amount,
    read_fraction,
    read_number,
)
from tracker.values.numerals import CARDINALS, ORDINALS, figure, read_small
from tracker.values.words import Read, Words, ends_phrase, longest, skip, wordset

PHRASE_OPENERS = NUMBER_OPENERS | wordset("few several another")
_DENOMINATORS = {word: value for word, value in ORDINALS.items() if 3 <= value <= 10}


def _read_parts(words: Words, index: int) -> Read[Readings]:
    """As in "three fifths" and "one and a third". In "a third person" the word is an ordinal."""
    items = words.items
    whole = read_small(items, index)
    at, base = (whole[0] + 1, whole[1]) if whole and items[whole[0]] == "and" else (index, 0)
    above = 1 if items[at] == "a" else CARDINALS.get(items[at], 0)
    below = _DENOMINATORS.get(items[at + 1].removesuffix("s"), 0)
    is_plural = items[at + 1].endswith("s")
    if not 0 < above < below or is_plural != (above > 1):
        return None
    stands_alone = words.trusted and index == 0 and not items[at + 2]
    is_fraction = is_plural or at > index or items[at + 2] == "of" or stands_alone
    return (at + 2, (base + ratio(above, below),)) if is_fraction else None


def _read_scaled(words: Words, index: int) -> Read[Readings]:
    """An amount with whatever adds to its scale: "1 million 200 thousand", "a dozen and a half", "2k5"."""
    items = words.items
    amount = read_amount(words, index)
    if not amount or len(amount[1]) > 1:
        return amount
    end, (value,) = amount
    if items[end] == "b" and items[index - 1] in CURRENCIES and words.touches(end):
        return end + 1, (value * MULTIPLIERS["bn"],)
    if items[end - 3 : end] == ("and", "a", "half") and items[end - 4] in MULTIPLIERS:
        return end, (int(value) + Decimal(MULTIPLIERS[items[end - 4]]) / 2,)
    scale = MULTIPLIERS.get(items[end - 1])
    if not scale:
        return amount
    if items[end] == "and" and (fraction := read_fraction(items, end + 1)):
        return fraction[0], (value + scale * fraction[1],)
    if items[end - 1] == "k" and words.touches(end) and figure(items[end], 3):
        return end + 1, (value + scale * Decimal("." + items[end]),)
    rest = read_amount(words, skip(items, end, "and"))
    if not rest or len(rest[1]) > 1 or items[end - 1] in ("k", "grand", "dozen") or Fraction(value) % scale:
        return amount
    # In "2 thousand and 3 rooms" the second number counts something else.
    is_closed = ends_phrase(items[rest[0]]) or items[rest[0]] in MONEY or rest[1][0] * 10 >= scale
    return (rest[0], (value + rest[1][0],)) if is_closed and rest[1][0] < scale else amount


def _read_grouped(words: Words, index: int) -> Read[Readings]:
    """Thousands set off by a space or an apostrophe. In "2 500 mg doses" they are two numbers."""
    items = words.items
    if not figure(items[index], 3):
        return None
    end, digits = index + 1, items[index]
    while len(digits) < 12 and len(group := items[skip(items, end, "'")]) == 3 and group.isdecimal():
        end, digits = skip(items, end, "'") + 1, digits + group
    is_sum = items[end] in MONEY and items[end].endswith("s")
    is_money = is_sum or items[index - 1] in CURRENCIES or items[end] in CURRENCIES
    is_one = is_money or items[index + 1] == "'" or (words.trusted and not items[end])
    return (end, (Decimal(digits),)) if end > index + 1 and is_one else None


def _read_vague(words: Words, index: int) -> Read[Readings]:
    at = skip(words.items, index, "a")
    if words.items[at] not in ("few", "several"):
        return None
    return at + 1 + (words.items[at + 1] in MULTIPLIERS), ()


def _read_one_and_change(words: Words, index: int) -> Read[Readings]:
    """As in "a dollar fifty"."""
    items = words.items
    change = read_small(items, index + 2) if items[index] == "a" and items[index + 1] in MONEY else None
    if not change or change[1] < 10 or not ends_phrase(items[change[0]]):
        return None
    return change[0], (1 + Decimal(change[1]) / 100,)


def _read_frost(words: Words, index: int) -> Read[Readings]:
    """As in "5 below". In "5 below that" and "5000 below" the word compares."""
    items = words.items
    count = read_small(items, index)
    at = skip(items, count[0], "degrees") if count else 0
    if not count or items[at] != "below":
        return None
    following = items[at + 1]
    compares = following in ("that", "it") or following in words.figures or following in CURRENCIES
    return (at + 1, (Decimal(-count[1]),)) if ends_phrase(following) and not compares else None


read_long_amount = longest(_read_scaled, _read_parts, _read_grouped)
read_number_phrase = longest(read_long_amount, read_number, _read_vague, _read_one_and_change, _read_frost)


def read_spread(words: Words, index: int) -> int | None:
    """Where the larger number starts in "2 or 3", "2-3" and "between 2 and 3"."""
    low = read_amount(words, index)
    links = ("to", "-", "or", "and") if words.items[index - 1] == "between" else ("to", "-", "or")
    if not low or words.items[low[0]] not in links:
        return None
    high = read_amount(words, low[0] + 1)
    return low[0] + 1 if high and high[1] > low[1] else None
