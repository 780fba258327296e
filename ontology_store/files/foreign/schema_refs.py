"""A JSON Schema's `$ref`, `allOf`, `anyOf` and `oneOf`, folded into one plain schema a level at a time."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from urllib.parse import unquote

from ontology_store.errors import InvalidInputError
from ontology_store.files.limits import MAX_DEPTH, MAX_REPEATED_ITEMS, MAX_SCHEMAS, check_count
from ontology_store.files.nodes import as_mapping, as_text, list_at, mapping_at, one_or_many, text_at
from ontology_store.names import quoted

Keywords = Mapping[str, object]

_FOLDED = ("$ref", "allOf", "anyOf", "oneOf", "const")
_PROSE = ("title", "description")


@dataclass(frozen=True)
class Schema:
    keywords: Keywords
    followed: frozenset[str] = frozenset()
    """The references on the way here. One that comes round again would never end."""
    problem: str = ""
    """Why it cannot be read, as a note puts it."""

    @property
    def types(self) -> frozenset[str]:
        """Without "null": any slot may be unset. Gemini writes them in capitals."""
        given = one_or_many(self.keywords.get("type") or [])
        return frozenset(as_text(kind).lower() for kind in given) - {"null"}

    @property
    def is_null(self) -> bool:
        return ("type" in self.keywords and not self.types) or self.keywords.get("enum") == [None]


class Folder:
    """Reads the schemas of one file, within one allowance: ten references can repeat a thousand times."""

    def __init__(self) -> None:
        self.root: object = None
        self._schemas = self._items = 0

    def fold(self, node: object, followed: frozenset[str], depth: int) -> Schema:
        if depth > MAX_DEPTH:
            raise InvalidInputError(f"Its references nest more than {MAX_DEPTH} deep. Flatten the schema.")
        keywords = {} if isinstance(node, bool) else as_mapping(node, "as its schema")
        self._spend(keywords)
        parts = [self._follow(text_at(keywords, "$ref"), followed, depth)] if "$ref" in keywords else []
        parts += [self.fold(part, followed, depth + 1) for part in list_at(keywords, "allOf")]
        for key in ("anyOf", "oneOf"):
            branches = (self.fold(branch, followed, depth + 1) for branch in list_at(keywords, key))
            if filled := [branch for branch in branches if not branch.is_null]:
                parts.append(filled[0] if len(filled) == 1 else _any_of(filled))
        own = {key: content for key, content in keywords.items() if key not in _FOLDED}
        if "const" in keywords:
            own["enum"] = [keywords["const"]]
        return _all_of([*parts, Schema(own, followed)])

    def _spend(self, keywords: Keywords) -> None:
        self._items += 1 + sum(len(c) if isinstance(c, list | dict) else 1 for c in keywords.values())
        self._schemas += 1
        check_count(self._items, MAX_REPEATED_ITEMS, "items, with its references followed")
        check_count(self._schemas, MAX_SCHEMAS, "schemas, with its references followed")

    def _follow(self, reference: str, followed: frozenset[str], depth: int) -> Schema:
        if reference in followed:
            return Schema({}, problem="Left out where they contain themselves")
        if reference != "#" and not reference.startswith("#/"):
            return Schema({}, problem="Left out, as only references that start with #/ are followed")
        node = self.root
        for step in unquote(reference).split("/")[1:]:
            inner = {str(i): item for i, item in enumerate(node)} if isinstance(node, list) else node
            key = step.replace("~1", "/").replace("~0", "~")
            if not isinstance(inner, Mapping) or key not in inner:
                raise InvalidInputError(
                    f"The reference {quoted(reference)} leads nowhere. Add its definition."
                )
            node = inner[key]
        return self.fold(node, followed | {reference}, depth + 1)


def _all_of(parts: Sequence[Schema]) -> Schema:
    """The last has the last word, so a property's own description stands before its type's."""
    keywords = {key: content for part in parts for key, content in part.keywords.items()}
    if properties := _properties(parts, "allOf"):
        keywords["properties"] = properties
    problem = next((part.problem for part in parts if part.problem), "")
    return Schema(keywords, frozenset().union(*(part.followed for part in parts)), problem)


def _any_of(branches: Sequence[Schema]) -> Schema:
    """Wide enough for every branch: all their types, properties and choices."""
    usable = [branch for branch in branches if not branch.problem] or branches
    # "One or a list of them" is a list.
    if lists := [branch for branch in usable if "array" in branch.types]:
        return lists[0]
    whole = _all_of(usable)
    first, *others = (branch.keywords for branch in usable)
    keywords = {k: c for k, c in first.items() if k not in _PROSE and all(o.get(k) == c for o in others)}
    if types := sorted({kind for branch in usable for kind in branch.types}):
        keywords["type"] = types
    if properties := _properties(usable, "anyOf"):
        keywords["properties"] = properties
    if choices := [choice for branch in usable for choice in _titled_choices(branch)]:
        is_closed = all("enum" in branch.keywords for branch in usable)
        keywords.pop("enum", None)
        keywords["enum" if is_closed else "examples"] = [choice for choice, _ in choices]
        keywords["enumNames"] = [title for _, title in choices]
    return Schema(keywords, whole.followed, whole.problem)


def _titled_choices(branch: Schema) -> list[tuple[object, str]]:
    choices = list_at(branch.keywords, "enum")
    return [(choice, text_at(branch.keywords, "title") if len(choices) == 1 else "") for choice in choices]


def _properties(parts: Sequence[Schema], joiner: str) -> dict[str, object]:
    found: dict[str, list[object]] = {}
    for part in parts:
        for name, schema in mapping_at(part.keywords, "properties").items():
            found.setdefault(name, []).append(schema)
    return {name: schemas[0] if len(schemas) == 1 else {joiner: schemas} for name, schemas in found.items()}
