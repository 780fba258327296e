"""The training loop, with a checkpoint that a later run resumes from."""

import time
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from random import Random

import torch

from ontology_store.errors import InvalidInputError
from tracker.models.hybrid.network import Network
from tracker.models.hybrid.scene import Stage
from tracker.training.examples import Example
from tracker.training.recipe import Settings
from tracker.training.sampling import Source, batches
from tracker.training.step import forward

_CHECKPOINT_SECONDS = 60
_SMALLEST_MATRIX = 32
_SMALLEST_PART = 8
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
        return bool(torch.cuda.is_bf16_supported(including_emulation=False))
    return device.type == "cpu" and bool(torch.cpu._is_avx512_bf16_supported())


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


def _resume(checkpoint: Path, run: str, network: Network, optimisers: Sequence[torch.optim.Optimizer]) -> int:
    if not checkpoint.exists():
        return 0
    try:
        saved = torch.load(checkpoint, map_location="cpu", weights_only=True)
    except Exception as error:  # A damaged archive fails in many ways.
        raise InvalidInputError(f"{checkpoint} is damaged. Delete it to start again.") from error
    if saved["run"] != run:
        raise InvalidInputError(
            f"{checkpoint} is from a run with other data or settings. Delete it, or name another --out."
        )
    network.load_state_dict(saved["network"])
    for optimiser, state in zip(optimisers, saved["optimisers"], strict=True):
        optimiser.load_state_dict(state)
    return int(saved["step"])


def _save(
    checkpoint: Path, run: str, step: int, network: Network, optimisers: Sequence[torch.optim.Optimizer]
) -> None:
    partial = checkpoint.with_suffix(".partial")
    saved = {
        "run": run,
        "step": step,
        "network": network.state_dict(),
        "optimisers": [o.state_dict() for o in optimisers],
    }
    torch.save(saved, partial)
    partial.replace(checkpoint)


def _learn(
    network: Network, stage: Stage, examples: Sequence[Example], progress: float, seed: str
) -> tuple[float, int]:
    """Add these examples' gradients. Gives their summed loss, and how many came out right."""
    fast = _has_bfloat16(next(network.parameters()).device)
    _, parts, correct = forward(network, stage, examples, max(0.3, 1 - 2 * progress), fast, Random(seed))
    loss = torch.stack(list(parts.values())).sum()
    loss.backward()  # type: ignore[no-untyped-call]
    return loss.item(), correct


def _update(network: Network, optimisers: Sequence[torch.optim.Optimizer], rate: float, batch: int) -> None:
    torch.nn.utils.clip_grad_norm_(network.parameters(), _MAX_GRADIENT * batch)
    for optimiser in optimisers:
        for group in optimiser.param_groups:
            group["lr"] = group["peak"] * rate
        optimiser.step()
    network.zero_grad()


@contextmanager
def _workers(count: int) -> Iterator[ThreadPoolExecutor]:
    """A batch's matrices are too small for torch's own threads, so each core takes a part of the batch."""
    usual = torch.get_num_threads()
    torch.set_num_threads(1)
    try:
        with ThreadPoolExecutor(count, initializer=torch.set_num_threads, initargs=(1,)) as pool:
            yield pool
    finally:
        torch.set_num_threads(usual)


def fit(
    network: Network,
    stage: Stage,
    sources: Sequence[Source],
    settings: Settings,
    checkpoint: Path,
    report: Callable[[Step], None],
) -> None:
    run = f"{settings.model_dump_json(exclude={'temperature'})} {[len(s.examples) for s in sources]}"
    optimisers = _optimisers(network.train(), settings)
    first, saved_at = _resume(checkpoint, run, network, optimisers), time.monotonic()
    stream = batches(sources, settings.batch, settings.seed, first)
    on_cpu = next(network.parameters()).is_cpu
    parts = max(1, min(torch.get_num_threads(), settings.batch // _SMALLEST_PART)) if on_cpu else 1
    with _workers(parts) as pool:
        batch = next(stream)
        for step in range(first, settings.steps):
            progress, seed = step / settings.steps, f"{settings.seed} network {step}"
            torch.manual_seed(Random(seed).getrandbits(32))
            jobs = [
                pool.submit(_learn, network, stage, batch[part::parts], progress, f"{seed} {part}")
                for part in range(parts)
            ]
            batch = next(stream)
            loss, correct = map(sum, zip(*(job.result() for job in jobs), strict=True))
            _update(
                network, optimisers, min((step + 1) / settings.steps / _WARM_UP, 1 - progress), len(batch)
            )
            if time.monotonic() - saved_at > _CHECKPOINT_SECONDS or step + 1 == settings.steps:
                _save(checkpoint, run, step + 1, network, optimisers)
                saved_at = time.monotonic()
            report(Step(step + 1, settings.steps, loss / len(batch), correct / len(batch)))
