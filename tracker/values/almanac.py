"""The names of weekdays, months and holidays, with their abbreviations and slips."""

from string import ascii_lowercase

from tracker.values.words import wordset

LAST = -1
"""As a day: the last of its month. As `nth`: the month's last such weekday."""

# Real words and names that lie one letter from a weekday or month.
_NOT_SLIPS = wordset(
    "sundae sundry sunray sundaes monda mondays match marsh larch parch mach marc marcy marco marche mirch "
    "arch merch marcia marcha avril augusta auguste augusto remember dismember frida"
)
_SHORTEST_GUESSED = 5


def _slips(name: str) -> set[str]:
    """The spellings that are one letter dropped, added, changed or swapped away, the first letter kept."""
    cuts = [(name[:at], name[at:]) for at in range(1, len(name) + 1)]
    slips = {head + tail[1:] for head, tail in cuts} | {
        head + tail[1:2] + tail[:1] + tail[2:] for head, tail in cuts
    }
    return slips | {
        head + letter + tail[drop:] for head, tail in cuts for letter in ascii_lowercase for drop in (0, 1)
    }


def _names(entries: str, first: int) -> dict[str, int]:
    names: dict[str, int] = {}
    for number, entry in enumerate(entries.split(","), first):
        name, *short = entry.split()
        slips = _slips(name) - _NOT_SLIPS if len(name) >= _SHORTEST_GUESSED else set()
        names |= dict.fromkeys([*slips, name, f"{name}'s", f"{name}s", *short], number)
    return names


WEEKDAYS = _names(
    "monday mon, tuesday tue tues, wednesday wed weds wensday, thursday thu thur thurs, "
    "friday fri, saturday sat, sunday sun",
    0,
)
MONTHS = _names(
    "january jan, february feb, march mar, april apr, may, june jun, july jul, august aug, "
    "september sep sept, october oct, november nov, december dec",
    1,
)
EVERYDAY_WORDS = wordset("sat sun wed may march mar jan august")
"""Names that are other words too, and need a neighbour to show that they are dates."""

# Month and day, or month, weekday and which one of the month.
HOLIDAYS: dict[tuple[str, ...], tuple[int, ...]] = {
    ("christmas", "eve"): (12, 24),
    ("christmas",): (12, 25),
    ("boxing", "day"): (12, 26),
    ("new", "year", "eve"): (12, 31),
    ("nye",): (12, 31),
    ("new", "year"): (1, 1),
    ("halloween",): (10, 31),
    ("valentine's",): (2, 14),
    ("valentines",): (2, 14),
    ("st", "patrick's"): (3, 17),
    ("st", "patricks"): (3, 17),
    ("bonfire", "night"): (11, 5),
    ("thanksgiving",): (11, 3, 4),
}
