"""A day that is named by the one turned down before it: "not this Friday but the one after"."""

from tracker.values.dates import DATE_OPENERS, read_anchor, read_date, shifted
from tracker.values.days import Day
from tracker.values.words import Found, Read, Words, ends_phrase, longest, scan, skip

_WEEK = Day(plus_days=7)
_WAYS = {("one", "after"): 1, ("one", "before"): -1, ("next", "one"): 1, ("following", "one"): 1}
# From "not" to the reference: "not on this coming Friday, but the".
_LONGEST_REFUSAL = 7


def read_reference(words: Words, index: int) -> Read[Day]:
    items = words.items
    way = _WAYS.get((items[index + 1], items[index + 2])) if items[index] == "the" else None
    end = skip(items, index + 3, "that")
    # In "the one after 5" the words pick a time.
    if not way or not ends_phrase(items[end]) or items[end] in words.figures:
        return None
    for start in range(max(0, index - _LONGEST_REFUSAL), index):
        refused = read_anchor(words, skip(items, start + 1, "on")) if items[start] == "not" else None
        if refused and refused[1].weekday is not None and skip(items, refused[0], ",", "-", "but") == index:
            return end, shifted(refused[1], _WEEK, way)
    return None


_read_date_or_reference = longest(read_date, read_reference)


def find_dates_and_references(words: Words) -> list[Found[Day]]:
    return scan(words, _read_date_or_reference, DATE_OPENERS)
