"""Files of dialogues. One bad entry is reported by its number, and costs the others nothing."""

import json
import os
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass

from ontology_store.errors import InvalidInputError, UnknownNameError
from ontology_store.files.disk import read_text, source_name
from ontology_store.files.trees import parse_json
from ontology_store.validation import at
from tracker.dialogue import Dialogue
from tracker.parsing import parse_dialogue
from tracker.results import DialogueResult
from tracker.tracker import Tracker

CHUNK = 64
"""How many dialogues are tracked side by side: enough to fill the model's batches."""

_TURN_KEYS = {"speaker", "role", "text", "content"}
_DIALOGUE_KEYS = {"turns", "messages"}


@dataclass(frozen=True, slots=True)
class Entry:
    place: str
    dialogue: Dialogue


@dataclass(frozen=True, slots=True)
class Problem:
    """Why an entry cannot be read or tracked. The message starts with its place."""

    message: str


def read_entries(path: str | os.PathLike[str], labels: bool = False) -> list[Entry | Problem]:
    """One dialogue, a list of them, a bare list of turns, or JSON Lines. "-" is standard input."""
    name, text = source_name(path), read_text(path)
    with at(name):
        trees = _trees(text)
    if not trees:
        raise InvalidInputError(
            f'{name} holds no dialogue. Write one like {{"turns": [{{"speaker": "user", "text": "hello"}}]}}'
        )
    if _are_turns(list(trees.values())):
        with at(name):
            trees = {"": [_checked(place, tree) for place, tree in trees.items()]}
    return [_entry(f"{name}, {place}" if place else name, tree, labels) for place, tree in trees.items()]


def read_dialogues(path: str | os.PathLike[str], labels: bool = False) -> list[Dialogue]:
    """All of the file or an error, since a score or a model from part of it would mislead."""
    entries = read_entries(path, labels)
    if problems := [entry for entry in entries if isinstance(entry, Problem)]:
        more = f" ({len(problems):,} entries have faults.)" if problems[1:] else ""
        raise InvalidInputError(problems[0].message + more)
    return [entry.dialogue for entry in entries if isinstance(entry, Entry)]


def track_entries(
    tracker: Tracker, entries: Sequence[Entry]
) -> Iterator[tuple[Entry, DialogueResult | Problem]]:
    """In order, and a chunk at a time, so that results can be written as they come."""
    for start in range(0, len(entries), CHUNK):
        chunk = entries[start : start + CHUNK]
        yield from zip(chunk, _track(tracker, chunk), strict=True)


def _track(tracker: Tracker, entries: Sequence[Entry]) -> Sequence[DialogueResult | Problem]:
    try:
        return tracker.track([entry.dialogue for entry in entries])
    except (InvalidInputError, UnknownNameError) as error:
        if len(entries) == 1:
            return [Problem(f"{entries[0].place}: {error}")]
    return [result for entry in entries for result in _track(tracker, [entry])]


def _trees(text: str) -> dict[str, object]:
    """The file's entries by their places. A line that is not JSON stands as its error."""
    if not text.strip():
        return {}
    try:
        tree = parse_json(text)
    except InvalidInputError:
        # Not `splitlines`, which also breaks at characters that JSON allows within a string.
        lines = {number: line for number, line in enumerate(text.split("\n"), 1) if line.strip()}
        if not _is_json_lines(list(lines.values())):
            if text.lstrip().startswith(("{", "[")):
                raise
            raise InvalidInputError("This is not JSON. Dialogues are read from JSON or JSON Lines.") from None
        return {f"line {number}": _line(line) for number, line in lines.items()}
    if isinstance(tree, list):
        return {f"entry {number}": entry for number, entry in enumerate(tree, 1)}
    return {"": tree}


def _is_json_lines(lines: Sequence[str]) -> bool:
    """Its first line is whole. If that one is damaged, a later one that is a whole dialogue gives it away."""
    for number, line in enumerate(lines):
        with suppress(ValueError, RecursionError):
            tree = json.loads(line)
            if (number == 0 and len(lines) > 1) or (number and _has(tree, _DIALOGUE_KEYS)):
                return True
        if lines[0].lstrip().startswith("["):
            break
    return False


def _line(line: str) -> object:
    try:
        return parse_json(line)
    except InvalidInputError as error:
        return InvalidInputError(str(error).replace("Line 1, column", "Column", 1))


def _has(tree: object, keys: set[str]) -> bool:
    return isinstance(tree, Mapping) and not keys.isdisjoint(tree)


def _are_turns(trees: Sequence[object]) -> bool:
    if any(isinstance(tree, list) or _has(tree, _DIALOGUE_KEYS) for tree in trees):
        return False
    return any(_has(tree, _TURN_KEYS) for tree in trees)


def _checked(place: str, tree: object) -> object:
    if isinstance(tree, InvalidInputError):
        raise InvalidInputError(f"{place}: {tree}")
    return tree


def _entry(place: str, tree: object, labels: bool) -> Entry | Problem:
    if isinstance(tree, InvalidInputError):
        return Problem(f"{place}: {tree}")
    try:
        return Entry(place, parse_dialogue(tree, labels))
    except InvalidInputError as error:
        return Problem(f"{place}: {error}")
