"""A value's synonyms in one cell, for files and for the plain SQL tables."""

import re
from collections.abc import Iterable

_SYNONYM = re.compile(r"(?:\\[\\|]|[^|])++")


def split_synonyms(cell: str) -> tuple[str, ...]:
    """Synonyms are parted by `|`. A backslash before a bar or a backslash makes that plain text."""
    parts = (re.sub(r"\\([\\|])", r"\1", part).strip() for part in _SYNONYM.findall(cell))
    return tuple(filter(None, parts))


def join_synonyms(synonyms: Iterable[str]) -> str:
    return "|".join(re.sub(r"[\\|]", r"\\\g<0>", synonym) for synonym in synonyms)
