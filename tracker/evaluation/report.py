"""What an evaluation finds. Every score lies between 0 and 1."""

from collections.abc import Mapping
from dataclasses import asdict, dataclass, field
from typing import Any


@dataclass(frozen=True, slots=True)
class Tally:
    """Of what the tracker did, how much was right; of what the labels ask for, how much it found."""

    predicted: int = 0
    right: int = 0
    labelled: int = 0
    found: int = 0

    def plus(self, predicted: bool, labelled: bool, agreed: bool) -> "Tally":
        return Tally(
            self.predicted + predicted,
            self.right + (predicted and agreed),
            self.labelled + labelled,
            self.found + (labelled and agreed),
        )

    @property
    def precision(self) -> float | None:
        return self.right / self.predicted if self.predicted else None

    @property
    def recall(self) -> float | None:
        return self.found / self.labelled if self.labelled else None

    def to_dict(self) -> dict[str, Any]:
        return {"precision": self.precision, "recall": self.recall, **asdict(self)}


@dataclass(frozen=True, slots=True)
class FrameScore:
    frames: int
    joint_goal_accuracy: float | None


@dataclass(frozen=True, slots=True)
class Mistake:
    slot: str
    expected: str | list[str] | None
    got: str | list[str] | None


@dataclass(frozen=True, slots=True)
class WrongDialogue:
    """`turn`, `text` and `mistakes` are those of the first wrong turn, which later ones tend to inherit."""

    id: str | None
    scored_turns: int
    wrong_turns: int
    turn: int
    text: str
    mistakes: tuple[Mistake, ...]


@dataclass(frozen=True, slots=True)
class Report:
    dialogues: int
    turns: int
    """Those with a `state` label."""
    joint_goal_accuracy: float
    pairs: Tally
    """Over the (slot, value) pairs of every scored turn's state."""
    changes: Tally
    ece: float
    by_operation: Mapping[str, Tally]
    by_slot: Mapping[str, Tally]
    intent_accuracy: float | None
    affirm: Tally | None
    worst: tuple[WrongDialogue, ...]
    """Every dialogue with a wrong turn; those with most come first."""
    unfit_labels: tuple[tuple[str, str], ...]
    system_acts: bool
    """Whether the tracker was given any."""
    domains_given: bool
    by_services: Mapping[str, FrameScore] = field(default_factory=dict)
    """For SGD alone: `all`, and those `seen` and `unseen` in its training split."""

    @property
    def slot_f1(self) -> float:
        """With every state empty on both sides, nothing was wrong."""
        total = self.pairs.predicted + self.pairs.labelled
        return 2 * self.pairs.right / total if total else 1.0

    @property
    def change_precision(self) -> float:
        """With no change made, none was wrong."""
        return 1.0 if self.changes.precision is None else self.changes.precision

    @property
    def change_recall(self) -> float:
        return 1.0 if self.changes.recall is None else self.changes.recall

    def to_dict(self, worst: int | None = None) -> dict[str, Any]:
        return {
            "dialogues": self.dialogues,
            "turns": self.turns,
            "system_acts": self.system_acts,
            "domains_given": self.domains_given,
            "joint_goal_accuracy": self.joint_goal_accuracy,
            "slot_f1": self.slot_f1,
            "change_precision": self.change_precision,
            "change_recall": self.change_recall,
            "ece": self.ece,
            "intent_accuracy": self.intent_accuracy,
            "affirm": self.affirm and self.affirm.to_dict(),
            "by_services": {name: asdict(score) for name, score in self.by_services.items()},
            "by_operation": {name: tally.to_dict() for name, tally in self.by_operation.items()},
            "by_slot": {name: tally.to_dict() for name, tally in self.by_slot.items()},
            "worst": [asdict(item) for item in self.worst[:worst]],
            "unfit_labels": [{"slot": slot, "value": value} for slot, value in self.unfit_labels],
        }
