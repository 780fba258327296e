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
    if not isinstance(content := node.get(key) or {}, Mapping):
        raise unexpected(f"an object after {quoted(key)}", content)
    return content


def mappings_at(node: Mapping[str, object], key: str) -> list[Mapping[str, object]]:
    return [mapping_at({key: entry}, key) for entry in list_at(node, key)]


def is_true(node: object) -> bool:
    """JSON gives a boolean, and YAML the word as it was typed."""
    return isinstance(node, bool | str) and str(node).lower() == "true"


def is_false(node: object) -> bool:
    return isinstance(node, bool | str) and str(node).lower() == "false"
