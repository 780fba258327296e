"""What ontology files and dialogues share: reading a parsed node as text, and saying that it is not."""

from collections.abc import Mapping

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
