"""Which domains a turn is about, and which of their slots to read. Intents are scored by the same call."""

from collections import Counter
from collections.abc import Sequence

import numpy as np

from ontology_store.lookup import Vectors
from ontology_store.runtime import Array
from ontology_store.schema import Domain, Intent, Slot
from ontology_store.text import loose_key
from tracker.dialogue import domain_of
from tracker.models.base import SYSTEM, USER, Span
from tracker.models.hybrid.hits import LONG_LIST
from tracker.models.hybrid.profiles import Profile, Topic
from tracker.models.hybrid.scene import Inputs, Scene, grouping
from tracker.slot_values import grammar_of

TOPIC_FEATURES = 20

# A logit: about one chance in eight.
LIKELY = -2.0
_MAX_DOMAINS = 3
_MAX_SLOTS = 40


def topics(scene: Scene) -> list[Topic]:
    return [*scene.domains, *(intent for domain in scene.domains for intent in domain.intents)]


def hit_features(scene: Scene) -> dict[str, list[float]]:
    """For each domain with a hit: how much of its lists each side said, and how much of that is its alone."""
    found: dict[str, dict[Span, float]] = {}
    for slot, spans in scene.hits.exact.items():
        weights = found.setdefault(scene.ontology.slots[slot].domain, {})
        rarity = min(1, LONG_LIST / len(scene.ontology.values(slot)))
        for span in spans:
            weights[span] = max(weights.get(span, 0), rarity * min(span.end - span.start, 8) / 8)
    sharers = Counter(span for spans in found.values() for span in spans)
    return {
        name: [
            min(3, sum([w / sharers[span] ** power for span, w in spans.items() if span.side == side])) / 2
            for side in (SYSTEM, USER)
            for power in (0, 2)
        ]
        for name, spans in found.items()
    }


def _plain_features(scene: Scene, listed: Sequence[Topic]) -> list[list[float]]:
    context, hits = scene.context, hit_features(scene)
    offered = [slot for slot, offer in context.offers.items() if offer.exchange == context.exchanges]
    in_play = [set(map(domain_of, slots)) for slots in (context.state, scene.turn.requested, offered)]
    features: list[list[float]] = []
    for topic in listed:
        is_intent = isinstance(topic, Intent)
        name, domain = (topic.id, topic.domain) if isinstance(topic, Intent) else (topic.name, topic.name)
        in_force = context.intent if is_intent else context.domain
        features.append(
            [
                *hits.get(domain, (0, 0, 0, 0)),
                is_intent,
                in_force == name,
                in_force is None,
                context.domain == domain,
                *[domain in domains for domains in in_play],
                len(scene.ontology.domains) == 1,
            ]
        )
    return features


def _word_features(scene: Scene, profiles: Sequence[Profile]) -> Array:
    """How much each side's words resemble a topic's own text, and the texts of what it contains."""
    groups = [pieces for profile in profiles for pieces in profile.pieces]
    likeness, sides = scene.lexicon.likeness(scene.embedded, groups), [0, scene.tokens.user_start]
    peaks = np.maximum.reduceat(likeness, sides, axis=1)
    totals = np.minimum(np.add.reduceat(np.maximum(likeness - 0.4, 0), sides, axis=1), 3) / 2
    return np.stack([peaks, totals], axis=2).reshape(len(profiles), -1)


def route_inputs(scenes: Sequence[Scene]) -> Inputs:
    vectors: list[Vectors] = []
    features, sizes = [], []
    for scene in scenes:
        listed = topics(scene)
        profiles = [scene.profiles.of_topic(scene.ontology, topic) for topic in listed]
        plain = np.array(_plain_features(scene, listed), np.float32)
        features.append(np.concatenate([plain, _word_features(scene, profiles)], axis=1))
        vectors += [profile.probes for profile in profiles]
        sizes += [len(scene.domains), len(listed) - len(scene.domains)]
    # A turn's domains are rivals of each other, and so are its intents.
    group, members = grouping(sizes)
    return {
        "topic_vectors": np.stack(vectors),
        "topic_features": np.concatenate(features),
        "topic_turn": group // 2,
        "turn_topics": grouping([len(item) for item in features])[1],
        "topic_group": group,
        "topic_members": members,
    }


def _is_whole_reply(scene: Scene, slot: Slot) -> bool:
    spans = [*scene.hits.exact.get(slot.id, ()), *scene.tokens.typed(grammar_of(slot))]
    reply = loose_key(scene.turn.user)
    return any(span.side == USER and loose_key(scene.tokens.words(span)) == reply for span in spans)


def likely_slots(scene: Scene, domains: dict[str, float], states: Vectors) -> list[Slot]:
    """The slots to read, so that cost follows the turn and not the ontology."""
    ontology = scene.ontology
    requested = [
        ontology.slots[slot] for slot in dict.fromkeys(scene.turn.requested) if slot in ontology.slots
    ]
    # A bare value after the bot has said what it asked for can be for nothing else.
    if any(_is_whole_reply(scene, slot) for slot in requested):
        return requested
    ranked = sorted((name for name in domains if ontology.domains[name].slots), key=lambda d: -domains[d])
    chosen = ranked[:1] + [name for name in ranked[1:_MAX_DOMAINS] if domains[name] > LIKELY]
    chosen += [slot.domain for slot in requested]
    return [slot for d in scene.domains if d.name in chosen for slot in _narrowed(scene, d, states)]


def _narrowed(scene: Scene, domain: Domain, states: Vectors) -> Sequence[Slot]:
    """In a very wide domain: the slots in play, those whose values are said, and those FAISS retrieves."""
    if len(domain.slots) <= _MAX_SLOTS:
        return domain.slots
    context, ontology = scene.context, scene.ontology
    wanted = {*scene.turn.requested, *context.asked, *context.offers, *context.state}
    for side in np.split(states[: len(scene.tokens)], [scene.tokens.user_start]):
        wanted |= {
            slot.id for slot in ontology.nearest_slots(side.mean(axis=0), domain.name, _MAX_SLOTS // 2)
        }
    return [
        slot
        for slot in domain.slots
        if slot.id in wanted or any(span.side == USER for span in scene.hits.exact.get(slot.id, ()))
    ]
