"""What an edit reports."""

from collections.abc import Callable
from dataclasses import dataclass
from datetime import datetime
from typing import Literal

from ontology_store.schema import Part, Value

Kind = Literal["domain", "intent", "slot", "value"]

Progress = Callable[[str, int, int], None]
"""Told during long work what is being done, how many are done, and of how many."""


def no_progress(work: str, done: int, total: int) -> None:
    """The `Progress` of a caller who does not ask for any."""


@dataclass(frozen=True, slots=True)
class Change:
    kind: Kind
    name: str
    """The id of the domain, intent or slot; for a value, that of its slot."""
    position: int
    """Its rank in the listed order. A value keeps it when renamed."""
    before: Part | Value | None
    after: Part | Value | None

    @property
    def op(self) -> Literal["add", "change", "remove"]:
        return "add" if self.before is None else "remove" if self.after is None else "change"


@dataclass(frozen=True, slots=True)
class Edit:
    revision: int
    """The store's revision afterwards: a new one only if something changed and this was no dry run."""
    changes: tuple[Change, ...]
    seeded: bool = False
    """Whether the store was first filled from the starter ontology."""
    notes: tuple[str, ...] = ()
    """What an import left out of its file, and what was done but may be a slip."""


@dataclass(frozen=True, slots=True)
class Revision:
    number: int
    time: datetime
    summary: str
    added: int
    changed: int
    removed: int
