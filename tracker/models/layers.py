"""Pieces of torch that the architectures share."""

from functools import cache

import torch
from torch import Tensor, nn

# Batches are padded to a multiple of this, so that the matrix library can reuse its compiled kernels.
LENGTH_STEP = 4


def mean(states: Tensor, mask: Tensor) -> Tensor:
    return (states * mask[..., None]).sum(1) / mask.sum(1, keepdim=True)


@cache
def _has_bfloat16(device: str) -> bool:
    if device == "cuda":
        return bool(torch.cuda.is_bf16_supported(including_emulation=False))
    return device == "cpu" and bool(torch.cpu._is_avx512_bf16_supported())


def coarse(layer: nn.Module, x: Tensor) -> torch.autocast:
    """A heavy layer trains in bfloat16 where the hardware has it. Elsewhere that is far slower."""
    device = x.device.type
    return torch.autocast(device, torch.bfloat16, enabled=layer.training and _has_bfloat16(device))


def coarsely(layer: nn.Module, x: Tensor, *others: Tensor) -> Tensor:
    with coarse(layer, x):
        result: Tensor = layer(x, *others)
    return result.float()
