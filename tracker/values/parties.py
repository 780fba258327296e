"""Counts that are said as a list of people: "my wife and I", "2 adults and a child", "two couples"."""

from decimal import Decimal

from tracker.values.numbers import Readings
from tracker.values.numerals import Items, read_small
from tracker.values.words import Read, Words, skip, wordset

_SPEAKER = wordset("me myself i")
_ONE = wordset(
    "adult child kid baby infant toddler teen teenager senior student person man woman lady boy girl guy "
    "guest friend mate buddy colleague coworker worker boss client other partner wife husband hubby spouse "
    "girlfriend boyfriend fiance fiancee mother mum mom father dad parent son daughter brother sister "
    "sibling cousin aunt uncle niece nephew grandmother grandma nan grandfather grandpa grandparent "
    "grandson granddaughter grandchild grandkid"
)
_MANY = {f"{noun}s" for noun in _ONE} | wordset(
    "children grandchildren people men women ladies babies buddies"
)
# Words that give their own count.
_SETS = {"couple": 2, "parents": 2, "grandparents": 2, "twins": 2, "triplets": 3}
_PAIRS = wordset("couple couples")
_PEOPLE = frozenset({*_ONE, *_MANY, *_SETS})
_OWNERS = ("my", "our", "his", "her", "their", "the")
_JOINS = (",", "and", "plus", "+", "&", "with")


def _read_member(items: Items, index: int) -> Read[int]:
    """One item of the list, and how many it stands for."""
    if items[index] in _SPEAKER:
        return index + 1, 1
    at = skip(items, index, *_OWNERS, "a", "an")
    if count := read_small(items, at):
        noun = skip(items, count[0], "of", *_OWNERS, "co")
        if items[noun] in _PAIRS:
            return noun + 1, 2 * count[1]
        if items[noun] == "other" and items[noun + 1] in _PEOPLE:
            noun += 1
        # Whatever is counted alongside the speaker is people too: "me and 3 classmates".
        is_company = items[noun].isalpha() and items[noun] not in _JOINS and not _SPEAKER.isdisjoint(items)
        is_named = items[noun] in _PEOPLE or is_company
        return (noun + 1 if is_named else count[0]), count[1]
    if items[at] in _SETS:
        return at + 1, _SETS[items[at]]
    return (at + 1, 1) if items[at] in _ONE else None


def read_party(words: Words) -> Readings | None:
    """The sum, if the words are such a list and nothing else. "2 adults" alone is left to the numbers."""
    items, counts = words.items, []
    end = 0
    while member := _read_member(items, skip(items, end, *_JOINS)):
        end = member[0]
        counts.append(member[1])
    said = set(items[:end])
    has_people = not said.isdisjoint(_SPEAKER | _PEOPLE)
    if any(word.isalnum() for word in items[end:]) or not ((has_people and len(counts) > 1) or said & _PAIRS):
        return None
    # In "4 people, 3 adults and a baby" the rest is what the first is made of.
    is_total = items[1] == "people" and items[2] not in _JOINS[1:] and counts[0] == sum(counts[1:])
    return (Decimal(counts[0] if is_total else sum(counts)),)
