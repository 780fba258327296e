"""What a check reports."""

import shlex
from dataclasses import dataclass
from typing import Literal, get_args

Kind = Literal["no-values", "shared-synonym", "alike", "near-duplicate", "untyped", "no-description"]

KINDS: tuple[Kind, ...] = get_args(Kind)
"""The most harmful first."""


@dataclass(frozen=True, slots=True)
class Finding:
    kind: Kind
    names: tuple[str, ...]
    """The slots, intents or domains that it concerns."""
    problem: str
    fix: str
    values: tuple[str, ...] = ()


def command(verb: str, *words: str) -> str:
    """An edit that can be pasted into a shell, whatever its words hold."""
    no_options = ["--"] if any(word.startswith("-") for word in words) else []
    return shlex.join(["dst", "ontology", verb, *no_options, *words])
