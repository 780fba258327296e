"""From a model's beliefs about an exchange to its result and the next context."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

from ontology_store.lookup import Snapshot
from tracker.context import Context, Held, HeldState, by_slot, shown
from tracker.deciding import Outcome, decide, slot_beliefs, unfit_answer
from tracker.exchange import Exchange
from tracker.models.base import SYSTEM, Attention, Beliefs, Named
from tracker.results import Change, IntentInForce, Refused, TurnResult, WordWeights

_LIKELY_DOMAIN = 0.5


def _remembered(exchange: Exchange, named: Sequence[Named]) -> HeldState:
    found = ((item, exchange.evidence(item.span)) for item in named)
    return by_slot((item.slot, Held(item.value, evidence.text, evidence)) for item, evidence in found)


def _domain(beliefs: Beliefs, changes: Sequence[Change]) -> str | None:
    """Where the turn changed most, or else where the router is sure that it belongs."""
    weights = Counter(change.slot.partition("-")[0] for change in changes)
    likely = [name for name, p in beliefs.domains.items() if name in weights or p > _LIKELY_DOMAIN]
    return max(likely, key=lambda name: weights[name] + beliefs.domains[name], default=None)


def _has_reservation(exchange: Exchange, beliefs: Beliefs, outcomes: dict[str, Outcome]) -> bool:
    """Whether the reply alters or turns down anything that was put to the user, or that they held."""
    context = exchange.turn.context
    put = {(item.slot, item.value) for item in beliefs.offers if item.span.side == SYSTEM}
    put |= {
        (s, held.value)
        for s, o in context.offers.items()
        if o.exchange == context.exchanges
        for held in o.values
    }
    slots = {slot for slot, _ in put}
    return any(
        outcome.rejected
        or any(
            (slot, c.value) not in put and (slot in slots or (c.previous is not None and c.op != "add"))
            for c in outcome.changes
        )
        for slot, outcome in outcomes.items()
    ) or any((item.slot, item.value) in put for item in beliefs.refused)


def _acts(exchange: Exchange, beliefs: Beliefs, outcomes: dict[str, Outcome]) -> tuple[str, ...]:
    acts = ["inform"] * any(outcome.changes or outcome.rejected for outcome in outcomes.values())
    acts += ["request"] * bool(beliefs.requested)
    doubtful = "negate" in beliefs.acts or _has_reservation(exchange, beliefs, outcomes)
    return (*acts, *(act for act in beliefs.acts if act != "affirm" or not doubtful))


def _next_context(exchange: Exchange, beliefs: Beliefs, outcomes: dict[str, Outcome]) -> Context:
    context = exchange.turn.context
    state = {**context.state, **{slot: outcome.held for slot, outcome in outcomes.items()}}
    hinted = {slot for slot, offer in context.offers.items() if offer.exchange == context.exchanges}
    after = context.after(
        {slot: held for slot, held in state.items() if held},
        offers=_remembered(exchange, [item for item in beliefs.offers if item.slot not in hinted]),
        discussed=_remembered(exchange, beliefs.discussed),
        asked=beliefs.asked,
        domain=_domain(beliefs, [change for outcome in outcomes.values() for change in outcome.changes]),
        intent=beliefs.intent,
    )
    return replace(after, messages=context.messages + len(exchange.messages), memory=beliefs.memory)


def _word_weights(exchange: Exchange, attention: Attention) -> WordWeights:
    slots = {slot: [round(p, 3) for p in weights] for slot, weights in attention.slots.items()}
    return WordWeights(list(map(exchange.evidence, attention.words)), slots)


def advance(
    ontology: Snapshot, exchange: Exchange, beliefs: Beliefs, min_confidence: float
) -> tuple[TurnResult, Context]:
    slots, before = ontology.slots, exchange.turn.context.state
    outcomes = {
        slot: decide(
            exchange, slots[slot], options, [g for g in beliefs.given if g.slot == slot], min_confidence
        )
        for slot, options in beliefs.options.items()
    }
    # A question, a refusal or a value for another slot is no failed answer.
    if not (beliefs.requested or beliefs.refused or any(o.changes or o.rejected for o in outcomes.values())):
        for slot in outcomes.keys() & beliefs.asked:
            outcomes[slot] = decide(exchange, slots[slot], unfit_answer(beliefs.options[slot]), (), 0)
    context = _next_context(exchange, beliefs, outcomes)
    chances = {
        slot: slot_beliefs(slots[slot], before.get(slot, ()), o) for slot, o in beliefs.options.items()
    }
    result = TurnResult(
        state={slot: shown(slots[slot], held) for slot, held in context.state.items()},
        changes=(
            *exchange.reconciled.changes,
            *(c for outcome in outcomes.values() for c in outcome.changes),
        ),
        beliefs={slot: found for slot, found in chances.items() if found},
        rejected=(
            *exchange.reconciled.rejected,
            *(r for outcome in outcomes.values() for r in outcome.rejected),
        ),
        refused=tuple(
            Refused(item.slot, item.value, exchange.evidence(item.span))
            for item in beliefs.refused
            if all(held.value != item.value for held in context.state.get(item.slot, ()))
        ),
        domain=context.domain,
        intent=IntentInForce(context.intent, round(context.intent_confidence, 4)) if context.intent else None,
        acts=_acts(exchange, beliefs, outcomes),
        requested=beliefs.requested,
        _context=context,
        attention=_word_weights(exchange, beliefs.attention) if exchange.turn.attend else None,
    )
    return result, context
