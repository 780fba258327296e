"""From a file's name and content to its reader."""

import json
import os
import re
from collections.abc import Mapping
from pathlib import Path
from typing import Literal

import yaml

from ontology_store.errors import InvalidInputError
from ontology_store.files.disk import STANDARD_INPUT, read_bytes, read_text, source_name
from ontology_store.files.document import Choices, Document, as_tree, parse_ontology, parse_values
from ontology_store.files.foreign import rasa, sgd, tools
from ontology_store.files.nodes import first_has
from ontology_store.files.tables.delimited import DELIMITERS, looks_like_table, parse_list, parse_table
from ontology_store.files.tables.header import check_columns
from ontology_store.files.trees import parse_tree
from ontology_store.names import check_name
from ontology_store.schema import Ontology
from ontology_store.validation import at

Format = Literal["json", "yaml"]

_TREES = ("json", "yaml", "yml")
_WORKBOOKS = ("xlsx", "xlsm")
_SUFFIXES = (*_TREES, *DELIMITERS, *_WORKBOOKS, "txt")
_CHAT_LOGS = "To gather values from chat logs: dst ontology suggest LOGS"
_OPENING_FENCE = re.compile(r"\s*+```\w* *(?=\n)")
_FOREIGN = (
    (sgd.is_schema, sgd.parse_schema),
    (tools.is_schema, tools.parse_schema),
    (tools.are_tools, tools.parse_tools),
    (rasa.is_domain, rasa.parse_domain),
)


def read_file(
    path: str | os.PathLike[str],
    slot: str | None = None,
    encoding: str = "utf-8",
    *,
    domain: str | None = None,
    columns: Mapping[str, str] | None = None,
    sheet: str | None = None,
) -> Document:
    """A file, a Rasa project's folder, or for "-" standard input."""
    if domain is not None:
        check_name("domain", domain)
        slot = slot if slot is None or "-" in slot else f"{domain}-{slot}"
    check_columns(choices := Choices(slot, domain, columns or {}, sheet, encoding))
    if os.fspath(path) != STANDARD_INPUT and os.path.isdir(path):  # noqa: PTH112 (Path's can raise)
        with at(path):
            _refuse(choices, "a folder", "slot", "columns", "sheet")
        return rasa.read_project(Path(path), choices)
    suffix = Path(path).suffix.lower()[1:]
    if suffix and suffix not in _SUFFIXES:
        endings = ", ".join(f".{known}" for known in _SUFFIXES)
        hint = f" {_CHAT_LOGS}" if suffix in ("jsonl", "ndjson") else ""
        raise InvalidInputError(f"Cannot import a .{suffix} file. Save it as one of: {endings}.{hint}")
    content = bytes(read_bytes(path)) if suffix in _WORKBOOKS else _unfenced(read_text(path, encoding))
    with at(source_name(path)):
        if not content or content.isspace():
            raise InvalidInputError("It is empty. Check that it is the right file.")
        return _parse(content, suffix, Path(path).name.partition(".")[0], choices)


def _unfenced(text: str) -> str:
    """Without the Markdown fence that comes with text copied from a chat. Lines keep their numbers."""
    if (fence := _OPENING_FENCE.match(text)) and text.rstrip().endswith("\n```"):
        return "\n" * fence[0].count("\n") + text.rstrip()[fence.end() : -3]
    return text


def _parse(content: str | bytes, suffix: str, stem: str, choices: Choices) -> Document:
    if isinstance(content, bytes):
        from ontology_store.files.tables.sheets import parse_workbook

        return _filled(parse_workbook(content, choices), choices)
    _refuse(choices, "anything but a workbook", "sheet")
    if suffix in DELIMITERS or (suffix not in _TREES and looks_like_table(content, choices)):
        return _filled(parse_table(content, choices, DELIMITERS.get(suffix, ",")), choices)
    _refuse(choices, "a file with no such header", "columns")
    if suffix in _TREES or (not suffix and choices.slot is None):
        is_json = suffix == "json" or (not suffix and re.match(r'[\s[]*+\{\s*+"', content) is not None)
        return _from_tree(parse_tree(content, is_json), stem, choices)
    if choices.slot is None:
        raise InvalidInputError("A list of values needs a slot. Name it with --slot.")
    return _filled(parse_list(content, choices.slot, choices.domain), choices)


def _from_tree(tree: object, stem: str, choices: Choices) -> Document:
    if isinstance(tree, Mapping) and "domains" in tree:
        _refuse(choices, "a whole ontology", "slot", "domain")
        return parse_ontology(tree)
    for recognises, parse in _FOREIGN:
        if recognises(tree):
            _refuse(choices, "a file that defines its own slots", "slot")
            return parse(tree, stem, choices.domain)
    if first_has(tree, "turns", "messages", "speaker", "role"):
        raise InvalidInputError(f"It holds dialogues, not an ontology. {_CHAT_LOGS}")
    if choices.slot is None and isinstance(tree, list):
        raise InvalidInputError(
            'It is a list. Name the slot with --slot if these are values, or put domains under "domains".'
        )
    if choices.slot is None:
        return parse_ontology(tree)
    if not isinstance(tree, list):
        raise InvalidInputError("--slot is for a list of values, which this is not. Leave it out.")
    return _filled(Document(lists={choices.slot: parse_values(tree)}, domain=choices.domain), choices)


def _filled(document: Document, choices: Choices) -> Document:
    """Replacing with a table that came out empty would wipe a list, or the store."""
    if not any(document.lists.values()):
        subject = f" for {choices.slot}" if choices.slot else ""
        raise InvalidInputError(" ".join((f"It has no values{subject}. Check the file.", *document.notes)))
    return document


def _refuse(choices: Choices, what: str, *options: str) -> None:
    for option in options:
        if getattr(choices, option):
            raise InvalidInputError(f"--{option.removesuffix('s')} is not for {what}. Leave it out.")


def dump(ontology: Ontology, kind: Format) -> str:
    if kind == "json":
        return json.dumps(as_tree(ontology), indent=2, ensure_ascii=False) + "\n"
    return yaml.safe_dump(as_tree(ontology), sort_keys=False, allow_unicode=True, width=110)
