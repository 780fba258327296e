"""Sums of money whose size depends on what the slot counts: "50 cents", "1.5m"."""

import re
from functools import lru_cache, partial

from ontology_store.text import spoken_name
from tracker.values.number_phrases import PHRASE_OPENERS, read_number_phrase
from tracker.values.numbers import CHANGE, CURRENCIES, MONEY, Readings, find_implied, read_amount
from tracker.values.surroundings import Finder
from tracker.values.words import Found, Read, Reader, Words, longest, scan

_IN_CHANGE = re.compile(r"(?<!per )\b(?:cents|pence|pennies)\b")
_IN_MILLIONS = re.compile(r"\bmillions?\b")
_IN_MONEY = re.compile(
    rf"[{''.join(CURRENCIES)}]|\b(?:{'|'.join(MONEY)}|usd|gbp|eur|money|price|cost|budget|salary|income|worth)\b"
)


def _read_change(words: Words, index: int) -> Read[Readings]:
    """Less than one of the main unit. "720p" is no money."""
    amount = read_amount(words, index)
    if not amount or words.items[amount[0]] not in CHANGE or max(amount[1]) >= 100:
        return None
    end, readings = amount
    is_letter = words.items[end] == "p" and (not words.touches(end) or words.items[end + 1] == "/")
    is_after_unit = words.items[index - 1] in CURRENCIES or not MONEY.isdisjoint(words.items[index:end])
    return None if is_letter or is_after_unit or min(readings) < 1 else (end + 1, (readings[0] / 100,))


def _read_millions(words: Words, index: int) -> Read[Readings]:
    amount = read_amount(words, index)
    if not amount or words.items[amount[0]] not in ("m", "mil", "mill", "mn"):
        return None
    return amount[0] + 1, tuple(value * 10**6 for value in amount[1])


def _find(read: Reader[Readings], words: Words) -> list[Found[Readings]]:
    return scan(words, read, PHRASE_OPENERS) or find_implied(words)


@lru_cache(maxsize=4096)
def number_finder(name: str, description: str) -> Finder[Readings]:
    """How to read numbers for a slot that has no unit of measure."""
    about = f"{spoken_name(name)} {description}".lower()
    readers = [read_number_phrase]
    if not _IN_CHANGE.search(about):
        readers.append(_read_change)
    if _IN_MONEY.search(about) and not _IN_MILLIONS.search(about):
        readers.append(_read_millions)
    return partial(_find, longest(*readers))
