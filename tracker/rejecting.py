"""What a model would store or pass over, though the user has to be asked again."""

import re
from collections.abc import Sequence
from dataclasses import replace

from ontology_store.schema import Slot
from ontology_store.text import content_words, loose_key
from ontology_store.validation import MAX_VALUE
from tracker.models.base import LIKELY, Beliefs, Option, Options, Span, Turn
from tracker.range_ends import with_ranges_rejected
from tracker.slot_values import listed_form
from tracker.values import Resolution

# A needless rejection costs a repeated question, and a missed one an answer that is lost in silence.
_MAY_BE_THE_ANSWER = 0.1
# A model seldom sees a period given for a day or a time. It shows as doubt that the slot stays as it is.
_MAY_NOT_STAY = 0.05
_LATIN = re.compile("[A-Za-z]")


def with_rejections(turn: Turn, beliefs: Beliefs) -> Options:
    """The model's options, less what is too long, ambiguous, one end of a range, or no value at all."""
    options = {
        name: _vetted(turn, turn.ontology.slots[name], found, name in beliefs.asked)
        for name, found in beliefs.options.items()
    }
    return with_ranges_rejected(turn, options, beliefs.asked)


def _vetted(turn: Turn, slot: Slot, options: Sequence[Option], is_asked: bool) -> list[Option]:
    found = [_unless_own_name(turn, slot, _within_limit(option)) for option in options]
    found = [_unless_ambiguous(turn, slot, o) if n == 0 or o.p > LIKELY else o for n, o in enumerate(found)]
    if is_asked or _LATIN.search(turn.user):
        return found
    return [_unless_foreign(turn, slot, option) for option in found]


def _within_limit(option: Option) -> Option:
    if not option.stores or len(option.meaning.value or "") <= MAX_VALUE:
        return option
    return replace(option, op="reject", meaning=Resolution(reason="out_of_range"))


def _unless_foreign(turn: Turn, slot: Slot, option: Option) -> Option:
    """To an English model, any words in another script look like a name."""
    value = option.meaning.value or ""
    is_foreign = option.stores and option.user_span and not value.isascii()
    if is_foreign and not listed_form(turn.ontology.values(slot.id), value):
        return _passed_over(slot, option)
    return option


def _unless_own_name(turn: Turn, slot: Slot, option: Option) -> Option:
    """A domain's name says what the talk is about, and is no value unless it is listed as one."""
    value = option.meaning.value or ""
    is_name = option.stores and loose_key(value) == loose_key(slot.domain)
    if is_name and slot.type == "entity" and not listed_form(turn.ontology.values(slot.id), value):
        return _passed_over(slot, option)
    return option


def _unless_ambiguous(turn: Turn, slot: Slot, option: Option) -> Option:
    """Of the values that share the words said, a model may pick one with nothing to go by."""
    if not option.stores or not (span := option.user_span):
        return option
    values, words = turn.ontology.values(slot.id), turn.user[span.start : span.end]
    fitting = {form.value: None for forms in values.by_key([loose_key(words)]).values() for form in forms}
    if len(fitting) < 2 or option.meaning.value not in fitting or listed_form(values, words):
        return option
    if _is_told_apart(turn, slot, option.meaning.value or "", words):
        return option
    return replace(option, op="reject", meaning=Resolution(reason="ambiguous", candidates=tuple(fitting)))


def _is_told_apart(turn: Turn, slot: Slot, value: str, shared: str) -> bool:
    """Whether a word of the value, other than the `shared` ones, has come up."""
    memories = (turn.context.offers, turn.context.discussed)
    remembered = (held.value for memory in memories if slot.id in memory for held in memory[slot.id].values)
    own = set(content_words(value)) - set(content_words(shared))
    return not own.isdisjoint(content_words(" ".join([turn.system, turn.user, *remembered])))


def _passed_over(slot: Slot, option: Option) -> Option:
    return Option("keep", 0 if slot.multiple else option.p)


def _unfit(options: Sequence[Option]) -> list[Option]:
    return [o for o in options if o.op == "reject" and o.user_span]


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
