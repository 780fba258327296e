"""The structure that JSON and YAML files share, in both directions."""

from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, TypeVar

from ontology_store.errors import InvalidInputError
from ontology_store.files.nodes import as_text, unexpected
from ontology_store.names import check_name, nearest_names, quoted, suggestion
from ontology_store.schema import Domain, Intent, Ontology, Slot, Value
from ontology_store.validation import (
    SLOT_DEFAULTS,
    at,
    clean_description,
    clean_options,
    clean_value,
    stated_options,
)

T = TypeVar("T")

_EXAMPLES = {
    "ontology": '{"domains": [{"name": NAME, "slots": [...]}]}',
    "domain": '{"name": NAME, "slots": [...]}',
    "intent": '{"name": NAME, "description": TEXT}',
    "slot": '{"name": NAME, "values": [...]}',
    "value": '{"value": TEXT, "synonyms": [...]}',
    "synonym": "TEXT",
}


@dataclass(frozen=True)
class Document:
    """What a file says: an ontology, or else the values of some slots."""

    ontology: Ontology = field(default_factory=Ontology)
    stated: Mapping[str, Collection[str]] = field(default_factory=dict)
    """The options that each slot spells out. In a slot that exists, a merge leaves the others alone."""
    lists: Mapping[str, Sequence[Value]] = field(default_factory=dict)
    notes: tuple[str, ...] = ()
    domain: str | None = None
    """The domain that the user named for the lists. If it is new, they make its slots."""


@dataclass(frozen=True)
class Choices:
    """What the user says about a file that the file does not say itself."""

    slot: str | None = None
    domain: str | None = None
    columns: Mapping[str, str] = field(default_factory=dict)
    """The heading of the column that plays each role, where that is not the role's own name."""
    sheet: str | None = None
    encoding: str = "utf-8"


def parse_value(entry: object) -> Value:
    """A value as a file gives it: `"x"` or `{value, synonyms, id}`. `validation.at` adds the place."""
    if not isinstance(entry, Mapping):
        return clean_value(Value(as_text(entry)))
    keys = _mapping(entry, "value", "value", ("synonyms", "id"))
    synonyms = _each(keys.get("synonyms"), "synonyms", as_text)
    given_id = None if keys.get("id") in (None, "") else as_text(keys["id"])
    return clean_value(Value(as_text(keys["value"]), synonyms, given_id))


def parse_values(entries: object) -> tuple[Value, ...]:
    return _each(entries, "values", parse_value)


def parse_ontology(tree: object) -> Document:
    entries = _mapping(tree, "ontology", "domains", ())["domains"]
    if entries is None:
        raise InvalidInputError('"domains" is empty. List the domains under it, or write [] for none.')
    stated: dict[str, Collection[str]] = {}
    return Document(Ontology(_each(entries, "domains", lambda entry: _domain(entry, stated))), stated)


def _domain(entry: object, stated: dict[str, Collection[str]]) -> Domain:
    keys = _mapping(entry, "domain", "name", ("description", "intents", "slots"))
    name = _name("domain", keys)
    return Domain(
        name,
        clean_description(keys.get("description")),
        _each(keys.get("slots"), "slots", lambda slot: _slot(name, slot, stated)),
        _each(keys.get("intents"), "intents", lambda intent: _intent(name, intent)),
    )


def _intent(domain: str, entry: object) -> Intent:
    keys = _mapping({"name": entry} if isinstance(entry, str) else entry, "intent", "name", ("description",))
    return Intent(domain, _name("intent", keys), clean_description(keys.get("description")))


def _slot(domain: str, entry: object, stated: dict[str, Collection[str]]) -> Slot:
    keys = _mapping(entry, "slot", "name", (*SLOT_DEFAULTS, "values"))
    # Whether they suit each other is checked in the store, which may know options that the file leaves out.
    options = clean_options({key: keys[key] for key in SLOT_DEFAULTS if key in keys})
    slot = Slot(domain, _name("slot", keys), values=parse_values(keys.get("values")), **options)
    stated[slot.id] = tuple(options)
    return slot


def _name(kind: str, keys: Mapping[str, object]) -> str:
    check_name(kind, name := as_text(keys["name"]).strip())
    return name


def _mapping(node: object, kind: str, required: str, optional: Sequence[str]) -> Mapping[str, object]:
    if not isinstance(node, Mapping):
        raise unexpected(_EXAMPLES[kind], node)
    known = (required, *optional)
    for key, content in node.items():
        if key not in known:
            if nearest_names(str(key), known):
                hint = suggestion(str(key), known)
            elif required not in node:
                hint = f" Write {_EXAMPLES[kind]}."
            elif content is None:
                # Between braces, YAML reads what follows a comma as the next key.
                hint = " If it is part of a text with a comma, put that text in quotes."
            else:
                hint = f" Choose from: {', '.join(known)}."
            raise InvalidInputError(f"Unknown key {quoted(key)}.{hint}")
    if required not in node:
        raise InvalidInputError(f'The key "{required}" is missing. Add it.')
    return node


def _each(node: object, key: str, parse: Callable[[object], T]) -> tuple[T, ...]:
    if node is None:
        return ()
    if not isinstance(node, list | tuple):
        with at(f'"{key}"'):
            raise unexpected(f"a list, like [{_EXAMPLES[key.removesuffix('s')]}, ...]", node)
    items = []
    for number, entry in enumerate(node, 1):
        name = entry.get("name") if isinstance(entry, Mapping) else None
        with at(f"{key.removesuffix('s')} {quoted(name) if isinstance(name, str) else number}"):
            items.append(parse(entry))
    return tuple(items)


def as_tree(item: Ontology | Domain | Intent | Slot | Value) -> Any:
    """The item as a file gives it, without what is at its default."""
    if isinstance(item, Ontology):
        return {"domains": [as_tree(domain) for domain in item.domains]}
    tree: dict[str, Any]
    if isinstance(item, Value):
        tree = {"synonyms": list(item.synonyms), "id": item.id}
        return {"value": item.value, **_filled(tree)} if _filled(tree) else item.value
    tree = {"name": item.name, "description": item.description}
    if isinstance(item, Domain):
        tree |= {"intents": list(map(as_tree, item.intents)), "slots": list(map(as_tree, item.slots))}
    elif isinstance(item, Slot):
        tree |= {"type": item.type} | {key: _plain(given) for key, given in stated_options(item).items()}
        tree["values"] = list(map(as_tree, item.values))
    return _filled(tree)


def _filled(tree: Mapping[str, object]) -> dict[str, object]:
    return {key: content for key, content in tree.items() if content not in (None, "", [])}


def _plain(option: object) -> object:
    if isinstance(option, float) and option.is_integer():
        return int(option)
    return list(option) if isinstance(option, tuple) else option
