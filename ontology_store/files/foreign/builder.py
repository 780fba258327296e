"""Gathers what another tool's file defines into a valid ontology, and notes what would not go in."""

from collections.abc import Collection, Hashable, Iterable
from dataclasses import replace
from operator import attrgetter

from ontology_store.errors import InvalidInputError
from ontology_store.files.document import Document
from ontology_store.files.limits import MAX_ROWS, MAX_SLOTS, check_count
from ontology_store.files.naming import as_name
from ontology_store.files.notes import Notes
from ontology_store.names import CONTROL
from ontology_store.schema import Domain, Intent, Slot, Value, assemble
from ontology_store.text import identity_key
from ontology_store.validation import (
    MAX_DESCRIPTION,
    MAX_SYNONYMS,
    check_values_fit,
    clean_description,
    clean_value,
    stated_options,
    with_options,
)

_RULES = attrgetter("type", "multiple", "min", "max")


def can_list(slot: Slot, text: str) -> bool:
    try:
        check_values_fit(slot, [clean_value(Value(text))])
    except InvalidInputError:
        return False
    return True


class Builder:
    """With `domain`, everything goes into that one, where slots of the same name are one slot."""

    def __init__(self, domain: str | None) -> None:
        self.notes = Notes()
        self._only = domain
        self._domains: dict[str, Domain] = {}
        self._intents: dict[str, Intent] = {}
        self._slots: dict[str, Slot] = {}
        self._stated: dict[str, Collection[str]] = {}
        self._owners: dict[Hashable, str] = {}
        self._values = 0

    def add_domain(self, given: str, description: str) -> str:
        """Returns the name that it got."""
        if not (name := self._only or as_name(given)):
            raise InvalidInputError('Nothing in it can name a domain. Give --domain, or a schema a "title".')
        old = self._domains.get(name.casefold(), Domain(name))
        joined = "; ".join(filter(None, dict.fromkeys((old.description, description))))
        self._domains[name.casefold()] = Domain(old.name, self._description(name, joined))
        return old.name

    def add_intent(self, domain: str, given: str, description: str) -> None:
        if name := self._name(given):
            intent = Intent(domain, name, self._description(given, description))
            self._intents.setdefault(intent.id.casefold(), intent)

    def add_slot(self, given: Slot, guessed: Collection[str] = (), source: Hashable = None) -> None:
        """Slots with one `source` of values share a list. `guessed` options never overwrite a store's."""
        if not (name := self._name(given.name)):
            return
        slot = replace(given, name=name, description=self._description(name, given.description))
        slot = with_options(slot, {})
        if first := self._slots.get(key := slot.id.casefold()):
            self._add_again(first, slot)
            return
        owner = self._owners.setdefault((source, slot.type, slot.min, slot.max), slot.id)
        if source is not None and slot.values and owner != slot.id:
            slot = replace(slot, values=(), values_from=owner)
        self._slots[key] = replace(slot, values=self._listable(slot, slot.values))
        self._stated[slot.id] = [option for option in stated_options(slot) if option not in guessed]
        if "type" in guessed and slot.type != "entity":
            self.notes.add(f"Guessed to be {slot.format or slot.type} slots, so check them", slot.id)
        check_count(len(self._slots), MAX_SLOTS, "slots")

    def document(self) -> Document:
        if not self._slots:
            raise InvalidInputError(
                " ".join(("It defines no slot that a user fills.", *self.notes.sentences()))
            )
        ontology = assemble((*self._domains.values(), *self._intents.values(), *self._slots.values()))
        return Document(ontology, self._stated, notes=self.notes.sentences())

    def _add_again(self, first: Slot, slot: Slot) -> None:
        if _RULES(first) != _RULES(slot):
            self.notes.add("Defined in two ways, of which the first was kept", first.id)
            return
        owner = self._slots[(first.values_from or first.id).casefold()]
        values = tuple(dict.fromkeys(owner.values + self._listable(owner, slot.values)))
        self._slots[owner.id.casefold()] = replace(owner, values=values)

    def _name(self, given: str) -> str:
        if not (name := as_name(given)):
            self.notes.add("Left out, as a name needs a letter or a digit", given)
        return name

    def _description(self, name: str, text: str) -> str:
        if len(text) > MAX_DESCRIPTION:
            self.notes.add(f"Descriptions were cut to {MAX_DESCRIPTION:,} characters", name)
        try:
            return clean_description(CONTROL.sub(" ", text[:MAX_DESCRIPTION]))
        except InvalidInputError:
            return ""

    def _listable(self, slot: Slot, values: Collection[Value]) -> tuple[Value, ...]:
        self._values += sum(len(value.forms) for value in values)
        check_count(self._values, MAX_ROWS, "values")
        found: dict[str, Value] = {}
        for value in values:
            if self._kept(slot, [value.value]):
                old = found.get(key := identity_key(value.value), Value(value.value))
                synonyms = [*old.synonyms, *self._kept(Slot(slot.domain, slot.name), value.synonyms)]
                self.notes.add(f"Synonyms beyond {MAX_SYNONYMS:,} were left out", *synonyms[MAX_SYNONYMS:])
                found[key] = clean_value(Value(old.value, tuple(synonyms[:MAX_SYNONYMS])))
        return tuple(found.values())

    def _kept(self, slot: Slot, texts: Iterable[str]) -> list[str]:
        fit = {text: can_list(slot, text) for text in texts}
        self.notes.add(f"Values that {slot.id} cannot list were left out", *(t for t in fit if not fit[t]))
        return [text for text in fit if fit[text]]
