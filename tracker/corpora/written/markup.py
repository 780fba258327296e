"""The syntax of one turn: marked spans, and the operations in braces at its end."""

import re
from dataclasses import dataclass

from ontology_store.errors import InvalidInputError
from tracker.corpora.written.declarations import parts

_SPAN = re.compile(r"\[(?P<words>[^][|]+)\|(?P<sign>[-~!]?)(?P<slot>[\w-]+)(=(?P<value>[^][]+))?]")
_BRACES = re.compile(r"\{([^{}]*)}$")
_RESERVED = frozenset("[]{}|")


@dataclass(frozen=True, slots=True)
class Span:
    sign: str
    slot: str
    said: str
    """The value after `=`, or else the marked words."""
    start: int
    end: int


@dataclass(frozen=True, slots=True)
class MarkedTurn:
    text: str
    spans: tuple[Span, ...]
    operations: tuple[tuple[str, str], ...]
    """Each verb with the text that follows it."""

    def arguments(self, verb: str) -> list[str]:
        return [argument for name, argument in self.operations if name == verb]


def parse_turn(line: str) -> MarkedTurn:
    operations = []
    if braces := _BRACES.search(line):
        line = line[: braces.start()].rstrip()
        for operation in parts(braces[1], ";"):
            verb, _, argument = operation.partition(" ")
            operations.append((verb, argument.strip()))
    text, spans, position = "", [], 0
    for mark in _SPAN.finditer(line):
        text += line[position : mark.start()]
        words, position = mark["words"], mark.end()
        spans.append(Span(mark["sign"], mark["slot"], mark["value"] or words, len(text), len(text + words)))
        text += words
    text += line[position:]
    if not text:
        raise InvalidInputError("The turn has no text. Write what was said")
    if not _RESERVED.isdisjoint(text):
        raise InvalidInputError("A mark is broken. Write [words|slot], and one {...} at the end of the line")
    return MarkedTurn(text, tuple(spans), tuple(operations))
