"""From a model's beliefs about an exchange to its result and the next context."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import replace

from ontology_store.lookup import Snapshot
from ontology_store.validation import MAX_VALUE
from tracker.context import Context, Held, HeldState, by_slot, shown
from tracker.deciding import Outcome, decide, slot_beliefs
from tracker.dialogue import domain_of
from tracker.exchange import Exchange
from tracker.models.base import SYSTEM, USER, Attention, Beliefs, Named, Span
from tracker.reconciling import Reconciled
from tracker.rejecting import unasked_periods, unfit_answer, with_rejections
from tracker.results import Change, IntentInForce, Refused, TurnResult, WordWeights

_LIKELY_DOMAIN = 0.5
_LIKELY_INTENT = 0.5
_LIKELY_INTENT_IN_A_COURTESY = 0.75
_COURTESIES = frozenset({"greet", "thank", "bye"})
_FEW_WORDS = 3


def _remembered(exchange: Exchange, named: Sequence[Named]) -> HeldState:
    found = ((item, exchange.evidence(item.span)) for item in named if len(item.value) <= MAX_VALUE)
    return by_slot((item.slot, Held(item.value, evidence.text, evidence)) for item, evidence in found)


def _domain(beliefs: Beliefs, changes: Sequence[Change]) -> str | None:
    """Where the turn changed most, or else where the router is sure that it belongs."""
    weights = Counter(domain_of(change.slot) for change in changes)
    likely = [name for name, p in beliefs.domains.items() if name in weights or p > _LIKELY_DOMAIN]
    return max(likely, key=lambda name: weights[name] + beliefs.domains[name], default=None)


def _without_guesses(exchange: Exchange, beliefs: Beliefs) -> Beliefs:
    """A router leans somewhere whatever is said. In a turn that says little, a lean is not enough."""
    words = [word for word in exchange.turn.user.split() if any(map(str.isalnum, word))]
    is_short, is_polite = len(words) <= _FEW_WORDS, not _COURTESIES.isdisjoint(beliefs.acts)
    is_courtesy = is_short and is_polite
    needed = _LIKELY_INTENT_IN_A_COURTESY if is_courtesy else _LIKELY_INTENT if is_short or is_polite else 0
    if words and beliefs.intent and beliefs.intent[1] >= needed:
        return beliefs
    return replace(beliefs, intent=None, domains=beliefs.domains if words and not is_courtesy else {})


def _is_stirred(outcomes: Iterable[Outcome]) -> bool:
    """Whether the user gave any of these slots something, taken or not."""
    return any(outcome.changes or outcome.rejected for outcome in outcomes)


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
    acts = ["inform"] * _is_stirred(outcomes.values())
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


def _outcomes(
    ontology: Snapshot, exchange: Exchange, beliefs: Beliefs, min_confidence: float
) -> dict[str, Outcome]:
    slots = ontology.slots
    outcomes = {
        slot: decide(
            exchange, slots[slot], options, [g for g in beliefs.given if g.slot == slot], min_confidence
        )
        for slot, options in beliefs.options.items()
    }
    # A question, a refusal or a value for another slot is no failed answer.
    if not (beliefs.requested or beliefs.refused or _is_stirred(outcomes.values())):
        for slot in outcomes.keys() & beliefs.asked:
            outcomes[slot] = decide(exchange, slots[slot], unfit_answer(beliefs.options[slot]), (), 0)
    if not beliefs.requested:
        idle = {slot: beliefs.options[slot] for slot, o in outcomes.items() if not _is_stirred([o])}
        for slot, period in unasked_periods(idle, _spoken_for(exchange, beliefs, outcomes)).items():
            outcomes[slot] = decide(exchange, slots[slot], period, (), 0)
    return outcomes


def _spoken_for(exchange: Exchange, beliefs: Beliefs, outcomes: dict[str, Outcome]) -> list[Span]:
    """The words that already gave, failed to give, or turned down a value."""
    found = [change.evidence for outcome in outcomes.values() for change in outcome.changes]
    found += [rejected.evidence for outcome in outcomes.values() for rejected in outcome.rejected]
    turn = exchange.evidence(Span(USER, 0, 0)).turn
    spans = [Span(USER, words.start, words.end) for words in found if words and words.turn == turn]
    return [*spans, *(item.span for item in beliefs.refused)]


def _result(
    ontology: Snapshot, exchange: Exchange, beliefs: Beliefs, outcomes: dict[str, Outcome], context: Context
) -> TurnResult:
    slots, before = ontology.slots, exchange.turn.context.state
    chances = {
        slot: slot_beliefs(slots[slot], before.get(slot, ()), o) for slot, o in beliefs.options.items()
    }
    sources: list[Reconciled | Outcome] = [exchange.reconciled, *outcomes.values()]
    return TurnResult(
        state={slot: shown(slots[slot], held) for slot, held in context.state.items()},
        changes=tuple(change for source in sources for change in source.changes),
        beliefs={slot: found for slot, found in chances.items() if found},
        rejected=tuple(rejected for source in sources for rejected in source.rejected),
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


def advance(
    ontology: Snapshot, exchange: Exchange, beliefs: Beliefs, min_confidence: float
) -> tuple[TurnResult, Context]:
    beliefs = replace(beliefs, options=with_rejections(exchange.turn, beliefs))
    outcomes = _outcomes(ontology, exchange, beliefs, min_confidence)
    if not _is_stirred(outcomes.values()):
        beliefs = _without_guesses(exchange, beliefs)
    context = _next_context(exchange, beliefs, outcomes)
    return _result(ontology, exchange, beliefs, outcomes, context), context
