"""Whether a value that stands beside another is only one end of a range: "7 to 8", "4-6 people"."""

import re

from tracker.values.surroundings import REACH

_LINK = re.compile(r"\s*(?:(?P<dash>[-–—])|to|till?|until|through|thru)[\s$£€¥₹]*", re.I)
_FROM = re.compile(r"\bfrom[\s$£€¥₹]*$", re.I)
_OPENING = re.compile(
    r"(?:^|[,.;:!?]|\b(?:for|at|about|around|roughly|maybe|say|like|be|are|is))[\s$£€¥₹]*$", re.I
)
_FIGURES = re.compile(r"\d+")


def is_range_end(text: str, low: tuple[int, int], high: tuple[int, int], is_low: bool) -> bool:
    """`low` and `high` are the places of two values of one type, and `is_low` says which is meant."""
    link, reach = _LINK.fullmatch(text, low[1], high[0]), max(0, low[0] - REACH)
    # After "from" each end has a role of its own: a start, or the old value and the new.
    if not link or _FROM.search(text, reach, low[0]):
        return False
    if link["dash"]:
        # In "7pm - 4 people" the dash is a pause.
        return len(link[0]) == 1 or bool(
            _FIGURES.fullmatch(text, *low) or not _FIGURES.fullmatch(text, *high)
        )
    # After most words, the second value is what the first is to become: "change 6pm to 8pm".
    return is_low or bool(_OPENING.search(text, reach, low[0]))
