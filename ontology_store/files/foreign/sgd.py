"""The `schema.json` of the Schema-Guided Dialogue corpus, a format that MultiWOZ 2.2 shares."""

from collections.abc import Mapping
from dataclasses import replace

from ontology_store.files.document import Document
from ontology_store.files.foreign.builder import Builder, can_list
from ontology_store.files.foreign.guessing import guess_type
from ontology_store.files.nodes import (
    as_mapping,
    as_text,
    first_has,
    is_true,
    list_at,
    mapping_at,
    mappings_at,
    one_or_many,
    text_at,
)
from ontology_store.names import quoted
from ontology_store.schema import Domain, Intent, Slot, Value
from ontology_store.validation import at


def service_domain(service: Mapping[str, object]) -> Domain:
    """With the slots that its intents take. The others are results, which no state holds."""
    name, intents = text_at(service, "service_name"), mappings_at(service, "intents")
    used = {as_text(slot) for intent in intents for slot in list_at(intent, "required_slots")}
    used |= {slot for intent in intents for slot in mapping_at(intent, "optional_slots")}
    slots = (_slot(name, entry) for entry in mappings_at(service, "slots"))
    return Domain(
        name,
        text_at(service, "description"),
        tuple(slot for slot in slots if slot.name in used or not intents),
        tuple(Intent(name, text_at(intent, "name"), text_at(intent, "description")) for intent in intents),
    )


def _slot(domain: str, entry: Mapping[str, object]) -> Slot:
    slot = Slot(domain, text_at(entry, "name"), "entity", text_at(entry, "description"))
    values = [as_text(value) for value in list_at(entry, "possible_values")]
    if not is_true(entry.get("is_categorical")):
        return slot
    for typed in (replace(slot, type="boolean"), replace(slot, type="number")):
        if values and all(can_list(typed, value.lower()) for value in values):
            return typed
    return replace(slot, type="categorical", values=tuple(map(Value, values)))


def is_schema(tree: object) -> bool:
    return first_has(tree, "service_name")


def parse_schema(tree: object, stem: str, domain: str | None) -> Document:
    builder = Builder(domain)
    for service in (as_mapping(entry, "for each service") for entry in one_or_many(tree)):
        with at(f"service {quoted(text_at(service, 'service_name'))}"):
            _add_service(builder, service)
    return builder.document()


def _add_service(builder: Builder, service: Mapping[str, object]) -> None:
    found = service_domain(service)
    domain = builder.add_domain(found.name, found.description)
    for intent in found.intents:
        builder.add_intent(domain, intent.name, intent.description)
        builder.notes.add("Which slots an intent needs, and their defaults, are not kept", domain)
    slots = {slot.name: slot for slot in found.slots}
    for entry in mappings_at(service, "slots"):
        # MultiWOZ puts the service's name in front.
        name = text_at(entry, "name").removeprefix(f"{found.name}-")
        if (given := slots.get(text_at(entry, "name"))) is None:
            builder.notes.add("Slots that no intent takes were left out", f"{domain}-{name}")
            continue
        values = tuple(Value(as_text(value)) for value in list_at(entry, "possible_values"))
        slot = replace(given, domain=domain, name=name, values=() if given.type == "boolean" else values)
        if slot.type == "number":
            numbers = [float(value.value) for value in values]
            slot = replace(slot, min=min(numbers), max=max(numbers), values=())
        builder.add_slot(guess_type(slot), ("type", "format", "direction") if slot.type == "entity" else ())
