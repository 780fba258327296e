"""From the network's outputs to what the model believes about a turn."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise

import numpy as np

from ontology_store.runtime import Array
from ontology_store.schema import DONTCARE, Intent
from tracker.dialogue import Role
from tracker.models.base import USER, Beliefs, Named, Operation, Option, Span
from tracker.models.hybrid.candidates import Candidate, Source, held_keys, pools
from tracker.models.hybrid.features import Row
from tracker.models.hybrid.rivalry import settled
from tracker.models.hybrid.routing import topics
from tracker.models.hybrid.scene import Scene
from tracker.models.hybrid.signatures import ACTS
from tracker.models.hybrid.tagging import Tagged, as_said, named_values
from tracker.values.resolution import Resolution
from tracker.values.surroundings import is_between

_SURE = 0.5
# Bots commit on `affirm`, so a wrong one costs more than a missed one.
_SURE_OF_AFFIRM = 0.8
_NEGLIGIBLE = 0.002
_SUGGESTIONS = 3


@dataclass(frozen=True, slots=True)
class Routing:
    domains: dict[str, float]
    """Logits."""
    intents: dict[Intent, float]
    no_intent: float
    acts: Array


@dataclass(frozen=True, slots=True)
class Reading:
    row: Row
    tagged: Sequence[Tagged]
    candidates: Sequence[Candidate]
    scores: Array
    asked: float
    requested: float


def sigmoid(logit: float) -> float:
    return (1 + math.tanh(logit / 2)) / 2


def routings(scenes: Sequence[Scene], logits: Array, no_intent: Array, acts: Array) -> Iterator[Routing]:
    scores = iter(logits.tolist())
    for n, scene in enumerate(scenes):
        scored = list(zip(topics(scene), scores, strict=False))
        domains = {topic.name: logit for topic, logit in scored if not isinstance(topic, Intent)}
        intents = {topic: logit for topic, logit in scored if isinstance(topic, Intent)}
        yield Routing(domains, intents, float(no_intent[n]), acts[n])


def _evidence(reading: Reading, members: Sequence[int]) -> Span | None:
    """The user's words for a value, or else the system's. A paraphrase's are the words that were tagged."""
    spans = [(span, reading.scores[n]) for n in members if (span := reading.candidates[n].span)]
    best = reading.candidates[max(members, key=lambda n: reading.scores[n])]
    shared = [
        c for c in reading.candidates if c.source == Source.USER_HIT and c.meaning.reason == "ambiguous"
    ]
    spans += [(c.span, -np.inf) for c in shared if c.span and best.meaning.value in c.meaning.candidates]
    if best.source in (Source.LISTED, Source.TRUE, Source.FALSE, Source.COUNT, Source.CLEAR, Source.HELD):
        role = "withdrawn" if best.source in (Source.CLEAR, Source.HELD) else "stored"
        others = [c.span for c in reading.candidates if c.source == Source.USER_HIT and c.span]
        tagged = [item for item in reading.tagged if item.span.side == USER and item.role == role]
        free = [item for item in tagged if role == "withdrawn" or not any(map(item.span.overlaps, others))]
        # With several tagged spans there is no telling which one is this value's.
        spans += [(free[0].span, -np.inf)] if len(free) == 1 else []
    return max(spans, key=lambda item: (item[0].side, item[1]))[0] if spans else None


def _operation(row: Row, key: tuple[str, str]) -> Operation:
    if key[0] != "value":
        return "keep" if key[0] == "keep" else "clear" if key[0] == "clear" else "reject"
    if not row.slot.multiple or (key[1] == DONTCARE and key not in held_keys(row)):
        return "set"
    return "remove" if key in held_keys(row) else "add"


def _meaning(reading: Reading, position: int) -> Resolution:
    """What is rejected as unlisted comes with the nearest values that are listed."""
    meaning = reading.candidates[position].meaning
    if meaning.reason != "unlisted":
        return meaning
    nearest = [c.meaning.value for c in reading.candidates if c.source == Source.LISTED and c.meaning.value]
    return replace(meaning, candidates=tuple(nearest[:_SUGGESTIONS]))


