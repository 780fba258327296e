"""A JSON or JSON Lines file cut into its entries, so that a fault in one leaves the others readable."""

import io
import json
import os
import re
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice

from ontology_store.errors import InvalidInputError
from ontology_store.files.disk import not_text, read_bytes, read_text, source_name
from ontology_store.files.trees import parse_json
from ontology_store.names import quoted

MAX_ENTRIES = 1_000_000

# Not `splitlines`, which also breaks at characters that JSON allows within a string.
_LINE = re.compile(r"^[^\S\n]*+\S.*", re.MULTILINE)
_BETWEEN_ITEMS = re.compile(r"[\s,]*")
# Bytes that `surrogateescape` kept, and the zeros of UTF-16 that has no byte-order mark.
UNDECODED = re.compile("[\0\udc80-\udcff]")
_WHOLE_DIALOGUE = re.compile(r'\[\s*\{|\{.*"(?:turns|messages)"')


def read_trees(path: str | os.PathLike[str], encoding: str) -> dict[str, object]:
    """Each line, or each item of a list, by its place. One that cannot be read stands as its error."""
    if encoding == "utf-8":
        # A bad byte is kept, so that it can be traced to its entry.
        text = io.TextIOWrapper(io.BytesIO(read_bytes(path)), "utf-8-sig", "surrogateescape").read()
    else:
        text = read_text(path, encoding)
    name = source_name(path)
    try:
        trees = dict(islice(_trees(text, encoding), MAX_ENTRIES + 1))
    except InvalidInputError as error:
        raise InvalidInputError(
            not_text(name, encoding) if UNDECODED.search(text) else f"{name}: {error}"
        ) from None
    if len(trees) > MAX_ENTRIES:
        raise InvalidInputError(f"{name} has over {MAX_ENTRIES:,} entries. Split it.")
    return trees


def _trees(text: str, encoding: str) -> Iterator[tuple[str, object]]:
    if not text or text.isspace():
        return
    tree = _parsed(text, encoding)
    if isinstance(tree, list):
        yield from ((f"entry {number}", item) for number, item in enumerate(tree, 1))
    elif not isinstance(tree, InvalidInputError):
        yield "", tree
    elif _is_json_lines(text):
        for number, line in _lines(text):
            yield f"line {number}", _parsed(line, encoding, is_line=True)
    elif text.lstrip().startswith("[") and _is_json(text):
        for number, item in enumerate(_items(text), 1):
            yield f"entry {number}", _parsed(item, encoding)
    elif text.lstrip().startswith(("{", "[")):
        raise tree
    else:
        raise InvalidInputError(
            f"This is not JSON: it starts with {quoted(next(_lines(text))[1])}. "
            "Dialogues are read from JSON or JSON Lines."
        )


def _parsed(text: str, encoding: str, is_line: bool = False) -> object:
    if UNDECODED.search(text):
        return InvalidInputError(not_text("It", encoding))
    try:
        return parse_json(text)
    except InvalidInputError as error:
        return InvalidInputError(str(error).replace("Line 1, column", "Column", int(is_line)))


def _lines(text: str) -> Iterator[tuple[int, str]]:
    """Those that are not blank. Files that were joined end to end may each have left a byte-order mark."""
    number, counted = 1, 0
    for match in _LINE.finditer(text):
        number, counted = number + text.count("\n", counted, match.start()), match.start()
        yield number, match[0].removeprefix("\ufeff")


def _is_json(text: str) -> bool:
    with suppress(ValueError, RecursionError):
        json.loads(text, object_pairs_hook=len, parse_int=str)
        return True
    return False


def _is_json_lines(text: str) -> bool:
    """Its first line is whole. If that one is damaged, a later one that is a whole dialogue gives it away."""
    lines = (line.rstrip() for _, line in _lines(text))
    first = next(lines)
    if _is_json(first):
        return next(lines, None) is not None
    opens_list = first.lstrip().startswith("[") and first.endswith(("[", "{", "}", ","))
    return not opens_list and any(_WHOLE_DIALOGUE.match(line) and _is_json(line) for line in lines)


def _items(text: str) -> Iterator[str]:
    """The text of each item of a list whose syntax is sound."""
    decoder, end = json.JSONDecoder(parse_int=str), text.index("[") + 1
    while (gap := _BETWEEN_ITEMS.match(text, end)) and text[gap.end()] != "]":
        end = decoder.raw_decode(text, gap.end())[1]
        yield text[gap.end() : end]
