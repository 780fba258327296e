"""What ontology files and dialogues share: reading a parsed node as text, and saying that it is not."""

from collections.abc import Mapping, Sequence

from ontology_store.errors import InvalidInputError
from ontology_store.names import quoted


def unexpected(wanted: str, node: object) -> InvalidInputError:
    if isinstance(node, Mapping | list | tuple):
        found = "an object" if isinstance(node, Mapping) else "a list"
    else:
        found = "null" if node is None else quoted(node)
    return InvalidInputError(f"Found {found}. Write {wanted}.")


def as_text(node: object) -> str:
    """Text, or a number or boolean as it is written."""
    if isinstance(node, bool):
        return "true" if node else "false"
    if not isinstance(node, str | int | float):
        raise unexpected("text, in quotes", node)
    return str(node).removesuffix(".0") if isinstance(node, float) else str(node)


def as_mapping(node: object, where: str) -> Mapping[str, object]:
    """Null is an empty one. `where` goes into the message, as in "at the top"."""
    if not isinstance(content := node or {}, Mapping):
        raise unexpected(f"an object {where}", content)
    return content


def one_or_many(node: object) -> Sequence[object]:
    return node if isinstance(node, list) else [node]


def first_has(tree: object, *keys: str) -> bool:
    """Whether an object, or the first of a list of them, has one of the keys."""
    return any(isinstance(first, Mapping) and key in first for first in one_or_many(tree)[:1] for key in keys)


def text_at(node: Mapping[str, object], key: str) -> str:
    """This and the next two give an empty one where the key is missing or null."""
    if isinstance(content := node.get(key), Mapping | list):
        raise unexpected(f"text after {quoted(key)}", content)
    return "" if content is None else as_text(content).strip()


def list_at(node: Mapping[str, object], key: str) -> Sequence[object]:
    if not isinstance(content := node.get(key) or [], list):
        raise unexpected(f"a list after {quoted(key)}", content)
    return content


def mapping_at(node: Mapping[str, object], key: str) -> Mapping[str, object]:
    return as_mapping(node.get(key), f"after {quoted(key)}")


def mappings_at(node: Mapping[str, object], key: str) -> list[Mapping[str, object]]:
    return [as_mapping(entry, f"under {quoted(key)}") for entry in list_at(node, key)]


def is_true(node: object) -> bool:
    """JSON gives a boolean, and YAML the word as it was typed."""
    return isinstance(node, bool | str) and str(node).lower() == "true"


def is_false(node: object) -> bool:
    return isinstance(node, bool | str) and str(node).lower() == "false"
