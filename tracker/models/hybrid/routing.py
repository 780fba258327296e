"""Which domains a turn is about, and which of their slots to read. Intents are scored by the same call."""

from collections import Counter
from collections.abc import Sequence

import numpy as np

from ontology_store.lookup import Vectors
from ontology_store.runtime import Array
from ontology_store.schema import Domain, Intent, Slot
from ontology_store.text import loose_key
from tracker.models.base import USER
from tracker.models.hybrid.profiles import Profile, Topic
from tracker.models.hybrid.scene import Inputs, Scene, grouping
from tracker.slot_values import grammar_of

TOPIC_FEATURES = 20

# A logit: about one chance in eight.
LIKELY = -2.0
_MAX_DOMAINS = 3
_MAX_SLOTS = 40
# Lists of this length hold most common words, so a hit in one says little.
_LONG_LIST = 2000


def topics(scene: Scene) -> list[Topic]:
    domains = scene.ontology.domains.values()
    return [*domains, *(intent for domain in domains for intent in domain.intents)]


def _hit_features(scene: Scene) -> dict[str, list[float]]:
    """For each domain: how much of its lists each side said, and how much of that no other domain lists."""
    found = {}
    for domain in scene.ontology.domains.values():
        lists = {id(values): values for slot in domain.slots if len(values := scene.ontology.values(slot.id))}
        found[domain.name] = {
            gram.span: min(len(gram.key), 8) / 8 * min(1, _LONG_LIST / len(values))
            for values in sorted(lists.values(), key=len, reverse=True)
            for gram in scene.hits.exact_grams(values)
        }
    sharers = Counter(span for spans in found.values() for span in spans)
    return {
        name: [
            min(3, sum(w / sharers[span] ** power for span, w in spans.items() if span.side == side)) / 2
            for side in (0, 1)
            for power in (0, 2)
        ]
        for name, spans in found.items()
    }


def _memory_features(scene: Scene, topic: Topic, domain: str) -> list[float]:
    context, prefix = scene.context, f"{domain}-"
    in_force = context.intent if isinstance(topic, Intent) else context.domain
    return [
        isinstance(topic, Intent),
        in_force == (topic.id if isinstance(topic, Intent) else topic.name),
        in_force is None,
        context.domain == domain,
        any(slot.startswith(prefix) for slot in context.state),
        any(slot.startswith(prefix) for slot in scene.turn.requested),
        any(
            slot.startswith(prefix) and o.exchange == context.exchanges for slot, o in context.offers.items()
        ),
        len(scene.ontology.domains) == 1,
    ]


def _word_features(scene: Scene, profiles: Sequence[Profile]) -> Array:
    """How much each side's words resemble a topic's own text, and the texts of what it contains."""
    groups = [pieces for profile in profiles for pieces in profile.pieces]
    columns = []
    for side in np.split(scene.lexicon.likeness(scene.embedded, groups), [scene.tokens.user_start], axis=1):
        columns += [side.max(axis=1), (side - 0.4).clip(min=0).sum(axis=1).clip(max=3) / 2]
    return np.stack(columns, axis=1).reshape(len(profiles), -1)


def route_inputs(scenes: Sequence[Scene]) -> Inputs:
    vectors: list[Vectors] = []
    features, sizes = [], []
    for scene in scenes:
        listed, hits = topics(scene), _hit_features(scene)
        profiles = [scene.profiles.of_topic(scene.ontology, topic) for topic in listed]
        homes = [topic.domain if isinstance(topic, Intent) else topic.name for topic in listed]
        plain = [hits[d] + _memory_features(scene, t, d) for t, d in zip(listed, homes, strict=True)]
        features.append(
            np.concatenate([np.array(plain, np.float32), _word_features(scene, profiles)], axis=1)
        )
        vectors += [profile.probes for profile in profiles]
        sizes += [len(scene.ontology.domains), len(listed) - len(scene.ontology.domains)]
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
    spans = [gram.span for gram in scene.hits.exact_grams(scene.ontology.values(slot.id))]
    spans += scene.tokens.typed.get(grammar_of(slot) or "", ())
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
    return [
        slot for d in ontology.domains.values() if d.name in chosen for slot in _narrowed(scene, d, states)
    ]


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
        if slot.id in wanted
        or any(g.span.side == USER for g in scene.hits.exact_grams(ontology.values(slot.id)))
    ]
