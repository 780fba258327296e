"""Augmentation of a turn's ontology, so that the model meets in training what it will meet in use:
rival domains, missing slots and descriptions, values and synonyms that are not listed."""

from collections.abc import Sequence
from dataclasses import replace
from random import Random

from ontology_store.lookup import ValueList
from ontology_store.memory import MemoryValues
from ontology_store.schema import Domain, Ontology, Slot, Value
from ontology_store.text import content_words, identity_key, loose_key
from tracker.dialogue import domain_of
from tracker.models.base import USER
from tracker.scope import JoinedValues, ScopedSnapshot
from tracker.training.hybrid.examples import Example, offered
from tracker.training.hybrid.rewording import words_of

_KEPT_VALUES = 30
_NEIGHBOURHOOD = 4
_VAGUE_PROMPTS = ("", "", "And this one?", "Your answer, please.", "What would you like?")


def _family(domain: str) -> str:
    """Numbered variants of one service cannot be told apart, so they are not set against each other."""
    return domain.rstrip("_0123456789")


class Rivals:
    """Draws the other domains that are loaded beside an example's own."""

    def __init__(self, ontology: Ontology) -> None:
        self._names = [domain.name for domain in ontology.domains]
        self._listing: dict[str, list[str]] = {}
        for slot in ontology.slots.values():
            for form in (form for value in slot.values for form in value.forms):
                self._listing.setdefault(loose_key(form), []).append(slot.domain)
        for domain in ontology.domains:
            for word in content_words(domain.text):
                self._listing.setdefault(word, []).append(domain.name)

    def draw(self, example: Example, random: Random) -> list[str]:
        """Earlier domains of the dialogue, two that have a word of the turn, look-alikes, then any."""
        context, home = example.turn.context, self._names.index(example.domains[0])
        earlier = [*filter(None, [context.domain]), *map(domain_of, context.state)]
        # A corpus lists look-alikes together.
        near = self._names[max(0, home - _NEIGHBOURHOOD) : home + _NEIGHBOURHOOD]
        listing = [
            self._listing[key] for key in map(loose_key, example.turn.user.split()) if key in self._listing
        ]
        pools = [*random.sample(listing, min(len(listing), 2)), near, near, *[self._names] * 8]
        drawn = [random.choice(pool) for pool in pools if random.random() < 0.6]
        families = {_family(name) for name in example.domains}
        drawn = drawn[: random.choice((0, 2, 3, 5, 11))]
        return [name for name in dict.fromkeys([*earlier, *drawn]) if _family(name) not in families]


def _thinned(example: Example, domain: Domain, random: Random) -> Domain:
    """Fewer slots make a step quicker. Those that could be confused with a slot in play mostly stay."""
    ontology = example.turn.ontology
    in_play = {*example.changed, *(x.slot for x in example.labels), *(example.asked or ())}
    in_play |= set(example.requested or ())
    types = {ontology.slots[slot].type for slot in in_play}
    share = random.choice((0.3, 0.6, 1.0))

    def chance(slot: Slot) -> float:
        return 0.985 if slot.id in in_play else 0.93 if slot.type in types else share

    slots = [slot for slot in domain.slots if random.random() < chance(slot)] or list(domain.slots)
    slots = [replace(slot, description="") if random.random() < 0.1 else slot for slot in slots]
    # The order of slots is a hint, which must never outweigh the words.
    slots = random.sample(slots, len(slots)) if random.random() < 0.2 else slots
    description = "" if random.random() < 0.15 else domain.description
    return replace(domain, slots=tuple(slots), description=description)


def _relisted(example: Example, slot: Slot, unlist: float, random: Random) -> ValueList | None:
    """Without its synonyms, a list turns them into paraphrases. Without a value, into an unlisted one.

    At times it is the dialogue's own, and so has no vectors.
    """
    ontology = example.turn.ontology
    values = ontology.values(slot.id)
    listed = values.head(len(values))
    labels = [label for label in example.labels if label.slot == slot.id]
    spelt_otherwise = {
        label.value.value
        for label in labels
        if identity_key(words_of(example, label.span)) != identity_key(label.value.value)
    }
    if slot.type == "entity" and random.random() < unlist:
        named = {label.value.value for label in labels} if example.every_mention else set()
        new = {held.value for held in example.after.get(slot.id, ())} if slot.id in example.changed else set()
        needed = spelt_otherwise | (new - named - {label.value.value for label in labels})
        others = [v for v in listed if v.value not in needed and v.value not in named | new]
        kept = random.sample(others, min(len(others), random.choice((0, 4, _KEPT_VALUES, _KEPT_VALUES))))
        return MemoryValues([*kept, *(v for v in listed if v.value in needed)], ontology.vectors)
    if slot.type == "categorical" and len(listed) > 3 and random.random() < 0.04:
        said = {x.value.value for x in labels if x.role == "stored" and x.span.side == USER} - spelt_otherwise
        return MemoryValues([value for value in listed if value.value not in said], ontology.vectors)
    if spelt_otherwise and random.random() < 0.35:
        return MemoryValues([Value(value.value) for value in listed], ontology.vectors)
    if listed and random.random() < 0.04:
        return JoinedValues(values, MemoryValues((), ontology.vectors), ontology)
    return None


def _with_hints(example: Example, random: Random) -> Example:
    """At times the hints replace the system's words, or the model would have no need to heed them."""
    context, offers = example.turn.context, offered(example)
    context = replace(context, offers={**context.offers, **context.stamped(offers)})
    turn = replace(example.turn, context=context, requested=example.asked or ())
    if (offers or example.asked) and random.random() < 0.4:
        labels = tuple(label for label in example.labels if label.span.side == USER)
        return replace(example, turn=replace(turn, system=random.choice(_VAGUE_PROMPTS)), labels=labels)
    return replace(example, turn=turn)


def rescope(example: Example, rivals: Sequence[str], unlist: float, random: Random) -> Example:
    """The example under a small ontology of its own."""
    ontology = example.turn.ontology
    domains = [_thinned(example, ontology.domains[name], random) for name in example.domains]
    slots = [slot for domain in domains for slot in domain.slots]
    lists = {s.id: values for s in slots if (values := _relisted(example, s, unlist, random)) is not None}
    domains += [ontology.domains[name] for name in rivals]
    example = replace(example, turn=replace(example.turn, ontology=ScopedSnapshot(ontology, domains, lists)))
    return _with_hints(example, random) if example.every_mention and random.random() < 0.1 else example
