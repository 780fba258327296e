"""From a file's name to its reader or writer."""

import json
import os
from pathlib import Path
from typing import Literal

import yaml

from ontology_store.errors import InvalidInputError
from ontology_store.files.disk import read_text, replace_file, source_name
from ontology_store.files.document import Document, as_tree, parse_ontology, parse_values
from ontology_store.files.table import parse_list, parse_table
from ontology_store.files.trees import parse_json, parse_yaml
from ontology_store.schema import Ontology
from ontology_store.validation import at

Format = Literal["json", "yaml"]

_TREES: dict[str, Format] = {".json": "json", ".yaml": "yaml", ".yml": "yaml"}
_TABLES = {".csv": ",", ".tsv": "\t"}
_SUFFIXES = (*_TREES, *_TABLES, ".txt")


def read_file(path: str | os.PathLike[str], slot: str | None = None, encoding: str = "utf-8") -> Document:
    """A file with no suffix, or standard input, is a plain list if `slot` is given, and else an ontology."""
    suffix = Path(path).suffix.lower()
    if suffix and suffix not in _SUFFIXES:
        raise InvalidInputError(f"Cannot import a {suffix} file. Save it as one of: {', '.join(_SUFFIXES)}.")
    text = read_text(path, encoding)
    with at(source_name(path)):
        if not text.strip():
            raise InvalidInputError("It is empty. Check that it is the right file.")
        if suffix in _TREES or (not suffix and slot is None):
            document = _from_tree(parse_json(text) if suffix == ".json" else parse_yaml(text), slot)
        elif suffix in _TABLES:
            document = parse_table(text, slot, _TABLES[suffix])
        elif slot is None:
            raise InvalidInputError("A list of values needs a slot. Name it with --slot.")
        else:
            document = Document(lists={slot: parse_list(text)})
        # Replacing with a table that came out empty would wipe a list, or the store.
        if (slot is not None or suffix in _TABLES) and not any(document.lists.values()):
            raise InvalidInputError(f"It has no values{f' for {slot}' if slot else ''}. Check the file.")
    return document


def _from_tree(tree: object, slot: str | None) -> Document:
    if slot is None and isinstance(tree, list):
        raise InvalidInputError(
            'It is a list. Name the slot with --slot if these are values, or put domains under "domains".'
        )
    if slot is None:
        return parse_ontology(tree)
    if not isinstance(tree, list):
        raise InvalidInputError("--slot is for a list of values, which this is not. Leave it out.")
    return Document(lists={slot: parse_values(tree)})


def dump(ontology: Ontology, kind: Format) -> str:
    if kind == "json":
        return json.dumps(as_tree(ontology), indent=2, ensure_ascii=False) + "\n"
    return yaml.safe_dump(as_tree(ontology), sort_keys=False, allow_unicode=True, width=110)


def write_file(path: str | os.PathLike[str], ontology: Ontology) -> None:
    kind = _TREES.get(Path(path).suffix.lower())
    if kind is None:
        raise InvalidInputError(f"Cannot export to {path}. End its name with one of: {', '.join(_TREES)}.")
    try:
        _check_replaceable(Path(path))
        replace_file(Path(path).resolve(), dump(ontology, kind).encode())
    except OSError as error:
        raise InvalidInputError(f"Cannot write {path}: {error.strerror}. Check the path.") from None


def _check_replaceable(path: Path) -> None:
    """Dialogues and settings have the same suffixes, and one slip of the name would destroy them."""
    if path.is_file() and path.stat().st_size:
        try:
            read_file(path)
        except InvalidInputError:
            raise InvalidInputError(
                f"{path} exists and is not an ontology. Export to another name, or delete it first."
            ) from None
