"""One process's part in training: its optimisers and their checkpoint."""

from dataclasses import dataclass
from pathlib import Path
from random import Random
from typing import Any

import torch

from ontology_store.errors import InvalidInputError
from tracker.training.course import Course
from tracker.training.settings import Settings

_SMALLEST_MATRIX = 32
_MAX_GRADIENT = 2.0


@dataclass(frozen=True, slots=True)
class Step:
    done: int
    total: int
    loss: float
    accuracy: float
    """The share of the batch's turns that came out wholly right."""


def _optimisers(network: torch.nn.Module, settings: Settings) -> list[torch.optim.Optimizer]:
    """Muon trains the matrices that start at random in fewer steps. AdamW takes the rest."""
    groups: dict[str, list[torch.nn.Parameter]] = {"encoder": [], "matrices": [], "rest": []}
    for name, weight in network.named_parameters():
        for_muon = (
            settings.optimiser == "muon" and weight.dim() == 2 and min(weight.shape) >= _SMALLEST_MATRIX
        )
        group = "encoder" if name.startswith("encode.") else "matrices" if for_muon else "rest"
        groups[group].append(weight)
    adam = [
        {"params": groups["encoder"], "peak": settings.encoder_rate},
        {"params": groups["rest"], "peak": settings.rate},
    ]
    muon = [{"params": groups["matrices"], "peak": settings.rate}]
    return [
        torch.optim.AdamW(adam, betas=(0.9, 0.99), weight_decay=0.01, fused=True),
        torch.optim.Muon(muon, weight_decay=settings.weight_decay, adjust_lr_fn="match_rms_adamw"),
    ]


class Learner:
    def __init__(self, course: Course, settings: Settings, data: str) -> None:
        """`data` tells this run's corpora from those of another, whose checkpoint must not be resumed."""
        self.network = course.network.train()
        self.settings = settings
        self.data = data
        self._course = course
        self._optimisers = _optimisers(self.network, settings)
        self._run = f"{settings.model_dump_json(exclude={'temperature', 'processes'})} {data}"

    def learn(self, step: int) -> Step:
        settings = self.settings
        random = Random(f"{settings.seed} network {step}")
        torch.manual_seed(random.getrandbits(32))
        attempt = self._course.attempt(step, random)
        attempt.loss.backward()  # type: ignore[no-untyped-call]
        torch.nn.utils.clip_grad_norm_(self.network.parameters(), _MAX_GRADIENT * attempt.turns)
        rate = min((step + 1) / settings.steps / settings.warm_up, 1 - step / settings.steps)
        for optimiser in self._optimisers:
            for group in optimiser.param_groups:
                group["lr"] = group["peak"] * rate
            optimiser.step()
        self.network.zero_grad()
        turns = attempt.turns
        return Step(step + 1, settings.steps, attempt.loss.item() / turns, attempt.right / turns)

    def save(self, checkpoint: Path, done: int) -> None:
        partial = checkpoint.with_suffix(".partial")
        saved = {
            "run": self._run,
            "step": done,
            "network": self.network.state_dict(),
            "optimisers": [optimiser.state_dict() for optimiser in self._optimisers],
        }
        torch.save(saved, partial)
        partial.replace(checkpoint)

    def resume(self, checkpoint: Path, weights: bool = True) -> int:
        """How many steps are done. A process that shares another's weights takes the optimisers alone."""
        if not checkpoint.exists():
            return 0
        saved = _read(checkpoint)
        if saved["run"] != self._run:
            raise InvalidInputError(
                f"{checkpoint} is from a run with other data or settings. Delete it, or name another --out."
            )
        if weights:
            self.network.load_state_dict(saved["network"])
        for optimiser, state in zip(self._optimisers, saved["optimisers"], strict=True):
            optimiser.load_state_dict(state)
        return int(saved["step"])


def _read(checkpoint: Path) -> Any:
    try:
        return torch.load(checkpoint, map_location="cpu", weights_only=True)
    except Exception as error:  # A damaged archive fails in many ways.
        raise InvalidInputError(f"{checkpoint} is damaged. Delete it to start again.") from error
