"""What a model would store or pass over, though the user has to be asked again."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import pairwise

from ontology_store.schema import Slot
from ontology_store.text import content_words, loose_key
from ontology_store.validation import MAX_VALUE
from tracker.deciding import chosen_options
from tracker.models.base import USER, Beliefs, Option, Span, Turn
from tracker.slot_values import GRAMMAR_TYPES, listed_form
from tracker.values import Resolution, find_typed, resolve_typed
from tracker.values.ranges import is_range_end
from tracker.values.units import UNITS, slot_scale

Options = Mapping[str, Sequence[Option]]

# A needless rejection costs a repeated question, and a missed one an answer that is lost in silence.
_MAY_BE_THE_ANSWER = 0.1
# A model seldom sees a period given for a day or a time. It shows as doubt that the slot stays as it is.
_MAY_NOT_STAY = 0.05
_LIKELY = 0.5
_LATIN = re.compile("[A-Za-z]")
_BARE = re.compile(r"\d+|[a-z]+", re.I)


def with_rejections(turn: Turn, beliefs: Beliefs) -> dict[str, Sequence[Option]]:
    """The model's options, less what is too long, ambiguous, one end of a range, or no value at all."""
    options: dict[str, Sequence[Option]] = {
        slot: [_unless_own_name(turn, slot, _within_limit(option)) for option in found]
        for slot, found in beliefs.options.items()
    }
    for slot, found in options.items():
        options[slot] = [
            _unless_ambiguous(turn, slot, o) if n == 0 or o.p > _LIKELY else o for n, o in enumerate(found)
        ]
    if not _LATIN.search(turn.user):
        for slot in options.keys() - beliefs.asked:
            options[slot] = [_unless_foreign(turn, slot, option) for option in options[slot]]
    taken: list[Span] = []
    ranges = list(_ranges(turn, options))
    # Where two slots would each take an end, the one that was asked for, or else the surer, reports it.
    for slot, option in sorted(ranges, key=lambda item: (item[0] not in beliefs.asked, -item[1].p)):
        assert option.span
        is_reported = any(map(option.span.overlaps, taken))
        options[slot] = [Option("keep", option.p) if is_reported else option, *options[slot][1:]]
        taken.append(option.span)
    return options


def _within_limit(option: Option) -> Option:
    if option.op not in ("set", "add") or len(option.meaning.value or "") <= MAX_VALUE:
        return option
    return replace(option, op="reject", meaning=Resolution(reason="out_of_range"))


def _unless_foreign(turn: Turn, slot: str, option: Option) -> Option:
    """To an English model, any words in another script look like a name."""
    value = option.meaning.value or ""
    is_said = option.op in ("set", "add") and option.span and option.span.side == USER
    if is_said and not value.isascii() and not listed_form(turn.ontology.values(slot), value):
        return _passed_over(turn.ontology.slots[slot], option)
    return option


def _unless_own_name(turn: Turn, slot: str, option: Option) -> Option:
    """A domain's name says what the talk is about, and is no value unless it is listed as one."""
    value, own = option.meaning.value or "", turn.ontology.slots[slot]
    is_name = option.op in ("set", "add") and loose_key(value) == loose_key(own.domain)
    if is_name and own.type == "entity" and not listed_form(turn.ontology.values(slot), value):
        return _passed_over(own, option)
    return option


def _unless_ambiguous(turn: Turn, slot: str, option: Option) -> Option:
    """Of the values that share the words said, a model may pick one with nothing to go by."""
    if option.op not in ("set", "add") or not option.span or option.span.side != USER:
        return option
    values, words = turn.ontology.values(slot), turn.user[option.span.start : option.span.end]
    fitting = {form.value: None for forms in values.by_key([loose_key(words)]).values() for form in forms}
    if len(fitting) < 2 or option.meaning.value not in fitting or listed_form(values, words):
        return option
    remembered = (
        memory[slot].values for memory in (turn.context.offers, turn.context.discussed) if slot in memory
    )
    heard = [turn.system, turn.user, *(held.value for found in remembered for held in found)]
    if set(content_words(option.meaning.value or "")) & set(content_words(" ".join(heard))) - set(
        content_words(words)
    ):
        return option
    return replace(option, op="reject", meaning=Resolution(reason="ambiguous", candidates=tuple(fitting)))


def _passed_over(slot: Slot, option: Option) -> Option:
    return Option("keep", 0 if slot.multiple else option.p)


def _ranges(turn: Turn, options: Options) -> Iterator[tuple[str, Option]]:
    claims = [
        (turn.ontology.slots[name], option, option.span)
        for name, found in options.items()
        for option in chosen_options(turn.ontology.slots[name], found)
        if option.op in ("set", "add") and option.span and option.span.side == USER
    ]
    for slot, option, span in claims:
        if slot.type not in GRAMMAR_TYPES or slot.multiple:
            continue
        for low, high in pairwise(Span(USER, *place) for place in find_typed(turn.user, slot.type)):
            is_low = span.overlaps(low)
            other = high if is_low else low
            if (
                is_low != span.overlaps(high)
                and is_range_end(turn.user, low[1:], high[1:], is_low)
                and not _has_partner(turn, slot)
                and not any(at.overlaps(other) and _apart(turn, slot, span, s, at) for s, _, at in claims)
                and (meaning := _range(turn, slot, low, high))
            ):
                yield slot.id, Option("reject", option.p, meaning, Span(USER, low.start, high.end))
                break


def _apart(turn: Turn, slot: Slot, span: Span, rival: Slot, rivals: Span) -> bool:
    """Whether two slots may each have an end. Two bare numerals are not a count and a time."""
    are_bare = all(_BARE.fullmatch(turn.user, at.start, at.end) for at in (span, rivals))
    return rival.type == slot.type or rival.type not in GRAMMAR_TYPES or not are_bare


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


def _unfit(options: Sequence[Option]) -> list[Option]:
    return [o for o in options if o.op == "reject" and o.span and o.span.side == USER]


def unfit_answer(options: Sequence[Option]) -> list[Option]:
    """For a slot that was asked for and stays as it is: the words that it could not take, if any."""
    return [replace(option, p=1) for option in _unfit(options)[:1] if option.p > _MAY_BE_THE_ANSWER]


def unasked_periods(options: Options, taken: Sequence[Span]) -> dict[str, list[Option]]:
    """Periods such as "next month" that no slot has `taken`, each for the slot that it most unsettles."""
    found = [
        (option.p + sum(other.p for other in given if other.op == "clear"), slot, option, option.span)
        for slot, given in options.items()
        for option in _unfit(given)[:1]
        if option.span and option.meaning.reason == "range"
    ]
    periods, taken = {}, list(taken)
    for doubt, slot, option, span in sorted(found, key=lambda item: -item[0]):
        if doubt > _MAY_NOT_STAY and not any(map(span.overlaps, taken)):
            periods[slot] = [replace(option, p=1)]
            taken.append(span)
    return periods