def _options(reading: Reading) -> list[Option]:
    if not reading.candidates:
        return [] if reading.row.slot.multiple else [Option("keep", 1)]
    row, groups = reading.row, pools(reading.row, reading.candidates)
    scores = reading.scores.tolist()
    top = max(scores)
    weights = [math.exp(score - top) for score in scores]
    total = sum(weights)
    options = []
    for key, members in groups.items():
        weight = sum(weights[n] for n in members)
        p = weight / ((weight + weights[0] if row.slot.multiple else total) or 1)
        if key[0] == "keep":
            options += [] if row.slot.multiple else [Option("keep", p)]
        elif p > _NEGLIGIBLE:
            span = _evidence(reading, members)
            best = max(members, key=lambda n: (reading.candidates[n].span == span, weights[n]))
            span = as_said(row, span) if span and row.grammar else span
            said = row.scene.tokens.words(span) if span else reading.candidates[best].said
            options.append(Option(_operation(row, key), p, _meaning(reading, best), span, said))
    return options


def _named(readings: Sequence[Reading], role: Role) -> tuple[Named, ...]:
    return tuple(
        Named(reading.row.slot.id, value, span)
        for reading in readings
        for item in reading.tagged
        if item.role == role and item.p > (_SURE if item.span.side == USER else 0)
        for value, span in named_values(reading.row, item.span)
    )


def _range_ends(row: Row, readings: Sequence[Reading]) -> Iterator[Named]:
    """Both ends of "between 7 and 8", of which the tagger is unsure, unless another slot has one."""
    said = [Named(row.slot.id, m.value, s) for s, m in row.typed.items() if m.value and s.side == USER]
    for low, high in pairwise(said):
        if is_between(row.scene.turn.user, low.span.start, low.span.end, high.span.start) and not any(
            item.span.overlaps(low.span) or item.span.overlaps(high.span)
            for other in readings
            for item in other.tagged
            if other.row is not row and (item.p > _SURE or other.row.slot.type == row.slot.type)
        ):
            yield from (low, high)


def _given(readings: Sequence[Reading]) -> tuple[Named, ...]:
    given = [item for item in _named(readings, "stored") if item.span.side == USER]
    for end in (end for reading in readings for end in _range_ends(reading.row, readings)):
        if not any(item.slot == end.slot and item.span.overlaps(end.span) for item in given):
            given.append(end)
    return tuple(given)


def _intent(scene: Scene, routing: Routing, readings: Sequence[Reading]) -> tuple[str, float] | None:
    read = {reading.row.slot.domain for reading in readings}
    read |= {name for name, logit in routing.domains.items() if logit == max(routing.domains.values())}
    logits: dict[str | None, float] = {
        i.id: logit for i, logit in routing.intents.items() if i.domain in read
    }
    in_force = scene.context.intent
    logits[in_force] = float(np.logaddexp(logits.get(in_force, -np.inf), routing.no_intent))
    best = max(logits, key=lambda name: logits[name])
    if best is None or best == in_force:
        return None
    return best, float(np.exp(logits[best] - np.logaddexp.reduce(list(logits.values()))))


def beliefs(scene: Scene, routing: Routing, readings: Sequence[Reading]) -> Beliefs:
    acts = {act: sigmoid(logit) for act, logit in zip(ACTS, routing.acts.tolist(), strict=True)}
    return Beliefs(
        options=settled(scene.ontology.slots, {r.row.slot.id: _options(r) for r in readings}),
        domains={name: sigmoid(logit) for name, logit in routing.domains.items()},
        intent=_intent(scene, routing, readings),
        acts=tuple(act for act, p in acts.items() if p > (_SURE_OF_AFFIRM if act == "affirm" else _SURE)),
        requested=tuple(r.row.slot.id for r in readings if r.requested > 0),
        asked=scene.turn.requested or tuple(r.row.slot.id for r in readings if math.exp(r.asked) > 0.3),
        given=_given(readings),
        refused=tuple(item for item in _named(readings, "refused") if item.span.side == USER),
        offers=_named(readings, "offered"),
        discussed=_named(readings, "ignored"),
    )
