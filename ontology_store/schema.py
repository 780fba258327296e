"""The ontology as frozen values."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Literal

from ontology_store.text import spoken_name

SlotType = Literal["categorical", "entity", "text", "number", "date", "time", "boolean"]
TextFormat = Literal["digits", "code", "email"]
Direction = Literal["future", "past"]

DONTCARE = "dontcare"


def _described(name: str, description: str) -> str:
    return f"{spoken_name(name)}. {description}" if description else spoken_name(name)


@dataclass(frozen=True, slots=True)
class Value:
    value: str
    synonyms: tuple[str, ...] = ()
    id: str | None = None

    @property
    def forms(self) -> tuple[str, ...]:
        return (self.value, *self.synonyms)


class _InDomain:
    domain: str
    name: str
    description: str

    @cached_property
    def id(self) -> str:
        return f"{self.domain}-{self.name}"

    @cached_property
    def text(self) -> str:
        """What BERT_sv encodes. The domain is left out, as it makes siblings look alike."""
        return _described(self.name, self.description)


@dataclass(frozen=True)
class Slot(_InDomain):
    domain: str
    name: str
    type: SlotType = "entity"
    description: str = ""
    multiple: bool = False
    dontcare: bool = True
    min: float | None = None
    max: float | None = None
    direction: Direction = "future"
    hours: tuple[str, str] | None = None
    """First and last time of day, as "HH:MM". The last may lie after midnight."""
    format: TextFormat | None = None
    values_from: str | None = None
    """The id of the slot whose value list this one shares."""
    values: tuple[Value, ...] = ()
    """Filled in an `Ontology`. Empty in a `Snapshot`, whose lists may be too long to load."""


@dataclass(frozen=True)
class Intent(_InDomain):
    domain: str
    name: str
    description: str = ""


@dataclass(frozen=True)
class Domain:
    name: str
    description: str = ""
    slots: tuple[Slot, ...] = ()
    intents: tuple[Intent, ...] = ()

    @property
    def id(self) -> str:
        return self.name

    @cached_property
    def text(self) -> str:
        return _described(self.name, self.description)


Part = Domain | Intent | Slot
"""One piece of the schema, apart from what belongs to it: a domain's slots and intents, a slot's values."""


@dataclass(frozen=True)
class Ontology:
    """A whole ontology with its values, as read from a file or exported from a store."""

    domains: tuple[Domain, ...] = ()

    @property
    def slots(self) -> dict[str, Slot]:
        return {slot.id: slot for domain in self.domains for slot in domain.slots}

    @property
    def parts(self) -> list[Part]:
        intents = (intent for domain in self.domains for intent in domain.intents)
        return [*self.domains, *intents, *self.slots.values()]


def assemble(parts: Iterable[Part], values: Mapping[str, Iterable[Value]] | None = None) -> Ontology:
    """Each slot and intent within its domain, in the order given. `values` is by slot."""
    domains: list[Domain] = []
    slots: dict[str, list[Slot]] = {}
    intents: dict[str, list[Intent]] = {}
    for part in parts:
        if isinstance(part, Domain):
            domains.append(part)
        elif isinstance(part, Intent):
            intents.setdefault(part.domain, []).append(part)
        else:
            slot = replace(part, values=tuple(values.get(part.id, ()))) if values else part
            slots.setdefault(part.domain, []).append(slot)
    filled = (
        replace(domain, slots=tuple(slots.get(domain.name, ())), intents=tuple(intents.get(domain.name, ())))
        for domain in domains
    )
    return Ontology(tuple(filled))
