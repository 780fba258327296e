"""Bringing a whole ontology, or some value lists, into a draft."""

from collections import Counter
from collections.abc import Collection, Mapping, Sequence

from ontology_store.editing.draft import Draft
from ontology_store.errors import InvalidInputError
from ontology_store.files.document import Document
from ontology_store.names import check_name
from ontology_store.schema import Ontology, Value
from ontology_store.validation import SLOT_DEFAULTS, stated_options


def apply(draft: Draft, document: Document, replacing: bool) -> None:
    if document.lists:
        _fill_lists(draft, document.lists, replacing)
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
        keys = stated[slot.id] if stated else stated_options(slot)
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


def _fill_lists(draft: Draft, lists: Mapping[str, Sequence[Value]], replacing: bool) -> None:
    """Fill the lists of these slots, and leave the others alone."""
    by_owner: dict[str, list[Value]] = {}
    # Once a store has slots, a name that is not among them is more likely a slip than a new slot.
    creating = not draft.slots
    for slot, values in lists.items():
        if creating:
            draft.put_slot(slot, {})
        by_owner.setdefault(draft.slot(slot).values_from or slot, []).extend(values)
    for slot, values in by_owner.items():
        if replacing:
            draft.own_values(slot).replace_all(values)
        else:
            draft.own_values(slot).merge(values)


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
