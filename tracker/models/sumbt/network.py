"""SUMBT's network. The baselines differ in how a slot reads a turn, what slots share, and the output."""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import torch
from torch import Tensor, nn
from torch.nn.functional import dropout, normalize
from torch.nn.utils.rnn import pack_padded_sequence, pad_packed_sequence, pad_sequence

from ontology_store.errors import InvalidInputError
from tracker.models.layers import coarse
from tracker.models.sumbt.bert import MASK, Bert, by_length
from tracker.models.sumbt.options import Options, Trained
from tracker.models.sumbt.value_encoder import pooled, pretrained


class Head(nn.Module):
    """From a turn's token states to an output for each of the slots that share these weights."""

    def __init__(self, options: Options, width: int, classes: int) -> None:
        super().__init__()
        self._options = options
        self.rnn = (nn.GRU if options.cell == "gru" else nn.LSTM)(width, options.hidden)
        if options.classifies:
            self.output: nn.Module = nn.Linear(options.hidden, classes)
            return
        if width % options.heads:
            raise InvalidInputError(f"model.heads must divide the encoder's width, which is {width}.")
        self.attention = nn.MultiheadAttention(width, options.heads, batch_first=True)
        self.output = nn.Sequential(nn.Linear(options.hidden, width), nn.LayerNorm(width))

    def match(self, states: Tensor, mask: Tensor, queries: Tensor) -> tuple[Tensor, Tensor]:
        """Equation 3: [turns, slots, width], and each slot's weights on the tokens."""
        # From unit vectors to the scale of the token states, which are layer-normalised.
        queries = (queries * queries.shape[1] ** 0.5).expand(len(states), -1, -1)
        if not self._options.classifies:
            matched, weights = self.attention(queries, states, states, key_padding_mask=mask == 0)
            return matched, weights
        whole = pooled(states, mask, self._options.pooling)[:, None]
        return whole * queries if self._options.variant == "rnn_ontology" else whole, 0 * mask[:, None]

    def track(self, matched: Tensor, lengths: Sequence[int], memory: Tensor) -> tuple[Tensor, Tensor]:
        """Equations 4 and 5, over dialogues of these lengths. `memory` is [dialogues, slots, size]."""
        slots = matched.shape[1]
        # Each slot of each dialogue is a sequence of its own.
        steps = pad_sequence(list(torch.split(matched, list(lengths)))).flatten(1, 2)
        tracks = pack_padded_sequence(
            steps, torch.tensor(lengths).repeat_interleave(slots), enforce_sorted=False
        )
        start = memory.flatten(0, 1)[None]
        parts = tuple(part.contiguous() for part in torch.split(start, self._options.hidden, -1))
        is_gru = self._options.cell == "gru"
        packed, last = self.rnn(tracks, parts[0] if is_gru else parts)
        padded = torch.unflatten(pad_packed_sequence(packed)[0], 1, (-1, slots)).unbind(1)
        tracked = torch.cat([dialogue[:length] for dialogue, length in zip(padded, lengths, strict=True)])
        outputs = self.output(dropout(tracked, self._options.dropout, self.training))
        return outputs.float(), (last if is_gru else torch.cat(last, -1)).reshape(memory.shape).float()


class Reading(NamedTuple):
    outputs: list[Tensor]
    """For each slot, a row a turn: the vector of equation 5, or a classifier's logits."""
    memory: Tensor
    attention: list[Tensor]
    """For each turn, [slots, tokens], averaged over the heads."""


class Network(nn.Module):
    def __init__(self, options: Trained, folder: Path | None = None) -> None:
        """With a model's `folder`, only the shape is built, and the weights are loaded afterwards."""
        super().__init__()
        self.options = options
        self.memory_size = options.hidden * (1 if options.cell == "gru" else 2)
        self._numbers = {slot: n for n, slot in enumerate(options.labels)}
        copies = len(self._numbers) if options.variant == "slot_dependent" else 1
        berts = [
            Bert(str(folder or pretrained(options)), options.dropout, bool(folder)) for _ in range(copies)
        ]
        classes = [0] if options.variant == "sumbt" else map(len, options.labels.values())
        self.config = berts[0].model.config
        # The same modules twice: the lists keep their types, and the `ModuleList`s name their weights.
        self._berts, self._heads = berts, [Head(options, berts[0].width, count) for count in classes]
        self.encode, self.heads = nn.ModuleList(self._berts), nn.ModuleList(self._heads)

    def knows(self, slot: str) -> bool:
        return self.options.variant == "sumbt" or slot in self._numbers

    def forward(
        self,
        turns: Sequence[Tensor],
        lengths: Sequence[int],
        slots: Sequence[str],
        queries: Tensor,
        memory: Tensor,
    ) -> Reading:
        """`turns` are the tokens of each turn of each dialogue, and `queries` the slots' unit vectors."""
        groups, places = by_length(turns, queries.device)
        parts = self._parts(slots)
        outputs: list[Tensor] = []
        memories, weights = [], []
        with coarse(self, queries):
            berts = dict.fromkeys(bert for bert, _, _ in parts)
            states = {bert: [bert(group) for group in groups] for bert in berts}
            for bert, head, own in parts:
                found = [
                    head.match(s, g[MASK], queries[own]) for s, g in zip(states[bert], groups, strict=True)
                ]
                matched = torch.cat([vectors for vectors, _ in found]).index_select(0, places)
                output, after = head.track(matched.float(), lengths, memory[:, own])
                outputs += output.unbind(1)
                memories.append(after)
                weights.append([row for _, rows in found for row in rows.detach()])
        attention = [torch.cat([rows[n] for rows in weights]) for n in places.tolist()]
        return Reading(outputs, torch.cat(memories, 1), attention)

    def _parts(self, slots: Sequence[str]) -> list[tuple[Bert, Head, slice]]:
        """Each encoder and head with the slots that it reads. In a baseline, a head has one slot."""
        if self.options.variant == "sumbt":
            return [(self._berts[0], self._heads[0], slice(None))]
        shares_bert = self.options.variant != "slot_dependent"
        return [
            (self._berts[0 if shares_bert else number], self._heads[number], slice(n, n + 1))
            for n, number in enumerate(self._numbers[slot] for slot in slots)
        ]

    def logits(self, outputs: Tensor, values: Tensor) -> Tensor:
        """Equation 6 before its softmax. `values` are unit vectors."""
        if self.options.classifies:
            return outputs
        # The length that layer normalisation gives. At length 1, no value could be far likelier than another.
        length: float = values.shape[1] ** 0.5
        if self.options.distance == "cosine":
            return length * normalize(outputs) @ values.T
        return -torch.cdist(outputs, length * values)
