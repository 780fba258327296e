"""What tracking reports."""

from collections.abc import Mapping
from dataclasses import asdict, dataclass, field
from typing import Any, Literal

from tracker.context import Context, Evidence
from tracker.context_data import ContextData, dump_context
from tracker.dialogue import State
from tracker.values.resolution import Reason, Relation


@dataclass(frozen=True, slots=True)
class Change:
    slot: str
    op: Literal["set", "add", "remove", "clear"]
    value: str | None
    previous: str | list[str] | None
    confidence: float
    listed: bool | None = None
    """Whether the slot lists the value. None for `dontcare`, and for types that need no list."""
    evidence: Evidence | None = None
    relation: Relation | None = None
    id: str | None = None


@dataclass(frozen=True, slots=True)
class Rejected:
    """What the user gave and the slot did not take."""

    slot: str
    text: str
    reason: Reason
    candidates: tuple[str, ...] = ()
    evidence: Evidence | None = None


@dataclass(frozen=True, slots=True)
class Refused:
    slot: str
    value: str
    evidence: Evidence


@dataclass(frozen=True, slots=True)
class Belief:
    value: str | None
    p: float


@dataclass(frozen=True, slots=True)
class IntentInForce:
    name: str
    confidence: float


@dataclass(frozen=True, slots=True)
class WordWeights:
    """For each slot that was read, a weight from 0 to 1 on each of the exchange's words."""

    words: list[Evidence]
    slots: dict[str, list[float]]


@dataclass(frozen=True, slots=True)
class TurnResult:
    state: State
    changes: tuple[Change, ...]
    beliefs: Mapping[str, tuple[Belief, ...]]
    rejected: tuple[Rejected, ...]
    refused: tuple[Refused, ...]
    domain: str | None
    intent: IntentInForce | None
    acts: tuple[str, ...]
    requested: tuple[str, ...]
    _context: Context = field(repr=False)
    attention: WordWeights | None = None
    """Only where it was asked for."""

    @property
    def context(self) -> ContextData:
        """What to give the next `Tracker.update`. `json.dumps` takes it as it is."""
        return dump_context(self._context)

    def to_dict(self) -> dict[str, Any]:
        return {
            "state": dict(self.state),
            "changes": [
                {key: item for key, item in asdict(c).items() if item or key not in ("relation", "id")}
                for c in self.changes
            ],
            "beliefs": {slot: list(map(asdict, beliefs)) for slot, beliefs in self.beliefs.items()},
            "rejected": [{**asdict(item), "candidates": list(item.candidates)} for item in self.rejected],
            "refused": list(map(asdict, self.refused)),
            "domain": self.domain,
            "intent": self.intent and asdict(self.intent),
            "acts": list(self.acts),
            "requested": list(self.requested),
            **({"attention": asdict(self.attention)} if self.attention else {}),
        }


@dataclass(frozen=True, slots=True)
class DialogueResult:
    id: str | None
    ontology_revision: int
    turns: tuple[TurnResult, ...]
    """One for each of the user's messages."""

    def to_dict(self) -> dict[str, Any]:
        turns = [turn.to_dict() for turn in self.turns]
        return {"id": self.id, "ontology_revision": self.ontology_revision, "turns": turns}
