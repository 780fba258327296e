"""The network of the paper's figure 3."""

from dataclasses import dataclass

import torch
from torch import Tensor, nn
from torch.nn.utils.rnn import PackedSequence, pack_sequence

from tracker.models.joint.candidates import Table
from tracker.models.joint.features import Inputs, indices
from tracker.models.joint.vocabulary import END, Shape, Vocabulary


class ActEncoder(nn.Module):
    """Equations 1 to 4."""

    def __init__(self, vocabulary: Vocabulary, size: int) -> None:
        super().__init__()
        acts = len(vocabulary.system_acts)
        self.slots = nn.Embedding(len(vocabulary.slots), size)
        self.slot_layer = nn.Linear(2 * acts + size, size)
        self.turn_layer = nn.Linear(size + acts, size)

    def forward(self, inputs: Inputs) -> Tensor:
        each = self.slot_layer(torch.cat([inputs.slot_acts, self.slots(inputs.slot_numbers)], 1)).relu()
        total = each.new_zeros(len(inputs.acts), each.shape[1]).index_add(0, inputs.slot_turns, each)
        counts = inputs.slot_turns.bincount(minlength=len(total)).clamp(min=1)
        encoded: Tensor = self.turn_layer(torch.cat([total / counts[:, None], inputs.acts], 1))
        return encoded.relu()


@dataclass(frozen=True, slots=True)
class Encoded:
    acts: Tensor
    """a^t."""
    tokens: Tensor
    """u_o^t, packed."""
    before: Tensor
    """d_o^(t-1)."""
    context: Tensor
    """d_o^t."""


def _like(layout: PackedSequence, data: Tensor) -> PackedSequence:
    return PackedSequence(data, layout.batch_sizes, layout.sorted_indices, layout.unsorted_indices)


class DialogueEncoder(nn.Module):
    """The system act, utterance and state encoders (sections 3.1 to 3.3)."""

    def __init__(self, vocabulary: Vocabulary, size: int) -> None:
        super().__init__()
        self.acts = ActEncoder(vocabulary, size // 2)
        self.words = nn.Embedding(END + 1 + len(vocabulary.words), size)
        self.utterance = nn.GRU(size, size, bidirectional=True)
        self.state = nn.GRU(size // 2 + 2 * size, size // 2, batch_first=True)

    def forward(self, inputs: Inputs, layout: PackedSequence, state: Tensor) -> Encoded:
        acts = self.acts(inputs)
        tokens, ends = self.utterance(_like(layout, self.words(inputs.tokens[layout.data])))
        real = torch.arange(max(inputs.turns), device=acts.device) < indices(inputs.turns, acts)[:, None]
        turns = torch.cat([acts, *ends], 1)
        padded = turns.new_zeros(*real.shape, turns.shape[1]).index_put((real,), turns)
        contexts = self.state(padded, state[None].contiguous())[0]
        before = torch.cat([state[:, None], contexts[:, :-1]], 1)
        return Encoded(acts, tokens.data, before[real], contexts[real])


class Tagger(nn.Module):
    """Equations 7 to 11."""

    def __init__(self, slots: int, size: int) -> None:
        super().__init__()
        self.start = nn.Linear(size // 2, 2 * size)
        self.lstm = nn.LSTM(2 * size + size // 2, size, bidirectional=True)
        self.labels = nn.Linear(2 * size, 2 * slots + 1)

    def forward(self, inputs: Inputs, layout: PackedSequence, encoded: Encoded) -> Tensor:
        owners = torch.repeat_interleave(indices(inputs.lengths, encoded.acts))[layout.data]
        hidden = torch.stack(self.start(encoded.before).chunk(2, 1))
        tokens = _like(layout, torch.cat([encoded.tokens, encoded.acts.index_select(0, owners)], 1))
        logits: Tensor = self.labels(self.lstm(tokens, (hidden, torch.zeros_like(hidden)))[0].data)
        return logits.index_select(0, layout.data.argsort())


def _feed_forward(width: int) -> nn.Module:
    return nn.Sequential(nn.Linear(width, width // 2), nn.ReLU(), nn.Linear(width // 2, 1))


class Scorer(nn.Module):
    """Equations 15 to 17. Its weights are shared by all slots."""

    def __init__(self, acts: int, size: int) -> None:
        super().__init__()
        slot_width = size // 2 + 2 * acts + 2
        self.null = nn.Parameter(torch.zeros(1, 1))
        self.dontcare = _feed_forward(slot_width)
        self.candidate = _feed_forward(slot_width + acts + 2)

    def forward(self, turns: Tensor, table: Table) -> Tensor:
        """Each row's logits, in the order of its values. `turns` is r_utt."""
        slots = torch.cat([turns.index_select(0, table.turns), table.slots], 1)
        found = self.candidate(torch.cat([slots.index_select(0, table.owners), table.candidates], 1))
        padded = found.new_full((len(slots), table.width), -torch.inf)
        candidates = padded.index_put((table.owners, table.columns), found[:, 0])
        return torch.cat([self.null.expand(len(slots), 1), self.dontcare(slots), candidates], 1)


@dataclass(frozen=True, slots=True)
class Reading:
    """A row for each turn, or in `tags` for each token."""

    intents: Tensor
    """The logits of equation 5."""
    acts: Tensor
    """The logits of equation 6."""
    tags: Tensor
    """The logits of equation 11."""
    turns: Tensor
    """r_utt (equation 12)."""
    states: Tensor
    """d_st^t of each encoder, side by side."""


class Network(nn.Module):
    def __init__(self, vocabulary: Vocabulary, shape: Shape) -> None:
        super().__init__()
        size, count = shape.size, 1 + shape.separate
        self.state_size = count * (size // 2)
        self.encoders = nn.ModuleList(DialogueEncoder(vocabulary, size) for _ in range(count))
        # One layer with a spare output gives both heads, so that it has weights where a corpus has neither.
        self._heads = [len(vocabulary.intents), len(vocabulary.user_acts), 1]
        self.heads = nn.Linear(size // 2, sum(self._heads))
        self.tagger = Tagger(len(vocabulary.slots), size)
        self.scorer = Scorer(len(vocabulary.system_acts), size)

    @property
    def like(self) -> Tensor:
        """Has the precision and the device that inputs need."""
        return self.scorer.null

    def forward(self, inputs: Inputs, states: Tensor) -> Reading:
        """`states` has each dialogue's state before its first turn here."""
        places = torch.arange(len(inputs.tokens), device=states.device)
        layout = pack_sequence(list(torch.split(places, inputs.lengths)), enforce_sorted=False)
        starts = states.chunk(len(self.encoders), 1)
        encoded = [
            encoder(inputs, layout, state) for encoder, state in zip(self.encoders, starts, strict=True)
        ]
        understanding, tracking = encoded[0], encoded[-1]
        intents, acts, _ = self.heads(understanding.context).split(self._heads, 1)
        return Reading(
            intents,
            acts,
            self.tagger(inputs, layout, understanding),
            torch.cat([tracking.context, inputs.acts], 1),
            torch.cat([item.context for item in encoded], 1),
        )
