"""From a model's options for one slot to what happens to it."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field

from ontology_store.schema import DONTCARE, Slot
from ontology_store.text import identity_key
from tracker.context import Evidence, Held, shown
from tracker.exchange import Exchange
from tracker.models.base import LIKELY, USER, WORTH_SHOWING, Named, Option, Span
from tracker.results import Belief, Change, Rejected
from tracker.slot_values import GRAMMAR_TYPES, listed_form
from tracker.values.surroundings import is_between

_MAX_BELIEFS = 5
_CHOICE = re.compile(r"\s*,?\s*(?:or|and|/|&)\s*(?:(?:maybe|else|on|at|in|the|an?)\s+)*", re.I)
_RANGE = re.compile(r"\s*(?:to|-|–|through|until|till)\s*", re.I)


@dataclass(slots=True)
class Outcome:
    held: tuple[Held, ...]
    changes: list[Change] = field(default_factory=list)
    rejected: list[Rejected] = field(default_factory=list)


def _evidence(exchange: Exchange, slot: Slot, option: Option) -> Evidence | None:
    if option.span:
        return exchange.evidence(option.span)
    context = exchange.turn.context
    earlier = [
        held
        for memory in (context.offers, context.discussed)
        if slot.id in memory
        for held in memory[slot.id].values
    ]
    return next(
        (h.evidence for h in earlier if h.value == option.meaning.value and option.op != "remove"), None
    )


def _change(exchange: Exchange, slot: Slot, option: Option, before: tuple[Held, ...]) -> Change:
    value = option.meaning.value
    form = listed_form(exchange.turn.ontology.values(slot.id), value) if value else None
    has_list = slot.type in ("categorical", "entity") and value not in (None, DONTCARE)
    assert option.op in ("set", "add", "remove", "clear")
    return Change(
        slot.id,
        option.op,
        value,
        shown(slot, before) if before else None,
        round(option.p, 4),
        form is not None if has_list else None,
        _evidence(exchange, slot, option),
        option.meaning.relation,
        form.id if form else None,
    )


def _applied(held: tuple[Held, ...], option: Option) -> tuple[Held, ...]:
    value = option.meaning.value or ""
    if option.op in ("clear", "set"):
        return (Held(value, option.said),) if option.op == "set" else ()
    rest = tuple(h for h in held if h.value != DONTCARE and identity_key(h.value) != identity_key(value))
    return (*rest, Held(value, option.said)) if option.op == "add" else rest


def _several(exchange: Exchange, slot: Slot, chosen: Option, given: Sequence[Named]) -> Rejected | None:
    """Values for a single slot that are joined as a choice ("a, b or c") or a range."""
    run: list[Named] = []
    for named in sorted(given, key=lambda named: named.span):
        between = exchange.turn.user[run[-1].span.end : named.span.start] if run else ""
        is_span = bool(run) and is_between(exchange.turn.user, *run[-1].span[1:], named.span.start)
        is_range = slot.type in GRAMMAR_TYPES and (is_span or _RANGE.fullmatch(between))
        closes = is_range or _CHOICE.fullmatch(between)
        run = [*run, named] if closes or between.strip() == "," else [named]
        values = tuple(dict.fromkeys(item.value for item in run))
        if closes and len(values) > 1 and chosen.meaning.value in values:
            evidence = exchange.evidence(Span(USER, run[0].span.start, named.span.end))
            return Rejected(slot.id, evidence.text, "range" if is_range else "several", values, evidence)
    return None


def chosen_options(slot: Slot, options: Sequence[Option]) -> list[Option]:
    if not slot.multiple:
        return [option for option in options[:1] if option.op != "keep"]
    chosen: list[Option] = []
    for option in options:
        # One stretch of words gives one value, so its likelier reading wins.
        rivals = [other.span for other in chosen if other.span and other.op != "clear"]
        if option.p > LIKELY and (
            option.op == "remove" or not (option.span and any(map(option.span.overlaps, rivals)))
        ):
            chosen.append(option)
    if any(option.op == "set" for option in chosen) and not any(option.op == "add" for option in chosen):
        return [option for option in chosen if option.op in ("set", "reject")]
    order = {"remove": 0, "clear": 1, "add": 2, "reject": 3}
    return sorted((o for o in chosen if o.op in order), key=lambda o: (order[o.op], o.span or Span(0, 0, 0)))


def decide(
    exchange: Exchange, slot: Slot, options: Sequence[Option], given: Sequence[Named], min_confidence: float
) -> Outcome:
    outcome = Outcome(exchange.turn.context.state.get(slot.id, ()))
    for option in chosen_options(slot, options):
        meaning = option.meaning
        if not slot.multiple and (several := _several(exchange, slot, option, given)):
            outcome.rejected.append(several)
        elif option.op == "reject" or option.p < min_confidence:
            candidates = (meaning.value,) if meaning.value else meaning.candidates
            evidence = _evidence(exchange, slot, option)
            text = evidence.text if evidence else exchange.turn.user
            outcome.rejected.append(
                Rejected(slot.id, text, meaning.reason or "uncertain", candidates, evidence)
            )
        elif (held := _applied(outcome.held, option)) != outcome.held:
            outcome.changes.append(_change(exchange, slot, option, outcome.held))
            outcome.held = held
    return outcome


def slot_beliefs(slot: Slot, before: tuple[Held, ...], options: Sequence[Option]) -> tuple[Belief, ...]:
    """How likely a single slot is to hold each value now, or a list to contain it."""
    chances: dict[str | None, float] = dict.fromkeys((held.value for held in before), float(slot.multiple))
    for option in options:
        if not slot.multiple:
            kept = before[0].value if before and option.op != "clear" else None
            value = option.meaning.value if option.op == "set" else kept
            chances[value] = chances.get(value, 0) + option.p
        elif option.op in ("add", "set"):
            chances[option.meaning.value] = option.p
        elif option.op != "reject":
            for held in before:
                chances[held.value] *= 1 - option.p * (
                    option.op == "clear" or held.value == option.meaning.value
                )
    ranked = sorted(chances.items(), key=lambda item: -item[1])[: None if slot.multiple else _MAX_BELIEFS]
    beliefs = tuple(Belief(value, round(p, 4)) for value, p in ranked if p >= WORTH_SHOWING)
    return beliefs if before or any(belief.value for belief in beliefs) else ()
