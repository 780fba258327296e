"""The names of weekdays, months and holidays, with their abbreviations and slips."""

from string import ascii_lowercase

from tracker.values.days import LAST, Day
from tracker.values.words import wordset

# Real words and names that lie one letter from a weekday or month.
_NOT_SLIPS = wordset(
    "sundae sundry sunray funday frida match marsh mach marc marci marco marcy avril augusta"
)
# Shorter names have too many real words for neighbours.
_SHORTEST_GUESSED = 5


def _slips(name: str, kept: int) -> set[str]:
    """The spellings one dropped, added, changed or swapped letter away, with the first `kept` left alone."""
    slips = set()
    for at in range(kept, len(name) + 1):
        head, tail = name[:at], name[at:]
        slips |= {head + tail[1:], head + tail[1:2] + tail[:1] + tail[2:]}
        slips |= {head + letter + rest for letter in ascii_lowercase for rest in (tail, tail[1:])}
    return slips - _NOT_SLIPS


def _names(entries: str, first: int) -> dict[str, int]:
    """A slip that fits two names goes to the one with its first letter: "munday" is Monday."""
    loose: dict[str, int] = {}
    close: dict[str, int] = {}
    for number, entry in enumerate(entries.split(","), first):
        name, *short = entry.split()
        slips = (
            _slips(name, 0 if len(name) > _SHORTEST_GUESSED else 1) if len(name) >= _SHORTEST_GUESSED else ()
        )
        for spelling in (*slips, name, *short):
            (close if spelling[0] == name[0] else loose)[spelling] = number
    return loose | close


WEEKDAYS = _names(
    "monday mon, tuesday tue tues, wednesday wed weds wensday, thursday thu thur thurs, "
    "friday fri, saturday sat, sunday sun",
    0,
)
MONTHS = _names(
    "january jan, february feb, march mar, april apr, may, june jun juen jnue, july jul jly jully juyl, "
    "august aug, september sep sept, october oct, november nov, december dec",
    1,
)
EVERYDAY_WORDS = wordset("sat sun wed may march mar jan august")
"""Names that are other words too, and need a neighbour to show that they are dates."""

_THANKSGIVING = Day(month=11, weekday=3, nth=4)
_EASTER = Day(easter=True)
# Spelt as `split_words` leaves them, less any possessive. A name comes before any that it starts with.
HOLIDAYS = {
    ("christmas", "eve"): Day(24, 12),
    ("christmas",): Day(25, 12),
    ("boxing", "day"): Day(26, 12),
    ("new", "year", "eve"): Day(31, 12),
    ("nye",): Day(31, 12),
    ("new", "year"): Day(1, 1),
    ("halloween",): Day(31, 10),
    ("valentine",): Day(14, 2),
    ("valentines",): Day(14, 2),
    ("st", "patrick"): Day(17, 3),
    ("st", "patricks"): Day(17, 3),
    ("bonfire", "night"): Day(5, 11),
    ("memorial", "day"): Day(month=5, weekday=0, nth=LAST),
    ("labor", "day"): Day(month=9, weekday=0, nth=1),
    ("thanksgiving",): _THANKSGIVING,
    ("black", "friday"): _THANKSGIVING._replace(plus_days=1),
    ("cyber", "monday"): _THANKSGIVING._replace(plus_days=4),
    ("good", "friday"): _EASTER._replace(plus_days=-2),
    ("easter", "saturday"): _EASTER._replace(plus_days=-1),
    ("easter", "sunday"): _EASTER,
    ("easter", "monday"): _EASTER._replace(plus_days=1),
    ("easter",): _EASTER,
}
