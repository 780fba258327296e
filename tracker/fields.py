"""The small shapes that a dialogue is made of, each read from a JSON value or its Python equal."""

import re
from collections.abc import Callable, Collection, Mapping, Sequence
from contextlib import suppress
from datetime import date, datetime
from typing import TypeVar

from rapidfuzz.distance import OSA

from ontology_store.errors import InvalidInputError
from ontology_store.files.nodes import as_text, unexpected
from ontology_store.names import quoted, suggestion
from ontology_store.text import identity_key
from ontology_store.validation import at
from tracker.dialogue import MAX_TEXT

T = TypeVar("T")
Keys = Mapping[str, object]

_SURROGATE = re.compile("[\ud800-\udfff]")
_DAY = re.compile(r"(19|2[0-9])[0-9]{2}-[0-9]{2}-[0-9]{2}")
# One slip in a shorter key is often another word: `row`, `seq`, `uid`.
_SHORTEST_MISSPELT = 4


def read_text(node: object) -> str:
    """Text, or a number or boolean as it is written."""
    text = as_text(node)
    if len(text) > MAX_TEXT:
        raise InvalidInputError(f"It has {len(text):,} characters. Shorten it to {MAX_TEXT:,}.")
    # Half an emoji cannot be encoded. One character takes its place, so that offsets stay true.
    return _SURROGATE.sub("\ufffd", text)


def read_choice(kind: str, node: object, choices: Collection[str]) -> str:
    if (name := identity_key(read_text(node))) not in choices:
        raise InvalidInputError(f"No {kind} {quoted(node)}. Choose from: {', '.join(choices)}.")
    return name


def read_list(node: object) -> Sequence[object]:
    """One item needs no brackets."""
    return () if node is None else node if isinstance(node, list | tuple) else (node,)


def read_texts(node: object) -> tuple[str, ...]:
    return tuple(map(read_text, read_list(node)))


def read_object(node: object, example: str) -> Keys:
    if not isinstance(node, Mapping):
        raise unexpected(f"an object like {example}", node)
    return {read_text(key): content for key, content in node.items()}


def read_by_slot(node: object, read: Callable[[object], T]) -> dict[str, T]:
    found = {}
    for slot, content in read_object(node, '{"domain-slot": ...}').items():
        with at(quoted(slot)):
            found[slot] = read(content)
    return found


def read_time(node: object) -> datetime:
    written = node.isoformat() if isinstance(node, date) else node
    if isinstance(written, str) and _DAY.match(written.strip()):
        with suppress(ValueError):
            return datetime.fromisoformat(written.strip())
    raise unexpected("a time like 2027-03-10T09:00:00", node)


def optional(keys: Keys, key: str, read: Callable[[object], T]) -> T | None:
    """A key that is null is as good as left out."""
    return None if keys.get(key) is None else required(keys, key, read)


def required(keys: Keys, key: str, read: Callable[[object], T]) -> T:
    if key not in keys:
        refuse_near_misses(keys, [key])
        raise InvalidInputError(f'The key "{key}" is missing. Add it.')
    with at(f'"{key}"'):
        return read(keys[key])


def refuse_near_misses(keys: Collection[str], known: Collection[str]) -> None:
    """Other keys are the user's own and are ignored, but a misspelt one would be lost in silence."""
    for key in keys:
        for name in () if key in known else known:
            slips = int(len(name) >= _SHORTEST_MISSPELT)
            if name not in keys and OSA.distance(key.strip().lower(), name, score_cutoff=slips) <= slips:
                raise InvalidInputError(f"Unknown key {quoted(key)}.{suggestion(name, [name])}")
