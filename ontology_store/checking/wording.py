"""Faults in names and descriptions, which are all that the model knows of a slot's role."""

import re
import shlex
from collections.abc import Iterable, Iterator, Sequence

from ontology_store.checking.findings import Finding
from ontology_store.encoder import Encoder
from ontology_store.lookalikes import bucketed, connected, respellings
from ontology_store.lookup import Snapshot
from ontology_store.schema import Domain, Intent, Part, Slot
from ontology_store.text import loose_key, spoken_name

# Opposites lie close together: of the 9,472 pairs of slots of one type in data/written, 33 are over 0.9,
# and the model keeps them apart. None reaches this, and reworded pairs that do are often swapped.
_SAME_MEANING = 0.97
# Unlike other small words ("from", "in", "was"), these never give a slot its role.
_FILLER = re.compile(r"\b(?:the|an?|of|that|which) (?=\w)|[.,;:!?]")
# Order counts for nothing, except that "from home to work" is not "from work to home".
_WORD = re.compile(r"(?:to\s+)?\S+")
_EDITS = {Domain: "add-domain", Intent: "add-intent", Slot: "edit-slot"}


def wording_findings(ontology: Snapshot, encoder: Encoder) -> Iterator[Finding]:
    domains = list(ontology.domains.values())
    yield from _alike(ontology, encoder, domains)
    for domain in domains:
        yield from _alike(ontology, encoder, domain.intents)
        for rivals in bucketed((_takes(slot), slot) for slot in domain.slots):
            yield from _alike(ontology, encoder, rivals)
        yield from _untyped(ontology, domain.slots)
        yield from _undescribed([domain, *domain.intents, *domain.slots])


def _describing(part: Part) -> str:
    return f"dst ontology {_EDITS[type(part)]} {shlex.quote(part.id)} --description TEXT"


def _takes(slot: Slot) -> tuple[str | None, ...]:
    """Slots that differ in this do not compete for the same words."""
    return "entity" if slot.type in ("categorical", "text") else slot.type, slot.format, slot.direction


def _alike(ontology: Snapshot, encoder: Encoder, parts: Sequence[Part]) -> Iterator[Finding]:
    pairs = _same_wording(ontology, encoder, parts)
    for group in connected(parts, (pair for pair in pairs if not _lists_differ(ontology, *pair))):
        names = tuple(part.id for part in group)
        yield Finding(
            "alike",
            names,
            f"{' and '.join(names)} are worded alike, so the model may take one for another.",
            f"Keep one, or say in users' words what sets each apart: {_describing(group[-1])}",
        )


def _same_wording(ontology: Snapshot, encoder: Encoder, parts: Sequence[Part]) -> Iterator[tuple[Part, Part]]:
    words = list(map(_telling_words, parts))
    respelt = {frozenset(pair) for pair in respellings(words, ontology, encoder)}
    vectors = ontology.vectors([part.text for part in parts])
    for place, part in enumerate(parts):
        for other, cosine in enumerate((vectors[:place] @ vectors[place]).tolist()):
            wordings = frozenset((words[other], words[place]))
            if cosine >= _SAME_MEANING or len(wordings) == 1 or wordings in respelt:
                yield parts[other], part


def _telling_words(part: Part) -> str:
    """The description's, or else the name's. A number in a name (`phone2`) tells the model little."""
    text = part.description.casefold() or re.sub(r"\d", "", spoken_name(part.name))
    return " ".join(sorted(_WORD.findall(_FILLER.sub(" ", text))))


def _lists_differ(ontology: Snapshot, one: Part, other: Part) -> bool:
    """Two lists with nothing in common tell their slots apart, whatever these are called."""
    if not (isinstance(one, Slot) and isinstance(other, Slot)):
        return False
    short, long = sorted((ontology.values(one.id), ontology.values(other.id)), key=len)
    if short is long or not len(short):
        return False
    return not long.by_key({loose_key(value.value) for value in short.head(len(short))})


def _untyped(ontology: Snapshot, slots: Iterable[Slot]) -> Iterator[Finding]:
    """`entity` is the default, so a type that was forgotten looks like this."""
    for slot in slots:
        kind = spoken_name(slot.name.replace("-", " ")).rpartition(" ")[2]
        if slot.type == "entity" and kind in ("date", "time") and not len(ontology.values(slot.id)):
            yield Finding(
                "untyped",
                (slot.id,),
                f"{slot.id} is an entity slot, so it keeps a {kind} as it was said, unresolved.",
                f"Give it its type: dst ontology edit-slot {shlex.quote(slot.id)} --type {kind}",
            )


def _undescribed(parts: Iterable[Part]) -> Iterator[Finding]:
    for part in parts:
        if not part.description:
            yield Finding(
                "no-description",
                (part.id,),
                f"The {type(part).__name__.lower()} {part.id} has no description.",
                f"Say what it is in a few plain words: {_describing(part)}",
            )
