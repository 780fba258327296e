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
        attended = self.attention(self.slots, states, states, need_weights=False)[0][0]
        return torch.cdist(self.output(self.tracker(attended))[:, None], self.values).argmin(-1)


def time_turns(turns: Sequence[Sequence[int]], slots: int, threads: int) -> list[float]:
    torch.set_num_threads(threads)
    network, seconds = Sumbt(slots).eval(), []
    with torch.inference_mode():
        for ids in (*turns[:5], *turns):
            start = time.perf_counter()
            network(torch.tensor([ids]))
            seconds.append(time.perf_counter() - start)
    return seconds[-len(turns) :]
