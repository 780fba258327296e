"""Strings of digits, typed in groups or read aloud: telephone, card and account numbers."""

import re

from tracker.values.numerals import CARDINALS, ZEROS, Items, read_cardinal
from tracker.values.words import Found, Read, Words, scan, split_words, wordset

REPEATS = {"double": 2, "triple": 3, "treble": 3}
_OPENERS = frozenset({*CARDINALS, *ZEROS, *REPEATS, "+", "plus", "("})
_SEPARATORS = wordset("- ( ) dash hyphen")
_FIGURES = re.compile(r"\d+(?:[-./,]\d+)*")
_FEWEST_PROPOSED = 3


def read_group(items: Items, index: int) -> Read[str]:
    """One breath of digits: "020", "oh", "double seven", "twenty three", "eight hundred"."""
    times = REPEATS.get(items[index], 1)
    index += times > 1
    word = items[index]
    if word in ZEROS:
        return index + 1, "0" * times
    if word[:1].isdecimal():
        digits = "".join(str(int(char)) for char in word if char.isdecimal())
        return (index + 1, digits[0] * times + digits[1:]) if _FIGURES.fullmatch(word) else None
    if word not in CARDINALS:
        return None
    # "Eight hundred five five five" is 800 555; only an "and" makes it 805.
    if items[index + 1] == "hundred" and CARDINALS.get(items[index + 2], 10) < 10:
        return index + 2, f"{CARDINALS[word]}00"
    number = read_cardinal(items, index)
    return (number[0], str(number[1]) * times) if number else None


def _read_digits(words: Words, index: int) -> Read[str]:
    items = words.items
    international = items[index] in ("+", "plus")
    at = end = index + (international or items[index] == "(")
    groups = []
    while group := read_group(items, at):
        groups.append(group[1])
        at = end = group[0]
        # A comma is a pause among spoken digits, but among figures it parts two numbers.
        while at < end + 2 and (
            items[at] in _SEPARATORS or (items[at] == "," and (words.trusted or items[end - 1].isalpha()))
        ):
            at += 1
        if international and items[at - 1 : at + 2] == ("(", "0", ")"):
            at += 2
    digits = "".join(groups)
    if len(digits) < (1 if words.trusted else _FEWEST_PROPOSED):
        return None
    return end, "+" * international + digits


def find_digits(words: Words) -> list[Found[str]]:
    return scan(words, _read_digits, _OPENERS)


def write_digits(text: str) -> str | None:
    return max((found.value for found in find_digits(split_words(text, True))), key=len, default=None)
