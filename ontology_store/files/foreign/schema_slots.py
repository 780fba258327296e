"""The properties of a JSON Schema as slots."""

import math
import re
from dataclasses import replace
from itertools import zip_longest
from typing import Any

from ontology_store.files.foreign.builder import Builder, can_list
from ontology_store.files.foreign.guessing import guess_type, with_direction
from ontology_store.files.foreign.schema_refs import Folder, Keywords, Schema
from ontology_store.files.nodes import as_text, is_true, list_at, mapping_at, text_at
from ontology_store.names import quoted
from ontology_store.schema import Slot, Value
from ontology_store.text import loose_key
from ontology_store.validation import MAX_DESCRIPTION, at, clean_options

_FORMATS: dict[str, dict[str, Any]] = {
    "date": {"type": "date"},
    "time": {"type": "time"},
    "email": {"type": "text", "format": "email"},
    "phone": {"type": "text", "format": "digits"},
    "uuid": {"type": "text", "format": "code"},
    "uri": {"type": "text"},
}
_DIGITS_ONLY = re.compile(r"\^(\\\+\??)?(\\d|\[0-9])(\+|\*|\{[\d,]+})\$")
_UNENFORCED = ("pattern", "minLength", "maxLength", "multipleOf", "minItems", "maxItems", "not", "if")


