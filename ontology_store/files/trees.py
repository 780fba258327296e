"""JSON and YAML as lists, mappings and text. Numbers stay as they were typed: `07`, `1.50`, `19:30`."""

import json
from collections import Counter
from collections.abc import Iterator, Sequence

import yaml

from ontology_store.errors import InvalidInputError
from ontology_store.files.limits import MAX_DEPTH, MAX_ITEMS, MAX_REPEATED_ITEMS, check_count
from ontology_store.names import quoted
from ontology_store.validation import MAX_VALUE

NULLS = ("", "~", "null", "Null", "NULL")

_TOO_DEEP = f"It is nested more than {MAX_DEPTH} deep. Check the brackets."
_LOADER = yaml.CBaseLoader if yaml.__with_libyaml__ else yaml.BaseLoader


def parse_tree(text: str, is_json: bool) -> object:
    """Within the limits on items and depth, so that what walks the tree may recurse."""
    # Items are judged by the marks that open them, as parsing takes up to 25 times the text's size.
    blocks = 0 if is_json else max(text.count("\n"), text.count("- ") + text.count(": "))
    check_count(blocks + sum(map(text.count, ",[{")), MAX_ITEMS, "items")
    tree = parse_json(text) if is_json else parse_yaml(text)
    level = [tree] if isinstance(tree, dict | list) else []
    for _ in range(MAX_DEPTH):
        children = (child for node in level for child in (node.values() if isinstance(node, dict) else node))
        level = [child for child in children if isinstance(child, dict | list)]
    if level:
        raise InvalidInputError(_TOO_DEEP)
    return tree


def parse_json(text: str) -> object:
    try:
        return json.loads(text, object_pairs_hook=_object, parse_int=str, parse_float=str, parse_constant=str)
    except json.JSONDecodeError as error:
        problem = error.msg.removesuffix(" at")
        raise InvalidInputError(
            f"Line {error.lineno}, column {error.colno}: {problem}. Mend the JSON."
        ) from None
    except RecursionError:
        raise InvalidInputError(_TOO_DEEP) from None


def _object(pairs: Sequence[tuple[str, object]]) -> dict[str, object]:
    mapping = dict(pairs)
    if len(mapping) < len(pairs):
        ((key, _),) = Counter(key for key, _ in pairs).most_common(1)
        name = mapping.get("name") or mapping.get("value")
        place = f"the entry for {quoted(name)}" if name else "one object"
        raise InvalidInputError(f"The key {quoted(key)} appears twice in {place}. Keep one.")
    return mapping


def parse_yaml(text: str) -> object:
    try:
        return _YamlTree(yaml.parse(text, _LOADER)).build()
    except yaml.MarkedYAMLError as error:
        mark = error.problem_mark
        place = f"Line {mark.line + 1}, column {mark.column + 1}: " if mark else ""
        raise InvalidInputError(
            f"{place}{error.problem}. Indent with spaces, and quote text that holds signs."
        ) from None
    except yaml.YAMLError as error:
        raise InvalidInputError(f"{str(error).splitlines()[0]}. Remove it.") from None


def _problem(event: yaml.Event, message: str) -> InvalidInputError:
    return InvalidInputError(f"Line {event.start_mark.line + 1}: {message}" if event.start_mark else message)


def _with_inherited(mapping: dict[str, object]) -> dict[str, object]:
    """The merge key names one mapping or a list of them, of which the first has the last word."""
    sources = mapping["<<"] if isinstance(mapping["<<"], list) else [mapping["<<"]]
    if not all(isinstance(source, dict) for source in sources):
        return mapping
    del mapping["<<"]
    return {key: content for source in [*reversed(sources), mapping] for key, content in source.items()}


class _YamlTree:
    """Built from the parser's events: the library's loaders set no limits, and let a repeated key win."""

    def __init__(self, events: Iterator[yaml.Event]) -> None:
        self._events = events
        self._anchors: dict[str, tuple[object, int]] = {}
        self._items = 0
        self._aliased = 0

    def build(self) -> object:
        roots = []
        for event in self._events:
            if isinstance(event, yaml.NodeEvent):
                roots.append(self._node(event, 1))
                if len(roots) > 1 and roots[-1] != "":
                    raise _problem(event, 'A second document starts here. Remove the "---" and join the two.')
        return roots[0] if roots else None

    def _node(self, event: yaml.NodeEvent, depth: int) -> object:
        if isinstance(event, yaml.AliasEvent):
            return self._alias(event)
        if depth > MAX_DEPTH:
            raise _problem(event, _TOO_DEEP)
        if (tag := getattr(event, "tag", None)) and not tag.startswith("tag:yaml.org,2002:"):
            raise _problem(event, f"{quoted(tag)} is read as a YAML tag. Put the text in quotes.")
        before = self._items
        self._items += 1
        node: object
        if isinstance(event, yaml.ScalarEvent):
            node = event.value
            # A long text costs as much as many items, each time that an alias repeats it.
            self._items += len(event.value) // MAX_VALUE
        elif isinstance(event, yaml.SequenceStartEvent):
            node = [self._node(child, depth + 1) for child in self._children()]
        else:
            node = self._mapping(depth + 1)
        if event.anchor:
            self._anchors[event.anchor] = (node, self._items - before)
        return node

    def _children(self) -> Iterator[yaml.NodeEvent]:
        while isinstance(event := next(self._events), yaml.NodeEvent):
            yield event

    def _mapping(self, depth: int) -> dict[str, object]:
        mapping: dict[str, object] = {}
        children = self._children()
        for event in children:
            key = self._node(event, depth)
            if not isinstance(key, str):
                raise _problem(event, "A key must be text. Check the brackets and colons.")
            if key in mapping:
                raise _problem(event, f"The key {quoted(key)} appears twice. Keep one.")
            content = next(children)
            mapping[key] = self._node(content, depth)
            # An option can be null; a name or a value that reads "null" is that word.
            is_null = isinstance(content, yaml.ScalarEvent) and not content.style and content.value in NULLS
            if is_null and key not in ("name", "value"):
                mapping[key] = None
        return _with_inherited(mapping) if "<<" in mapping else mapping

    def _alias(self, event: yaml.AliasEvent) -> object:
        if event.anchor not in self._anchors:
            raise _problem(
                event, f"No anchor {quoted(event.anchor)} is complete here. Put the text in quotes."
            )
        node, size = self._anchors[event.anchor]
        self._items += size
        self._aliased += size
        if self._aliased > MAX_REPEATED_ITEMS:
            raise _problem(
                event, f"Aliases repeat over {MAX_REPEATED_ITEMS:,} items. Share lists by values_from."
            )
        return node
