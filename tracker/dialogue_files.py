"""Files of dialogues. One bad entry is reported by its number, and costs the others nothing."""

import os
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass

from ontology_store.errors import InvalidInputError, UnknownNameError
from ontology_store.files.disk import source_name
from ontology_store.names import quoted
from ontology_store.validation import at
from tracker.dialogue import Dialogue
from tracker.json_entries import read_trees
from tracker.parsing import parse_dialogue
from tracker.results import DialogueResult
from tracker.tracker import Tracker

CHUNK = 64
"""How many dialogues are tracked side by side: enough to fill the model's batches."""

_TURN_KEYS = {"speaker", "role", "text", "content"}
_DIALOGUE_KEYS = {"turns", "messages"}
_OWNER_KEY = re.compile(r"(conversation|conv|dialog(ue)?|session|chat|thread)[_-]?id", re.IGNORECASE)


@dataclass(frozen=True, slots=True)
class Entry:
    place: str
    dialogue: Dialogue
    number: int | None = None
    """Its position among the entries of a file that has several, from 1. Bad entries count too."""


@dataclass(frozen=True, slots=True)
class Problem:
    """Why an entry cannot be read or tracked. The message starts with its place."""

    message: str


def read_entries(
    path: str | os.PathLike[str], labels: bool = False, encoding: str = "utf-8"
) -> list[Entry | Problem]:
    """One dialogue, a list of them, a bare list of turns, or JSON Lines. "-" is standard input."""
    name, trees = source_name(path), read_trees(path, encoding)
    if not trees:
        raise InvalidInputError(
            f'{name} holds no dialogue. Write one like {{"turns": [{{"speaker": "user", "text": "hello"}}]}}'
        )
    if _are_turns(list(trees.values())):
        with at(name):
            _check_one_dialogue(trees.values())
            trees = {"": [_checked(place, tree) for place, tree in trees.items()]}
    return [
        _entry(f"{name}, {place}" if place else name, tree, labels, number if len(trees) > 1 else None)
        for number, (place, tree) in enumerate(trees.items(), 1)
    ]


def read_files(paths: Iterable[str | os.PathLike[str]], encoding: str = "utf-8") -> Iterator[Entry | Problem]:
    """One file is in memory at a time. One that cannot be read is a problem, and costs the others nothing."""
    for path in paths:
        try:
            yield from read_entries(path, encoding=encoding)
        except InvalidInputError as error:
            yield Problem(str(error))


def read_dialogues(
    path: str | os.PathLike[str], labels: bool = False, encoding: str = "utf-8"
) -> list[Dialogue]:
    """All of the file or an error, since a score or a model from part of it would mislead."""
    entries = read_entries(path, labels, encoding)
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


def _has(tree: object, keys: set[str]) -> bool:
    return isinstance(tree, Mapping) and not keys.isdisjoint(tree)


def _are_turns(trees: Sequence[object]) -> bool:
    if any(isinstance(tree, list) or _has(tree, _DIALOGUE_KEYS) for tree in trees):
        return False
    return any(_has(tree, _TURN_KEYS) for tree in trees)


def _check_one_dialogue(turns: Iterable[object]) -> None:
    """A log with a message a line may hold many conversations, whose states would run together."""
    first: dict[str, object] = {}
    for key, owner in (pair for turn in turns if isinstance(turn, Mapping) for pair in turn.items()):
        if owner is not None and _OWNER_KEY.fullmatch(key) and first.setdefault(key, owner) != owner:
            raise InvalidInputError(
                f"Its turns differ in {quoted(key)}, so they are of several dialogues. "
                'Put each dialogue on a line of its own, as {"messages": [...]}.'
            )


def _checked(place: str, tree: object) -> object:
    if isinstance(tree, InvalidInputError):
        raise InvalidInputError(f"{place}: {tree}")
    return tree


def _entry(place: str, tree: object, labels: bool, number: int | None) -> Entry | Problem:
    if isinstance(tree, InvalidInputError):
        return Problem(f"{place}: {tree}")
    try:
        return Entry(place, parse_dialogue(tree, labels), number)
    except InvalidInputError as error:
        return Problem(f"{place}: {error}")
