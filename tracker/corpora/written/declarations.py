"""The lines that declare an ontology, and what a label may say about a slot."""

import re
from dataclasses import replace
from typing import Any, cast, get_args

from ontology_store.errors import InvalidInputError
from ontology_store.schema import Domain, Intent, Slot, SlotType, TextFormat, Value
from tracker.corpora.labels import NUMBER

_OPTIONS: dict[str, dict[str, Any]] = {
    "multiple": {"multiple": True},
    "past": {"direction": "past"},
    **{name: {"format": name} for name in get_args(TextFormat)},
}


def parts(text: str, separator: str) -> list[str]:
    """The pieces between separators, trimmed, without the blank ones."""
    return [piece.strip() for piece in text.split(separator) if piece.strip()]


def parse_domain(line: str) -> Domain:
    return Domain(*_fields(line, "domain NAME | DESCRIPTION"))


def with_intent(domain: Domain, line: str) -> Domain:
    intent = Intent(domain.name, *_fields(line, "intent NAME | DESCRIPTION"))
    if any(other.name == intent.name for other in domain.intents):
        raise InvalidInputError(f"The intent {intent.id} is declared twice. Rename one")
    return replace(domain, intents=(*domain.intents, intent))


def with_slot(domain: Domain, line: str) -> Domain:
    slot = _parse_slot(domain.name, line)
    if any(other.name == slot.name for other in domain.slots):
        raise InvalidInputError(f"The slot {slot.id} is declared twice. Rename one")
    return replace(domain, slots=(*domain.slots, slot))


def listed_form(slot: Slot, said: str) -> str:
    """The listed value that `said` spells or is a synonym of; failing that, `said` itself."""
    folded = said.casefold()
    return next((item.value for item in slot.values if folded in map(str.casefold, item.forms)), said)


def storable(slot: Slot, said: str) -> str:
    """The value that `said` stands for, which must be one that the slot can hold."""
    value = listed_form(slot, said)
    fits = {
        "categorical": False,
        "boolean": value in ("true", "false"),
        "number": NUMBER.fullmatch(value) is not None,
    }.get(slot.type, bool(value))
    if not fits and all(item.value != value for item in slot.values):
        raise InvalidInputError(
            f'The {slot.type} slot {slot.id} cannot hold "{said}". Write {slot.name}=VALUE'
        )
    return value


def _fields(line: str, shape: str) -> tuple[str, str]:
    name, _, rest = (field.strip() for field in line.partition("|"))
    if not re.fullmatch(r"\w+", name):
        raise InvalidInputError(f'"{name}" is not a name of letters, digits and underscores. Write: {shape}')
    return name, rest


def _parse_slot(domain: str, line: str) -> Slot:
    name, rest = _fields(line, "slot NAME | TYPE | DESCRIPTION | VALUES")
    typed, description, listed, *_ = (field.strip() for field in f"{rest}||".split("|"))
    kind, _, option = typed.partition(" ")
    if kind not in get_args(SlotType):
        raise InvalidInputError(f'No slot type "{kind}". Choose from: {", ".join(get_args(SlotType))}')
    if option and option not in _OPTIONS:
        raise InvalidInputError(f'No slot option "{option}". Choose from: {", ".join(_OPTIONS)}')
    values = tuple(map(_parse_value, parts(listed, ";")))
    if kind == "categorical" and not values:
        raise InvalidInputError(f"The categorical slot {name} has no values. List them after a third |")
    return Slot(domain, name, cast(SlotType, kind), description, values=values, **_OPTIONS.get(option, {}))


def _parse_value(item: str) -> Value:
    value, _, synonyms = item.partition("=")
    return Value(value.strip(), tuple(parts(synonyms, ",")))
