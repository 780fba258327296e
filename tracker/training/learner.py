"""One process's part in training: its batches, its optimisers and their checkpoint."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from random import Random
from typing import Any

import torch

from ontology_store.errors import InvalidInputError
from tracker.models.hybrid.network import Network
from tracker.models.hybrid.scene import Stage
from tracker.training.recipe import Settings
from tracker.training.sampling import Batches, Source
from tracker.training.step import forward

_SMALLEST_MATRIX = 32
_WARM_UP = 0.02
_MAX_GRADIENT = 2.0


@dataclass(frozen=True, slots=True)
class Step:
    done: int
    total: int
    loss: float
    accuracy: float
    """The share of the batch's turns that came out wholly right."""


def _optimisers(network: Network, settings: Settings) -> list[torch.optim.Optimizer]:
    """Muon for the matrices that start at random, which it trains in fewer steps; AdamW for the rest."""
    groups: dict[str, list[torch.nn.Parameter]] = {"encoder": [], "matrices": [], "rest": []}
    for name, weight in network.named_parameters():
        is_matrix = weight.dim() == 2 and min(weight.shape) >= _SMALLEST_MATRIX
        groups["encoder" if name.startswith("encode.") else "matrices" if is_matrix else "rest"].append(
            weight
        )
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
    def __init__(self, network: Network, stage: Stage, sources: Sequence[Source], settings: Settings) -> None:
        self.network = network.train()
        self.settings = settings
        self.batches = Batches(sources, settings.batch, settings.seed)
        self._stage = stage
        self._optimisers = _optimisers(network, settings)
        learnt_with = settings.model_dump_json(exclude={"temperature", "processes"})
        self._run = f"{learnt_with} {[len(source.examples) for source in sources]}"

    def learn(self, step: int) -> Step:
        batch, progress = self.batches[step], step / self.settings.steps
        random = Random(f"{self.settings.seed} network {step}")
        torch.manual_seed(random.getrandbits(32))
        _, parts, correct = forward(self.network, self._stage, batch, max(0.3, 1 - 2 * progress), random)
        loss = torch.stack(list(parts.values())).sum()
        loss.backward()  # type: ignore[no-untyped-call]
        torch.nn.utils.clip_grad_norm_(self.network.parameters(), _MAX_GRADIENT * len(batch))
        rate = min((step + 1) / self.settings.steps / _WARM_UP, 1 - progress)
        for optimiser in self._optimisers:
            for group in optimiser.param_groups:
                group["lr"] = group["peak"] * rate
            optimiser.step()
        self.network.zero_grad()
        return Step(step + 1, self.settings.steps, loss.item() / len(batch), correct / len(batch))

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
