"""The weights of a model that runs in torch. They are safetensors, so loading them runs no code."""

from pathlib import Path

import torch
from safetensors import SafetensorError
from safetensors.torch import load_file, save

from ontology_store.errors import InvalidInputError
from tracker.models.description import WEIGHTS, damaged


def choose_device(name: str) -> torch.device:
    try:
        device = torch.device(name)
        torch.zeros(1, device=device)
    except (AssertionError, RuntimeError) as error:
        raise InvalidInputError(f'torch cannot use the device "{name}" here. Use --device cpu.') from error
    return device


def save_weights(network: torch.nn.Module, folder: Path) -> None:
    halves = {name: weight.half().contiguous().cpu() for name, weight in network.state_dict().items()}
    # Written here, because `save_file` makes a file that only its owner can read.
    (folder / WEIGHTS).write_bytes(save(halves))


def load_weights(network: torch.nn.Module, folder: Path, threads: int | None = None) -> None:
    try:
        network.load_state_dict(load_file(folder / WEIGHTS))
    except (OSError, RuntimeError, SafetensorError) as error:
        raise damaged(folder / WEIGHTS) from error
    if threads:
        torch.set_num_threads(threads)
