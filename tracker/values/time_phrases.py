"""Times that run on past the spans that are proposed: "in 1h30", "an hour before 7", "ten past"."""

from tracker.values.measures import read_measure
from tracker.values.number_phrases import read_spread
from tracker.values.numerals import read_small
from tracker.values.times import TIME_OPENERS, Time, read_clock, read_from_now, read_time
from tracker.values.units import UNITS, scale_of
from tracker.values.words import Found, Read, Words, longest, scan, skip

_UNKNOWN = Time(unknown=True)
_MINUTES = scale_of(UNITS["minutes"])
_SIGNS = {"after": 1, "later": 1, "before": -1, "earlier": -1, "sooner": -1}
_DAY = 24 * 60
# More hours than this are a reading of the clock, as in "1900 hours".
_LONGEST_SHIFT = 12 * 60


def _read_minutes(words: Words, index: int) -> Read[int]:
    measure = read_measure(_MINUTES, words, index)
    return (measure[0], round(measure[1][0])) if measure else None


def _read_ahead(words: Words, index: int) -> Read[Time]:
    if words.items[index] != "in":
        return None
    at = skip(words.items, index + 1, "about", "around", "like")
    second = read_spread(words, at)
    length = _read_minutes(words, second or at)
    if not length:
        return None
    if second:
        return length[0], Time(period=True)
    return length[0], Time(from_now=length[1]) if length[1] < _DAY else _UNKNOWN


def _read_shift(words: Words, index: int) -> Read[Time]:
    """A length of time and what it is counted from."""
    items = words.items
    length = _read_minutes(words, index)
    if not length or length[1] > _LONGEST_SHIFT:
        return None
    end, minutes = length
    if distance := read_from_now(items, end, minutes):
        return distance
    # "8h30" is on the clock.
    if items[end] not in _SIGNS or items[index + 1] == "h":
        return None
    # In "for 2 hours after 6" the 6 is a time of its own, so the span must hold the whole phrase.
    clock = read_clock(words, end + 1) if words.trusted and items[index - 1] != "for" else None
    if not clock:
        return end + 1, _UNKNOWN
    return clock[0], clock[1]._replace(minute=clock[1].minute + _SIGNS[items[end]] * minutes)


def _read_minutes_to(words: Words, index: int) -> Read[Time]:
    """As in "ten of five", "45 after 5", or "twenty past" with no hour."""
    items = words.items
    count = read_small(items, index)
    if not count or not 0 < count[1] < 60 or count[1] % 5:
        return None
    link, following = items[count[0] : count[0] + 2]
    if (link == "past" and not following.isalnum()) or (link == "to" and following in (".", "?", "!")):
        return count[0] + 1, _UNKNOWN
    sign = {"of": -1, "before": -1, "after": 1}.get(link, 0)
    clock = read_clock(words, count[0] + 1) if words.trusted and sign else None
    return (clock[0], clock[1]._replace(minute=sign * count[1])) if clock and not clock[1].minute else None


_read_phrase = longest(read_time, _read_ahead, _read_shift, _read_minutes_to)


def find_time_phrases(words: Words) -> list[Found[Time]]:
    return scan(words, _read_phrase, TIME_OPENERS)
