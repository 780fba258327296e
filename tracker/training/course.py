"""What the training loop asks of an architecture."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from random import Random
from typing import Any, Protocol

from torch import Tensor

from tracker.dialogue import Corpus
from tracker.training.settings import Settings


@dataclass(frozen=True, slots=True)
class Portion:
    """One corpus of a run. The papers' models take every dialogue as it is, and ignore the rest."""

    corpus: Corpus
    share: float = 1
    unlist: float = 0.2
    rivals: bool = True


@dataclass(frozen=True, slots=True)
class Attempt:
    """The network's try at one batch."""

    loss: Tensor
    """Summed over the batch's turns."""
    turns: int
    right: int
    """How many turns came out wholly right."""


class Course(Protocol):
    """One architecture's network, and the batches that it learns from."""

    network: Any
    """A torch module. Weights under `encode.` are pretrained, and learn at the encoder's rate."""

    def __init__(self, portions: Sequence[Portion], settings: Settings, start: Path | None) -> None: ...

    @staticmethod
    def usual(turns: int, dialogues: int, start: Path | None) -> Mapping[str, Any]:
        """The settings for so much labelled data, where the user gives none."""

    def attempt(self, step: int, random: Random) -> Attempt:
        """The batch must depend only on the seed and the step, so that a run resumes exactly."""

    def export(self, folder: Path) -> None:
        """Write the model. `model.json` goes last, since it marks the folder as finished."""


def within(steps: int, bounds: tuple[int, int]) -> int:
    """A little data still needs some steps, and a great deal should not take all day unasked."""
    return min(max(steps, bounds[0]), bounds[1])


def epoch_batch(count: int, size: int, step: int, seed: int) -> list[int]:
    """Which of `count` items make a step's batch, when each epoch takes them all in a new order."""
    steps = max(count // size, 1)
    epoch, part = divmod(step, steps)
    return Random(f"{seed} epoch {epoch}").sample(range(count), count)[part * size : (part + 1) * size]
