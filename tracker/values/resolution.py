"""What a stretch of words comes to for one slot."""

from dataclasses import dataclass
from typing import Literal

Relation = Literal["after", "before", "at_least", "at_most"]
Reason = Literal["unlisted", "out_of_range", "ambiguous", "range", "several", "uncertain"]


@dataclass(frozen=True, slots=True)
class Resolution:
    """Either a value in the interface's form, or the reason why the slot cannot take the words."""

    value: str | None = None
    relation: Relation | None = None
    reason: Reason | None = None
    candidates: tuple[str, ...] = ()
