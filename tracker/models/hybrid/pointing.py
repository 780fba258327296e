"""Words by which a user points at one of several options: "the second", "option 3", "the cheapest"."""

import re
from dataclasses import dataclass

PRICE, AMOUNT, MOMENT = range(3)

_ORDINALS = ("first|1st|former", "second|2nd", "third|3rd", "fourth|4th", "fifth|5th")
_CARDINALS = ("1|one", "2|two", "3|three", "4|four", "5|five")
_POSITIONS = [
    re.compile(rf"\b(?:{ordinal})\b|(?:\b(?:option|choice|number|no\.)|#)\s*(?:{cardinal})\b", re.I)
    for ordinal, cardinal in zip(_ORDINALS, _CARDINALS, strict=True)
]
_BARE = re.compile(r"\W*(?:[a-z']+\s+){0,3}([1-9])\W*(?:please\W*)?", re.I)
_LAST = re.compile(r"\b(?:last|latter|final)\b", re.I)
_MIDDLE = re.compile(r"\bmiddle\b", re.I)
_EXTREMES = [
    (re.compile(rf"\b(?:{words})\b", re.I), measure, sign)
    for words, measure, sign in (
        ("cheape(?:r|st)|(?:less|least) expensive|lowest price", PRICE, -1),
        ("(?:deare|pricie)(?:r|st)|(?:more|most) expensive", PRICE, 1),
        ("(?:earlie|soone)(?:r|st)", MOMENT, -1),
        ("late(?:r|st)", MOMENT, 1),
        ("(?:smalle|shorte|close|neare|lighte|lowe|fewe)(?:r|st)|least", AMOUNT, -1),
        ("(?:bigge|large|longe|highe|heavie|f[au]rthe)(?:r|st)|most", AMOUNT, 1),
    )
]


@dataclass(frozen=True, slots=True)
class Pointing:
    """It only proposes: "the first of May" points too, and the scorer judges."""

    positions: frozenset[int]
    extreme: tuple[int, int] | None
    """A measure, and -1 for its least or 1 for its greatest."""


def pointing(reply: str, count: int, numbered: bool) -> Pointing:
    positions = {n for n, pattern in enumerate(_POSITIONS) if pattern.search(reply)}
    if numbered and (bare := _BARE.fullmatch(reply)):
        positions.add(int(bare[1]) - 1)
    positions |= {count - 1} if _LAST.search(reply) else set()
    positions |= {count // 2} if _MIDDLE.search(reply) else set()
    extreme = next(((measure, sign) for words, measure, sign in _EXTREMES if words.search(reply)), None)
    return Pointing(frozenset(n for n in positions if n < count), extreme)
