"""The training loop, with a checkpoint that a later run resumes from."""

import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from random import Random

import torch

from ontology_store.errors import InvalidInputError
from tracker.models.hybrid.network import Network
from tracker.models.hybrid.scene import Stage
from tracker.training.recipe import Settings
from tracker.training.sampling import Source, batches
from tracker.training.step import forward

_CHECKPOINT_SECONDS = 60
_WARM_UP = 0.03
_MAX_GRADIENT = 2.0


@dataclass(frozen=True, slots=True)
class Step:
    done: int
    total: int
    loss: float
    accuracy: float
    """The share of the batch's turns that came out wholly right, given the true earlier state."""


def choose_device(name: str) -> torch.device:
    try:
        device = torch.device(name)
        torch.zeros(1, device=device)
    except (AssertionError, RuntimeError) as error:
        raise InvalidInputError(f'torch cannot use the device "{name}" here. Use --device cpu.') from error
    return device


def _has_bfloat16(device: torch.device) -> bool:
    """Where the hardware has it, the encoder trains about three times as fast. Elsewhere it is far slower."""
    if device.type == "cuda":
        return torch.cuda.is_bf16_supported(including_emulation=False)
    return device.type == "cpu" and torch.cpu._is_avx512_bf16_supported()


def _optimiser(network: Network, settings: Settings) -> torch.optim.AdamW:
    groups = [
        {
            "params": [
                weight
                for name, weight in network.named_parameters()
                if name.startswith("encode.") == in_encoder and (weight.dim() > 1) == decays
            ],
            "peak": settings.encoder_rate if in_encoder else settings.rate,
            "weight_decay": settings.weight_decay * decays,
        }
        for in_encoder in (True, False)
        for decays in (True, False)
    ]
    return torch.optim.AdamW(groups, betas=(0.9, 0.99), fused=True)


def _resume(checkpoint: Path, run: str, network: Network, optimiser: torch.optim.Optimizer) -> int:
    if not checkpoint.exists():
        return 0
    try:
        saved = torch.load(checkpoint, map_location="cpu", weights_only=True)
    except Exception as error:  # A damaged archive fails in many ways.
        raise InvalidInputError(f"{checkpoint} is damaged. Delete it to start again.") from error
    if saved["run"] != run:
        raise InvalidInputError(
            f"{checkpoint} is from a run with other data or settings. Delete it, or name another --out folder."
        )
    network.load_state_dict(saved["network"])
    optimiser.load_state_dict(saved["optimiser"])
    return int(saved["step"])


def _save(checkpoint: Path, run: str, step: int, network: Network, optimiser: torch.optim.Optimizer) -> None:
    partial = checkpoint.with_suffix(".partial")
    saved = {"run": run, "step": step, "network": network.state_dict(), "optimiser": optimiser.state_dict()}
    torch.save(saved, partial)
    partial.replace(checkpoint)


def fit(
    network: Network,
    stage: Stage,
    sources: Sequence[Source],
    settings: Settings,
    checkpoint: Path,
    report: Callable[[Step], None],
) -> None:
    run = (
        f"{settings.model_dump_json(exclude={'temperature'})} {[len(source.examples) for source in sources]}"
    )
    optimiser, fast = _optimiser(network.train(), settings), _has_bfloat16(next(network.parameters()).device)
    first, saved_at = _resume(checkpoint, run, network, optimiser), time.monotonic()
    stream = batches(sources, settings.batch, settings.seed, first)
    for step, drawn in zip(range(first, settings.steps), stream, strict=False):
        progress = step / settings.steps
        for group in optimiser.param_groups:
            group["lr"] = group["peak"] * min((progress + 1 / settings.steps) / _WARM_UP, 1 - progress)
        random = Random(f"{settings.seed} network {step}")
        torch.manual_seed(random.getrandbits(32))
        _, parts, correct = forward(network, stage, drawn, max(0.3, 1 - 2 * progress), fast, random)
        loss = torch.stack(list(parts.values())).sum() / len(drawn)
        optimiser.zero_grad()
        loss.backward()  # type: ignore[no-untyped-call]
        torch.nn.utils.clip_grad_norm_(network.parameters(), _MAX_GRADIENT)
        optimiser.step()
        if time.monotonic() - saved_at > _CHECKPOINT_SECONDS or step + 1 == settings.steps:
            _save(checkpoint, run, step + 1, network, optimiser)
            saved_at = time.monotonic()
        report(Step(step + 1, settings.steps, loss.item(), correct / len(drawn)))
