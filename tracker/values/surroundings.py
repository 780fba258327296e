"""What the words round a value add to it: a bound, a range or a choice."""

import re
from collections.abc import Callable
from functools import lru_cache

from tracker.values.numerals import CARDINALS
from tracker.values.resolution import Relation
from tracker.values.words import Found, T, Words, split_words

Finder = Callable[[Words], list[Found[T]]]

REACH = 60
"""How many characters to either side of a value are read."""

_HEDGES = r"(?:\s+(?:about|around|roughly|like|say|maybe|the|on|at|of|is|this))*[\s$£€¥₹~:]*$"
# A negation reaches a few words on, but not through "until after 3" or "don't mind after 3".
_NEGATION = (
    r"(?P<negated>(?:\bno(?=\s+\w+\s+than)|\b(?:not|nothing|never|cannot|cant|dont)|n['’]t)"
    r"(?:\s+(?!(?:until|till|mind|care|sure|know|but|so|and|maybe|you)\b)\w+){0,4}?\s+)?"
)
# A bound that leads into another value belongs to that one.
_NO_VALUE_NEXT = rf"(?!\w|\s*[\d$£€]|\s+(?:to|of|than|{'|'.join(CARDINALS)})\b)"


def _before(low: str, high: str, floor: str, ceiling: str) -> re.Pattern[str]:
    """`low` and `high` turn round under a negation; `floor` and `ceiling` do not."""
    bounds = rf"{_NEGATION}(?<!\w)(?:(?P<low>{low})|(?P<high>{high}))|(?<!\w)(?:(?P<floor>{floor})|{ceiling})"
    return re.compile(f"(?:{bounds}){_HEDGES}", re.IGNORECASE)


def _after(unit: str, floor: str, ceiling: str) -> re.Pattern[str]:
    """A `unit` may stand between the value and its bound, as in "4 stars or more"."""
    return re.compile(rf"{unit}\s*(?:(?P<floor>{floor})|{ceiling}){_NO_VALUE_NEXT}", re.IGNORECASE)


_AMOUNT = (
    _before(
        r"(?:more|greater|higher|bigger|larger|longer|older)\s+than|over|above|exceed(?:ing)?|>",
        r"(?:less|fewer|lower|smaller|cheaper|shorter|younger)\s+than|under|below|<",
        r"at\s*least|min(?:imum)?|upwards\s+of|>=|≥",
        r"at\s+most|up\s*to|max(?:imum)?|within|<=|≤",
    ),
    _after(
        r"%?(?:\s*[a-z]+\b){0,2}?",
        r"\b(?:or|and)\s+(?:more|above|over|up|higher|better)|\bat\s+(?:the\s+)?least|\bminimum|(?<=\d)\+",
        r"\b(?:or|and)\s+(?:less|fewer|under|below|lower)|\bat\s+(?:the\s+)?most|\bmax(?:imum)?|\btops",
    ),
)
_MOMENT = (
    _before(
        r"after|later\s+than|past",
        r"before|(?:earlier|sooner)\s+than|prior\s+to",
        r"earliest|(?:not|n['’]t)(?:\s+\w+){0,3}?\s+(?:until|till)",
        r"(?<!come )(?<!stop )(?<!swing )(?<!drop )(?<!pop )by(?!\s+(?:at|on)\b)|latest|within",
    ),
    _after(
        r"(?:\s*(?:ish|morning|afternoon|evening|night))?",
        r"\b(?:or|and)\s+(?:later|after)|\bonwards?|\bat\s+the\s+earliest",
        r"\bor\s+(?:earlier|before|sooner)|\b(?:at\s+(?:the\s+)?)?latest",
    ),
)
_RANGE = re.compile(
    r"\s*(?:[a-z%]+\s+)??(?:-|–|—|to|till?|until|through|thru|(?P<and>and|&))[\s$£€¥₹]*", re.IGNORECASE
)
_BETWEEN = re.compile(r"\bbetween[\s$£€¥₹]*$", re.IGNORECASE)
_CHOICE = re.compile(r",?\s*(?:or|/)\s*(?:maybe\s+|on\s+|at\s+)?[$£€¥₹]?", re.IGNORECASE)


@lru_cache(maxsize=256)
def relation_at(text: str, start: int, end: int, amount: bool) -> Relation | None:
    """The bound that the words round a number (`amount`), or else a date or time, put on it."""
    before, after = _AMOUNT if amount else _MOMENT
    if match := before.search(text, max(0, start - REACH), start):
        is_floor = bool(match["floor"] or match["low"]) != bool(match["negated"])
    elif match := after.match(text, end, end + REACH):
        is_floor = bool(match["floor"])
    else:
        return None
    if amount:
        return "at_least" if is_floor else "at_most"
    return "after" if is_floor else "before"


def joins_range(text: str, start: int, end: int, following: int) -> bool:
    """Whether the value at `start:end` and the one at `following` are the ends of a range."""
    link = _RANGE.fullmatch(text, end, following) if following - end < REACH else None
    return bool(link and (not link["and"] or _BETWEEN.search(text, max(0, start - REACH), start)))


def is_between(text: str, start: int, end: int, following: int) -> bool:
    """Whether they are the ends of "between a and b". In "from a to b" each may have a role of its own."""
    is_opened = _BETWEEN.search(text, max(0, start - REACH), start) is not None
    return is_opened and end <= following and joins_range(text, start, end, following)


def joins_choice(text: str, end: int, following: int) -> bool:
    return following - end < REACH and bool(_CHOICE.fullmatch(text, end, following))


@lru_cache(maxsize=256)
def find_within(find: Finder[T], text: str, start: int, end: int, trusted: bool = False) -> list[Found[T]]:
    """The values in one stretch of a text, placed in the whole."""
    start = max(0, start)
    found = find(split_words(text[start:end], trusted))
    return [Found(start + item.start, start + item.end, item.value) for item in found]


def neighbours(find: Finder[T], text: str, found: Found[T]) -> list[Found[T]]:
    """The other values of its kind that stand near one."""
    near = find_within(find, text, found.start - 2 * REACH, found.end + 2 * REACH)
    return [other for other in near if other.end <= found.start or other.start >= found.end]