class SlotReader:
    def __init__(self, builder: Builder) -> None:
        self._builder = builder
        self._note = builder.notes.add
        self._folder = Folder()

    def open(self, root: Keywords) -> Schema:
        """References lead into this schema from now on."""
        self._folder.root = root
        return self._folder.fold(root, frozenset("#"), 0)

    def read(self, domain: str, schema: Schema) -> None:
        if "array" in schema.types:
            schema = self._folder.fold(schema.keywords.get("items"), schema.followed, 1)
        self._properties(Slot(domain, ""), schema, 1)

    def _properties(self, parent: Slot, schema: Schema, depth: int) -> None:
        if schema.keywords.get("required"):
            self._note("Which properties are required is not kept", parent.domain)
        for name, node in mapping_at(schema.keywords, "properties").items():
            with at(f"property {quoted(name)}"):
                inner = self._folder.fold(node, schema.followed, depth)
                description = _description(name, inner.keywords)
            slot = Slot(
                parent.domain, f"{parent.name}_{name}" if parent.name else name, "entity", description
            )
            self._property(replace(slot, multiple=parent.multiple), inner, depth)

    def _property(self, slot: Slot, schema: Schema, depth: int) -> None:
        keywords = schema.keywords
        if schema.problem:
            self._note(schema.problem, slot.id)
        elif is_true(keywords.get("readOnly")) or _is_fixed(schema):
            self._note("Left out, as they are fixed or read-only", slot.id)
        elif "array" in schema.types or "items" in keywords:
            self._array(slot, schema, depth)
        elif keywords.get("properties"):
            if slot.multiple:
                self._note("Lists of objects became a list for each field, which are not paired up", slot.id)
            self._properties(slot, schema, depth + 1)
        elif "object" in schema.types:
            self._note("Objects with no named properties were left out", slot.id)
        else:
            with at(slot.id):
                self._note_rules(slot, keywords)
                self._scalar(slot, schema)

    def _array(self, slot: Slot, schema: Schema, depth: int) -> None:
        if "prefixItems" in schema.keywords or isinstance(schema.keywords.get("items"), list):
            self._note("Tuples were left out", slot.id)
            return
        self._note_rules(slot, schema.keywords)
        with at(slot.id):
            items = self._folder.fold(schema.keywords.get("items"), schema.followed, depth + 1)
            description = slot.description or _description(slot.name, items.keywords)
        self._property(replace(slot, multiple=True, description=description), items, depth + 1)

    def _note_rules(self, slot: Slot, keywords: Keywords) -> None:
        for rule in _UNENFORCED:
            if rule in keywords:
                self._note(f'"{rule}" is not enforced', slot.id)
        if keywords.get("default") not in (None, "", []):
            self._note("Defaults are not kept, since a slot is unset until the user fills it", slot.id)

    def _scalar(self, slot: Slot, schema: Schema) -> None:
        keywords, types, add = schema.keywords, schema.types, self._builder.add_slot
        choices, text_format = _values(keywords, "enum"), text_at(keywords, "format")
        if types == {"boolean"}:
            add(replace(slot, type="boolean"))
        elif choices:
            self._choice(slot, schema, choices)
        elif types and types <= {"integer", "number"}:
            add(self._bounded(replace(slot, type="number"), schema))
        elif text_format == "date-time":
            self._note("Each date-time became a slot for the date and one for the time", slot.id)
            stem = re.sub(r"(?i)_?(date_?time|(?<![a-z])(time|date))$", "", slot.name)
            add(with_direction(replace(slot, name=f"{stem}_date".lstrip("_"), type="date")), ["direction"])
            add(replace(slot, name=f"{stem}_time".lstrip("_"), type="time"))
        elif text_format in _FORMATS:
            add(with_direction(replace(slot, **_FORMATS[text_format])), ["direction"])
        elif _DIGITS_ONLY.fullmatch(text_at(keywords, "pattern")) and len(types) == 1:
            add(replace(slot, type="text", format="digits"))
        else:
            self._open(slot, schema)

    def _open(self, slot: Slot, schema: Schema) -> None:
        if schema.types & {"integer", "number"} and schema.types <= {"integer", "number", "string"}:
            # As pydantic writes a Decimal.
            self._builder.add_slot(replace(slot, type="number"), ["type"])
            return
        if len(schema.types) > 1 or "format" in schema.keywords:
            self._note("No type here matches theirs, so they hold the words as said", slot.id)
        typed = guess_type(slot)
        values = _values(schema.keywords, "examples") if typed.type == "entity" else ()
        self._builder.add_slot(replace(typed, values=values), ("type", "format", "direction"))

    def _choice(self, slot: Slot, schema: Schema, choices: tuple[Value, ...]) -> None:
        number = replace(slot, type="number")
        if "string" in schema.types or not all(can_list(number, choice.value) for choice in choices):
            # Properties that refer to one definition share its list.
            source = (slot.domain, choices) if len(schema.followed) > 1 else None
            self._builder.add_slot(replace(slot, type="categorical", values=choices), source=source)
            return
        numbers = sorted({float(choice.value) for choice in choices})
        if numbers[-1] - numbers[0] != len(numbers) - 1:
            self._note("Numbers between the listed ones are taken too", slot.id)
        self._builder.add_slot(replace(number, min=numbers[0], max=numbers[-1], values=choices))

    def _bounded(self, slot: Slot, schema: Schema) -> Slot:
        bounds = {}
        for end, rounded, step in (("min", math.floor, 1), ("max", math.ceil, -1)):
            plain, exclusive = (schema.keywords.get(k) for k in (f"{end}imum", f"exclusiveM{end[1:]}imum"))
            # Until draft 6 this was a flag on the plain bound.
            if str(exclusive).lower() in ("true", "false"):
                exclusive = plain if is_true(exclusive) else None
            bound = clean_options({end: plain if exclusive is None else exclusive})[end]
            if bound is not None and exclusive is not None:
                if schema.types == {"integer"}:
                    bound = float(rounded(bound) + step)
                else:
                    self._note("An exclusive bound now takes the bound itself", slot.id)
            bounds[end] = bound
        return replace(slot, **bounds)


def _is_fixed(schema: Schema) -> bool:
    return schema.is_null or len(list_at(schema.keywords, "enum")) == 1


def _description(name: str, keywords: Keywords) -> str:
    """pydantic gives every field a title that only repeats its name, or that of its type."""
    title = text_at(keywords, "title")[:MAX_DESCRIPTION]
    is_prose = " " in title and loose_key(title) != loose_key(name)
    return text_at(keywords, "description") or (title if is_prose else "")


def _values(keywords: Keywords, key: str) -> tuple[Value, ...]:
    """YAML's null comes as the word."""
    choices = list_at(keywords, key)
    titles = list_at(keywords, "enumNames")[: len(choices)]
    return tuple(
        Value(as_text(choice), (as_text(title),) if title else ())
        for choice, title in zip_longest(choices, titles)
        if isinstance(choice, str | bool) and choice not in ("", "null")
    )
