"""The tables of STAR and SUMBT: a row a turn, with both speakers' words and a column a slot."""

import csv
import re
from collections.abc import Iterable, Iterator
from functools import cache
from itertools import groupby
from operator import itemgetter
from pathlib import Path

Row = dict[str, str]

STAR = "2.1-star"

_UNTOKENISE = (
    (re.compile(r"\bchild -s\b"), "children"),
    (re.compile(r" -(s|ly|er)\b"), r"\1"),
    (re.compile(r"(?<=\w) (s|ll|re|ve)(?= |$)"), r"'\1"),
    (re.compile(r"\b(i|you|we|they|that|it) ([dm])(?= |$)"), r"\1'\2"),
    (re.compile(r"(?<=n) t(?= |$)"), "'t"),
    (re.compile(r" +([.,?!:;])"), r"\1"),
)


def dialogue_rows(path: Path) -> Iterator[tuple[str, Iterable[Row]]]:
    with path.open(encoding="utf-8", newline="") as file:
        rows = csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE)
        yield from groupby(rows, itemgetter("# Dialogue ID"))


def untokenise(text: str) -> str:
    """In lower case, since the training split has lost its capitals."""
    text = text.lower()
    for pattern, replacement in _UNTOKENISE:
        text = pattern.sub(replacement, text)
    return text.strip()


@cache
def slot_key(name: str) -> str:
    """The files write one slot as "train-leaveat", "train-leave at" or "train-leaveAt"."""
    return re.sub("[ _]", "", name).lower()
