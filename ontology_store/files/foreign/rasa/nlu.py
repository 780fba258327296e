"""What Rasa's training data says of entities."""

import re
from collections.abc import Iterable, Iterator, Mapping

from ontology_store.files.nodes import as_mapping, list_at, mappings_at, one_or_many, text_at
from ontology_store.files.trees import parse_json
from ontology_store.names import quoted
from ontology_store.schema import Value
from ontology_store.text import identity_key
from ontology_store.validation import at

# [words](entity), [words](entity:value), [words]{"entity": ...}, or a list of such objects.
_ANNOTATION = re.compile(r"\[([^][]++)](?:\(([^():]++)(?::([^()]++))?\)|(\{[^{}]*+}|\[\s*+\{[^][]*+]))")


class Nlu:
    def __init__(self) -> None:
        self.has_examples = False
        self.annotated: dict[str, dict[str, None]] = {}
        """By entity, as are the next two."""
        self.lookups: dict[str, list[str]] = {}
        self.regexes: list[str] = []
        self._synonyms: dict[str, list[str]] = {}
        self._meant: dict[str, str] = {}
        self._placed: set[str] = set()
        self._heard: dict[tuple[str, ...], tuple[Value, ...]] = {}

    def read(self, tree: Mapping[str, object]) -> None:
        for entry in mappings_at(tree, "nlu"):
            if intent := text_at(entry, "intent"):
                with at(f"intent {quoted(intent)}"):
                    self._read_examples(entry)
            elif value := text_at(entry, "synonym"):
                self._add_synonyms(value, _examples(entry))
            elif entity := text_at(entry, "lookup"):
                self.lookups.setdefault(entity, []).extend(_examples(entry))
            elif entity := text_at(entry, "regex"):
                self.regexes.append(entity)

    def values(self, texts: Iterable[str], resolve: bool = True) -> list[Value]:
        """With their synonyms. Unless told otherwise, a text that is itself a synonym gives its value."""
        spellings: dict[str, str] = {}
        for text in texts:
            meant = self._meant.get(identity_key(text), text) if resolve else text
            spellings.setdefault(identity_key(meant), meant)
        self._placed.update(spellings)
        return [Value(text, tuple(self._synonyms.get(key, ()))) for key, text in spellings.items()]

    def mentions(self, entity: str) -> bool:
        return entity in self.lookups or entity in self.annotated

    def heard(self, entities: tuple[str, ...]) -> tuple[Value, ...]:
        """What their lookups and examples give. Kept, as many slots may ask for one long list."""
        if entities not in self._heard:
            lists = (known.get(entity, ()) for known in (self.lookups, self.annotated) for entity in entities)
            self._heard[entities] = tuple(self.values(text for texts in lists for text in texts))
        return self._heard[entities]

    def unplaced_synonyms(self) -> list[str]:
        """The values that have synonyms, and that no slot has asked for."""
        unplaced = (texts for key, texts in self._synonyms.items() if key not in self._placed)
        return [self._meant[identity_key(texts[0])] for texts in unplaced]

    def _read_examples(self, entry: Mapping[str, object]) -> None:
        for text in _examples(entry):
            self.has_examples = True
            for match in _ANNOTATION.finditer(text):
                with at(f"the label of {quoted(match[1])}"):
                    self._read_annotation(match)

    def _read_annotation(self, match: re.Match[str]) -> None:
        words, entity, value, braces = match.groups()
        found = parse_json(braces) if braces else {"entity": entity, "value": value}
        for label in (as_mapping(entry, "for each entity") for entry in one_or_many(found)):
            if value := text_at(label, "value"):
                self._add_synonyms(value, [words])
            self.annotated.setdefault(text_at(label, "entity"), {})[value or words] = None

    def _add_synonyms(self, value: str, texts: Iterable[str]) -> None:
        for text in texts:
            if identity_key(text) not in self._meant:
                self._meant[identity_key(text)] = value
                self._synonyms.setdefault(identity_key(value), []).append(text)


def _examples(entry: Mapping[str, object]) -> Iterator[str]:
    """One block of text with a dash before each line, or a list whose items may carry metadata."""
    if isinstance(block := entry.get("examples"), str):
        lines = (line.strip() for line in block.split("\n"))
        texts = (line[1:].strip() for line in lines if line.startswith("-"))
    else:
        items = (item if isinstance(item, Mapping) else {"text": item} for item in list_at(entry, "examples"))
        texts = (text_at(item, "text") for item in items)
    return filter(None, texts)
