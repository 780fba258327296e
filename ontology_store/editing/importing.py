"""Bringing a whole ontology, or some value lists, into a draft."""

from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace as copy_with

from ontology_store.editing.draft import Draft
from ontology_store.errors import InvalidInputError
from ontology_store.files.document import Document
from ontology_store.names import check_name
from ontology_store.schema import Ontology, Slot, Value
from ontology_store.text import loose_key
from ontology_store.validation import SLOT_DEFAULTS, stated_options


def apply(draft: Draft, document: Document, replacing: bool) -> None:
    if document.lists:
        _fill_lists(draft, document, replacing)
    elif replacing:
        replace(draft, document.ontology)
    else:
        merge(draft, document.ontology, document.stated)


def merge(draft: Draft, ontology: Ontology, stated: Mapping[str, Collection[str]] | None = None) -> None:
    """Add and update; remove nothing.

    A slot that exists takes the options `stated` for it, or else those that are not at their default.
    """
    _check_names(ontology)
    _put_domains(draft, ontology)
    for slot in ontology.slots.values():
        keys = stated[slot.id] if stated and slot.id in draft.slots else stated_options(slot)
        draft.put_slot(slot.id, {key: getattr(slot, key) for key in keys})
        draft.own_values(slot.id).merge(slot.values)


def replace(draft: Draft, ontology: Ontology) -> None:
    """Make the draft hold this ontology and nothing else."""
    _check_names(ontology)
    slots = ontology.slots
    for gone in [slot for slot in draft.slots if slot not in slots]:
        draft.remove_slot(gone)
    draft.domains.clear()
    draft.intents.clear()
    _put_domains(draft, ontology)
    for slot in slots.values():
        draft.put_slot(slot.id, {key: getattr(slot, key) for key in SLOT_DEFAULTS})
        draft.own_values(slot.id).replace_all(slot.values)


def _fill_lists(draft: Draft, document: Document, replacing: bool) -> None:
    """Fill the lists of these slots, and leave the others alone."""
    by_owner: dict[str, list[Value]] = {}
    # Among slots that exist, a name that matches none is more likely a slip than a new slot.
    is_empty, domains = not draft.slots, {slot.domain for slot in draft.slots.values()}
    spelt = {loose_key(name): name for name in draft.slots}
    for given, values in document.lists.items():
        name = given if given in draft.slots else spelt.setdefault(loose_key(given), given)
        if is_empty or (document.domain not in domains and name.startswith(f"{document.domain}-")):
            draft.put_slot(name, {})
        found = draft.slot(name)
        by_owner.setdefault(found.values_from or name, []).extend(_as_written(found, values))
    for slot, values in by_owner.items():
        if replacing:
            draft.own_values(slot).replace_all(values)
        else:
            draft.own_values(slot).merge(values)


def _as_written(slot: Slot, values: Sequence[Value]) -> Sequence[Value]:
    """A spreadsheet turns a typed "true" into TRUE."""
    return [copy_with(v, value=v.value.lower()) for v in values] if slot.type == "boolean" else values


def _put_domains(draft: Draft, ontology: Ontology) -> None:
    for domain in ontology.domains:
        draft.put_domain(domain.name, domain.description)
        for intent in domain.intents:
            draft.put_intent(intent.id, intent.description)


def _check_names(ontology: Ontology) -> None:
    for domain in ontology.domains:
        check_name("domain", domain.name)
    names = {
        "domain": [domain.name for domain in ontology.domains],
        "slot": [slot.id for domain in ontology.domains for slot in domain.slots],
        "intent": [intent.id for domain in ontology.domains for intent in domain.intents],
    }
    for kind, listed in names.items():
        for name, times in Counter(listed).items():
            if times > 1:
                raise InvalidInputError(f"The {kind} {name} is defined {times} times. Keep one.")
