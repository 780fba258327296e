"""A JSON Schema, or the tool definitions that language models are given. Each becomes a domain."""

from collections.abc import Mapping

from ontology_store.files.document import Document
from ontology_store.files.foreign.builder import Builder
from ontology_store.files.foreign.schema_slots import SlotReader
from ontology_store.files.nodes import as_mapping, mapping_at, text_at
from ontology_store.names import quoted
from ontology_store.validation import at

# What each maker calls a tool's schema, and what may stand round a tool or a list of them.
_PARAMETERS = ("parameters", "input_schema", "inputSchema", "schema")
_WRAPPERS = (
    "tools",
    "functions",
    "function",
    "result",
    "json_schema",
    "functionDeclarations",
    "function_declarations",
)
_SCHEMA_KEYS = {"$schema", "properties", "$ref", "$defs", "allOf", "anyOf", "oneOf", "items"}


def is_schema(tree: object) -> bool:
    return isinstance(tree, Mapping) and not _SCHEMA_KEYS.isdisjoint(tree) and not are_tools(tree)


def parse_schema(tree: object, stem: str, domain: str | None) -> Document:
    builder, root = Builder(domain), as_mapping(tree, "at the top")
    schema = (reader := SlotReader(builder)).open(root)
    title, description = text_at(schema.keywords, "title"), text_at(schema.keywords, "description")
    reader.read(builder.add_domain(title or stem, description), schema)
    return builder.document()


def are_tools(tree: object) -> bool:
    return any("name" in tool and not tool.keys().isdisjoint(_PARAMETERS) for tool in _tools(tree))


def parse_tools(tree: object, stem: str, domain: str | None) -> Document:
    """A tool is also an intent, so that a turn says which one the user wants."""
    builder = Builder(domain)
    reader = SlotReader(builder)
    for tool in _tools(tree):
        name, kind = text_at(tool, "name"), text_at(tool, "type")
        key = next((key for key in _PARAMETERS if key in tool), None)
        if not name or (key is None and kind not in ("", "function")):
            builder.notes.add("Tools that are no functions were left out", name or kind)
            continue
        with at(f"tool {quoted(name)}"):
            schema = reader.open(mapping_at(tool, key) if key else {})
            description = text_at(tool, "description") or text_at(schema.keywords, "description")
            builder.add_intent(owner := builder.add_domain(name, description), name, description)
            reader.read(owner, schema)
    return builder.document()


def _tools(node: object) -> list[Mapping[str, object]]:
    if isinstance(node, list):
        return [tool for entry in node for tool in _tools(entry)]
    if not isinstance(node, Mapping):
        return []
    inner = next((node[key] for key in _WRAPPERS if isinstance(node.get(key), list | Mapping)), None)
    return [node] if inner is None else _tools(inner)
