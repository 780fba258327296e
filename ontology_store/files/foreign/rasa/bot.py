"""What a Rasa project's domain, forms and flows say of each slot."""

import re
from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, field

from ontology_store.errors import InvalidInputError
from ontology_store.files.foreign.rasa.nlu import Nlu
from ontology_store.files.limits import MAX_FORMS, check_count
from ontology_store.files.nodes import (
    as_mapping,
    as_text,
    is_false,
    list_at,
    mapping_at,
    mappings_at,
    text_at,
)
from ontology_store.files.trees import parse_json
from ontology_store.names import quoted
from ontology_store.schema import Value
from ontology_store.validation import at

Node = Mapping[str, object]

_PLACEHOLDER = re.compile(r"\{[^{}]*+}+")
_SET_SLOTS = re.compile(r"/SetSlots\((.*)\)")


@dataclass
class Asking:
    """How forms and flows ask for one slot."""

    responses: list[str] = field(default_factory=list)
    descriptions: list[str] = field(default_factory=list)
    mappings: list[Node] = field(default_factory=list)
    """Rasa 2 keeps these in its forms."""


class Bot:
    """All of a project's files, merged as Rasa merges them."""

    def __init__(self) -> None:
        self.nlu = Nlu()
        self.slots: dict[str, Node] = {}
        self.asked: dict[str, Asking] = {}
        self.entities: set[str] = set()
        self.intents: dict[str, None] = {}
        self.flows: dict[str, str] = {}
        """The description of each that a user can start."""
        self.sections: dict[str, None] = {}
        self._responses: dict[str, list[Node]] = {}
        self._forms: list[str] = []

    def read(self, tree: Node) -> None:
        self.sections |= {key: None for key, content in tree.items() if content}
        self.nlu.read(tree)
        self.entities.update(_names(tree, "entities"))
        self.intents |= dict.fromkeys(_names(tree, "intents"))
        slots, responses = mapping_at(tree, "slots"), mapping_at(tree, "responses")
        self.slots |= {name: mapping_at(slots, name) for name in slots}
        self._responses |= {name: mappings_at(responses, name) for name in responses}
        for key, read in (("forms", self._read_form), ("flows", self._read_flow)):
            # Early Rasa 2 lists only the names of forms, whose slots are in Python.
            group = {} if isinstance(tree.get(key), list) else mapping_at(tree, key)
            for name in group:
                with at(f"{key.removesuffix('s')} {quoted(name)}"):
                    read(name, mapping_at(group, name))

    def mappings(self, slot: str) -> list[Node]:
        given = self.slots[slot]
        found = mappings_at(given, "mappings") + self.asked.get(slot, Asking()).mappings
        if "mappings" not in given and slot in self.entities and not is_false(given.get("auto_fill")):
            found.append({"type": "from_entity", "entity": slot})
        return found

    def questions(self, slot: str) -> list[str]:
        """The first wording of each response that asks for the slot."""
        texts = (text_at(variants[0], "text") for variants in self._asking_responses(slot))
        return [_PLACEHOLDER.sub("", text) for text in dict.fromkeys(texts) if text]

    def buttons(self, slot: str, entities: tuple[str, ...]) -> Iterator[Value]:
        """The values that those responses offer. A title like "Incoming (earnings)" gives two synonyms."""
        for variants in self._asking_responses(slot):
            for button in (button for variant in variants for button in mappings_at(variant, "buttons")):
                titles = tuple(filter(None, map(str.strip, re.split("[()]", text_at(button, "title")))))
                for name, value in _payload(text_at(button, "payload")).items():
                    if (name == slot or name in entities) and isinstance(value, str) and "{" not in value:
                        yield Value(value, titles)

    def _asking_responses(self, slot: str) -> list[list[Node]]:
        # A form may ask for more slots than it lists, where Python adds them.
        in_forms = (f"utter_ask_{form}_{slot}" for form in self._forms)
        names = dict.fromkeys([f"utter_ask_{slot}", *in_forms, *self.asked.get(slot, Asking()).responses])
        return [self._responses[name] for name in names if self._responses.get(name)]

    def _read_form(self, name: str, form: Node) -> None:
        self._forms.append(name)
        check_count(len(self._forms), MAX_FORMS, "forms")
        if isinstance(form.get("required_slots"), list):
            slots: Node = dict.fromkeys(map(as_text, list_at(form, "required_slots")))
        else:
            slots = mapping_at(form, "required_slots") if "required_slots" in form else form
        for slot in slots:
            if slot != "ignored_intents":
                self.asked.setdefault(slot, Asking()).mappings += mappings_at(slots, slot)

    def _read_flow(self, name: str, flow: Node) -> None:
        if name.startswith("pattern_"):
            return
        if not is_false(flow.get("if")):
            self.flows[name] = text_at(flow, "description")
        for step in _steps(flow.get("steps")):
            if slot := text_at(step, "collect"):
                asking = self.asked.setdefault(slot, Asking())
                asking.responses.append(text_at(step, "utter"))
                asking.descriptions.append(text_at(step, "description"))


def _names(tree: Node, key: str) -> Iterator[str]:
    """An intent or an entity is a name, or an object from its name to its options."""
    for entry in list_at(tree, key):
        yield from entry if isinstance(entry, Mapping) else [as_text(entry)]


def _steps(node: object) -> Iterator[Node]:
    """Branches hold steps of their own."""
    if isinstance(node, list):
        for step in node:
            yield from _steps(step)
    elif isinstance(node, Mapping):
        yield node
        yield from _steps([node.get(key) for key in ("next", "then", "else")])


def _payload(payload: str) -> Node:
    """What a button sets: `/inform{"size": "large"}` or `/SetSlots(size=large)`."""
    if commands := _SET_SLOTS.match(payload):
        pairs = (pair.partition("=") for pair in commands[1].split(","))
        return {name.strip(): value.strip() for name, _, value in pairs}
    # Braces are doubled in a response that has placeholders.
    inside = payload[payload.find("{") : payload.rfind("}") + 1].strip("{}")
    with suppress(InvalidInputError):
        return as_mapping(parse_json(f"{{{inside}}}"), "as a payload")
    return {}
