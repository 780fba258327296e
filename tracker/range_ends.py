"""A model may store one end of a range, such as the 7 of "7 to 8". That is reported instead."""

import re
from collections.abc import Collection, Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from ontology_store.schema import Slot
from tracker.deciding import chosen_options
from tracker.models.base import USER, Option, Options, Span, Turn
from tracker.slot_values import GRAMMAR_TYPES
from tracker.values import Resolution, find_typed, resolve_typed
from tracker.values.ranges import is_range_end
from tracker.values.units import UNITS, slot_scale

_BARE = re.compile(r"\d+|[a-z]+", re.I)


class _Claim(NamedTuple):
    """Words of the user's that a slot is about to store."""

    slot: Slot
    span: Span
    p: float


def with_ranges_rejected(turn: Turn, options: Options, asked: Collection[str]) -> Options:
    claims = [
        _Claim(turn.ontology.slots[name], option.user_span, option.p)
        for name, found in options.items()
        for option in chosen_options(turn.ontology.slots[name], found)
        if option.stores and option.user_span
    ]
    ranges = [(claim, *found) for claim in claims if (found := next(_ranges(turn, claim, claims), None))]
    # Where two slots would each take an end, the one that was asked for, or else the surer, reports it.
    ranges.sort(key=lambda item: (item[0].slot.id not in asked, -item[0].p))
    result = dict(options)
    taken: list[Span] = []
    for (slot, _, p), span, meaning in ranges:
        first = Option("keep", p) if any(map(span.overlaps, taken)) else Option("reject", p, meaning, span)
        result[slot.id] = [first, *options[slot.id][1:]]
        taken.append(span)
    return result


def _ranges(turn: Turn, claim: _Claim, claims: Sequence[_Claim]) -> Iterator[tuple[Span, Resolution]]:
    """Those of which the claim is one end, and whose other end no slot can have."""
    slot, span, _ = claim
    if slot.type not in GRAMMAR_TYPES or slot.multiple:
        return
    for low, high in pairwise(Span(USER, *place) for place in find_typed(turn.user, slot.type)):
        is_low = span.overlaps(low)
        other = high if is_low else low
        if (
            is_low != span.overlaps(high)
            and is_range_end(turn.user, low[1:], high[1:], is_low)
            and not _has_partner(turn, slot)
            and not any(rival.span.overlaps(other) and _apart(turn, claim, rival) for rival in claims)
            and (meaning := _range(turn, slot, low, high))
        ):
            yield Span(USER, low.start, high.end), meaning


def _apart(turn: Turn, claim: _Claim, rival: _Claim) -> bool:
    """Whether two slots may each have an end. Two bare numerals are not a count and a time."""
    are_bare = all(_BARE.fullmatch(turn.user, at.start, at.end) for at in (claim.span, rival.span))
    return rival.slot.type == claim.slot.type or rival.slot.type not in GRAMMAR_TYPES or not are_bare


def _has_partner(turn: Turn, slot: Slot) -> bool:
    """Whether the domain has a slot for the other end of this date or time, or for how long it lasts."""

    def is_length(other: Slot) -> bool:
        scale = slot_scale(other.name, other.description) if other.type == "number" else None
        if scale is None or scale.unit.dimension != "time":
            return False
        return (scale.unit.sizes > UNITS["hours"].sizes) == (slot.type == "date")

    others = [other for other in turn.ontology.domains[slot.domain].slots if other.id != slot.id]
    return slot.type != "number" and any(other.type == slot.type or is_length(other) for other in others)


def _range(turn: Turn, slot: Slot, low: Span, high: Span) -> Resolution | None:
    """Numbers that fall are no range: "send 50 to 2 friends"."""
    ends = [resolve_typed(slot, turn.user, end.start, end.end, turn.now) for end in (low, high)]
    values = [value for end in ends for value in ([end.value] if end.value else end.candidates[:1])]
    if slot.type == "number" and (len(values) < 2 or float(values[0]) >= float(values[1])):
        return None
    return Resolution(reason="range", candidates=tuple(values))
