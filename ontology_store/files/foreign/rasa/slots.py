"""Which of Rasa's slots a user fills, and the type and values of each."""

import re
from dataclasses import replace
from functools import cached_property

from ontology_store.files.foreign.builder import Builder
from ontology_store.files.foreign.guessing import guess_type, with_direction
from ontology_store.files.foreign.rasa.bot import Asking, Bot
from ontology_store.files.nodes import as_text, list_at, text_at
from ontology_store.files.trees import NULLS
from ontology_store.schema import Slot, SlotType, Value
from ontology_store.text import identity_key, spoken_name

_DECLARED: dict[str, SlotType] = {"bool": "boolean", "float": "number", "categorical": "categorical"}
_PLAIN = ("", "text", "any", "list", "unfeaturized")
# Entities that Duckling and spaCy find with no training data, each by a name that `guess_type` reads.
_PREBUILT = {
    **dict.fromkeys(("number", "ordinal", "amount-of-money", "quantity", "CARDINAL", "MONEY"), "amount"),
    **dict.fromkeys(("distance", "duration", "temperature", "volume"), "amount"),
    **dict.fromkeys(("time", "email", "phone-number", "credit-card-number", "DATE", "TIME", "PERSON"), ""),
    **dict.fromkeys(("url", "GPE", "LOC", "ORG"), ""),
}
_BY_INTENT = {"from_intent", "from_trigger_intent"}
_BY_USER = {"from_entity", "from_text", "from_llm", *_BY_INTENT}
_YES_OR_NO = {"true", "false", "yes", "no"}
_CONFIRMS = re.compile("confirm|continue|proceed", re.IGNORECASE)
_RASAS_OWN = ("requested_slot", "session_started_metadata", "route_session_to_calm")


class RasaSlot:
    def __init__(self, bot: Bot, name: str) -> None:
        self.name = name
        self._bot = bot
        self._given = bot.slots[name]
        self._mappings = bot.mappings(name)
        self._ways = {text_at(mapping, "type") for mapping in self._mappings}
        self._kind = text_at(self._given, "type").lower()
        self.is_asked = name in bot.asked or bool(bot.questions(name))

    @cached_property
    def sources(self) -> list[tuple[str, str]]:
        """Each entity that fills it, with the role that it must have."""
        found = (m for m in self._mappings if text_at(m, "type") == "from_entity")
        return list(dict.fromkeys((text_at(m, "entity"), text_at(m, "role")) for m in found))

    @cached_property
    def entities(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys(entity for entity, _ in self.sources))

    @cached_property
    def _constants(self) -> list[str]:
        """What an intent sets it to. Null, which comes as the word, only empties it."""
        values = (m.get("value") for m in self._mappings if text_at(m, "type") in _BY_INTENT)
        return [as_text(value) for value in values if isinstance(value, str | bool) and value not in NULLS]

    @property
    def _is_yes_or_no(self) -> bool:
        by_intents = bool(self._constants) and {text.lower() for text in self._constants} <= _YES_OR_NO
        return self._kind == "bool" or (by_intents and self._kind in _PLAIN and not self.entities)

    def why_untracked(self, asked_sources: set[tuple[str, str]]) -> str | None:
        nlu = self._bot.nlu
        if self.name in _RASAS_OWN or not (self.is_asked or self._ways & _BY_USER):
            return "Slots that only the bot fills were left out"
        if self._is_yes_or_no and _CONFIRMS.search(self.name):
            return "Confirmations were left out, since each turn's acts say affirm or negate"
        if self.is_asked or self._ways & _BY_USER != {"from_entity"}:
            return None
        if asked_sources.issuperset(self.sources):
            return "Slots that only copy the entity of another were left out"
        taught = (nlu.annotated, nlu.lookups, nlu.regexes, _PREBUILT)
        if nlu.has_examples and not any(entity in known for entity in self.entities for known in taught):
            return "Slots that are never asked for, and whose entity has no example, were left out"
        return None

    def add_to(self, builder: Builder, domain: str) -> None:
        told = text_at(self._given, "description") or self._collect_description()
        slot = Slot(domain, self.name, "entity", told or self._question(), multiple=self._kind == "list")
        slot = self._typed(slot)
        is_guess = {"type": self._kind not in _DECLARED, "description": not told}
        guessed = ["direction", "format", *filter(is_guess.get, is_guess)]
        nlu = self._bot.nlu
        own = (*nlu.values(self._constants, resolve=False), *self._bot.buttons(self.name, self.entities))
        if self._kind == "categorical":
            builder.add_slot(replace(slot, values=self._choices(builder, slot, own)), guessed)
        elif slot.type in ("entity", "categorical"):
            slot = replace(slot, values=nlu.heard(self.entities) + own)
            builder.add_slot(slot, guessed, source=None if own else self.entities)
        else:
            builder.add_slot(slot, guessed)
            if any(map(nlu.mentions, self.entities)):
                builder.notes.add("Examples were not listed, as the slot's type needs none", slot.name)
        self._note_options(builder, slot)

    def _collect_description(self) -> str:
        return next(filter(None, self._bot.asked.get(self.name, Asking()).descriptions), "")

    def _question(self) -> str:
        roles = (f"{spoken_name(role)} {spoken_name(entity)}" for entity, role in self.sources if role)
        return " ".join(self._bot.questions(self.name)) or next(roles, "")

    def _typed(self, slot: Slot) -> Slot:
        if self._kind in _DECLARED or self._is_yes_or_no:
            return replace(slot, type=_DECLARED.get(self._kind, "boolean"))
        if self._constants and self._ways <= _BY_INTENT:
            return replace(slot, type="categorical")
        if self._constants or any(entity in self._bot.nlu.lookups for entity in self.entities):
            return slot
        if "time" in self.entities:
            # Duckling's time is a date as well, so the slot's own words must tell which is meant.
            words = f"{spoken_name(slot.name)} {slot.description.lower()}"
            is_time = re.search(r"\b(time|hour)\b", words) and not re.search(r"\b(date|day)\b", words)
            return with_direction(replace(slot, type="time" if is_time else "date"))
        names = (slot.name, *(_PREBUILT.get(entity) or entity for entity in self.entities))
        guesses = (guess_type(slot, name) for name in names)
        return next((guess for guess in guesses if guess.type != "entity"), slot)

    def _choices(self, builder: Builder, slot: Slot, own: tuple[Value, ...]) -> tuple[Value, ...]:
        """Rasa adds `__other__` for whatever is not declared."""
        nlu = self._bot.nlu
        texts = [as_text(value) for value in list_at(self._given, "values") if value != "__other__"]
        declared, keys = nlu.values(texts, resolve=False), set(map(identity_key, texts))
        others = [value.value for value in nlu.heard(self.entities) if identity_key(value.value) not in keys]
        builder.notes.add(f"Examples that are not among the values of {slot.id} were left out", *others)
        return (*declared, *(value for value in own if identity_key(value.value) in keys))

    def _note_options(self, builder: Builder, slot: Slot) -> None:
        remarks = {
            "Initial values are not kept": self._given.get("initial_value"),
            "min_value and max_value only scale a feature in Rasa, so they became no bounds": (
                "min_value" in self._given or "max_value" in self._given
            ),
            "Custom slot types were read as text": self._kind not in (*_PLAIN, *_DECLARED),
            "Conditions on when a slot is filled are not kept": any(
                mapping.get(key)
                for mapping in self._mappings
                for key in ("conditions", "not_intent", "group")
            ),
            "Validation rules are not kept": self._given.get("validation"),
        }
        for remark, holds in remarks.items():
            if holds:
                builder.notes.add(remark, slot.name)
