"""From what the network made of a turn to the `Beliefs` that a `Tracker` acts on."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

from ontology_store.schema import DONTCARE
from ontology_store.text import identity_key
from tracker.dialogue import STATED_ACTS, domain_of
from tracker.models.base import Beliefs, Option, Turn
from tracker.models.joint.candidates import NULL, Scores
from tracker.models.joint.memory import DIGITS, remember, remembered_sets
from tracker.models.joint.tags import Tagged
from tracker.values.resolution import Resolution

_ACT_THRESHOLD = 0.5


@dataclass(frozen=True, slots=True)
class Analysis:
    """The paper's outputs for one turn."""

    intent: tuple[str, float] | None
    acts: Mapping[str, float]
    tags: Sequence[int]
    tagged: Sequence[Tagged]
    sets: Mapping[str, Scores]
    state: Sequence[float]


def _options(turn: Turn, slot: str, scores: Scores, tagged: Sequence[Tagged]) -> list[Option]:
    held = [item.value for item in turn.context.state.get(slot, ())] or [NULL]
    said = {identity_key(item.meaning.value): item for item in tagged if item.meaning.value}
    refused = [] if turn.ontology.slots[slot].dontcare else [DONTCARE]
    options = [Option("keep", sum(scores.get(value, 0) for value in {*held, *refused}))]
    for value, p in sorted(scores.items()):
        if value in held or value in refused:
            continue
        if item := said.get(identity_key(value)):
            options.append(Option("set", p, replace(item.meaning, value=value), item.span, item.said))
        else:
            options.append(Option("set", p, Resolution(value)) if value else Option("clear", p))
    # Candidates with the same features tie, and a batch's rounding errors must not choose between them.
    options.sort(key=lambda option: -round(option.p, DIGITS))
    if options[0].op == "keep" and (unfit := [item for item in tagged if item.meaning.reason]):
        options[0] = Option("reject", options[0].p, unfit[0].meaning, unfit[0].span, unfit[0].said)
    return options


def _domain(turn: Turn, analysis: Analysis) -> str:
    """That of the intent, or else of a tagged value, of the last turn, or of any slot in play."""
    intent = analysis.intent[0] if analysis.intent else None
    names = (intent, *(item.slot for item in analysis.tagged), turn.context.domain, *analysis.sets)
    return next((domain_of(name) for name in names if name), "")


def beliefs(turn: Turn, analysis: Analysis) -> Beliefs:
    acts = [act for act, p in analysis.acts.items() if p > _ACT_THRESHOLD]
    asked_for = (act.removeprefix("request ") for act in acts)
    domain = _domain(turn, analysis)
    # The slots of a domain that is not being tracked keep their candidates until it is again.
    sets = {**remembered_sets(turn), **analysis.sets}
    return Beliefs(
        options={
            slot: _options(turn, slot, scores, [item for item in analysis.tagged if item.slot == slot])
            for slot, scores in analysis.sets.items()
        },
        domains={name: float(name == domain) for name in turn.ontology.domains},
        intent=analysis.intent,
        acts=tuple(act for act in STATED_ACTS if act in acts),
        requested=tuple(slot for slot in asked_for if slot in turn.ontology.slots),
        asked=turn.requested,
        memory=remember(domain, analysis.state, sets),
    )
