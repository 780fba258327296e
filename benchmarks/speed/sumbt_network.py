"""SUMBT's network at its published size, to be timed. Its weights are random, which costs the same."""

import time
from collections.abc import Sequence

import torch
from torch import nn
from transformers import BertConfig, BertModel

_WIDTH = 768
_HIDDEN = 300
_HEADS = 4
_VALUES_A_SLOT = 100
_BATCH = 16


class Sumbt(nn.Module):
    """BERT-base runs once a turn. The published code runs it once a slot, so this is the harder rival."""

    def __init__(self, slots: int) -> None:
        super().__init__()
        self.encoder = BertModel(BertConfig(), add_pooling_layer=False)
        self.attention = nn.MultiheadAttention(_WIDTH, _HEADS, batch_first=True)
        self.tracker = nn.GRUCell(_WIDTH, _HIDDEN)
        self.output = nn.Sequential(nn.Linear(_HIDDEN, _WIDTH), nn.LayerNorm(_WIDTH))
        self.slots = torch.randn(1, slots, _WIDTH)
        self.values = torch.randn(slots, _VALUES_A_SLOT, _WIDTH)

    def forward(self, ids: torch.Tensor) -> torch.Tensor:
        states = self.encoder(ids).last_hidden_state
        attended = self.attention(self.slots.expand(len(ids), -1, -1), states, states, need_weights=False)[0]
        found = self.output(self.tracker(attended.flatten(0, 1))).reshape(attended.shape)
        return torch.cdist(found.transpose(0, 1), self.values).argmin(-1)


def time_turns(turns: Sequence[Sequence[int]], slots: int, threads: int) -> list[float]:
    torch.set_num_threads(threads)
    network, seconds = Sumbt(slots).eval(), []
    with torch.inference_mode():
        for ids in (*turns[:5], *turns):
            start = time.perf_counter()
            network(torch.tensor([ids]))
            seconds.append(time.perf_counter() - start)
    return seconds[-len(turns) :]


def time_batches(turns: Sequence[Sequence[int]], slots: int, threads: int) -> float:
    """The seconds for all the turns, in batches of like length."""
    torch.set_num_threads(threads)
    network, rows = Sumbt(slots).eval(), [torch.tensor(ids) for ids in sorted(turns, key=len)]
    start = time.perf_counter()
    with torch.inference_mode():
        for first in range(0, len(rows), _BATCH):
            network(nn.utils.rnn.pad_sequence(rows[first : first + _BATCH], batch_first=True))
    return time.perf_counter() - start
