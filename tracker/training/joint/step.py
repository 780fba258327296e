"""One batch of whole dialogues, from tokens to the loss."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import accumulate
from random import Random

import torch
from torch import Tensor
from torch.nn.functional import binary_cross_entropy_with_logits, cross_entropy

from ontology_store.text import identity_key
from tracker.models.joint.candidates import NULL, Row, Scores, certain, rows, tabulate
from tracker.models.joint.features import gather, indices, matrix
from tracker.models.joint.model import score_rows
from tracker.models.joint.network import Network, Reading
from tracker.models.joint.tags import OUTSIDE, Tagged, tagged_values
from tracker.models.joint.vocabulary import UNKNOWN_WORD
from tracker.training.course import Attempt
from tracker.training.joint.lessons import Lesson
from tracker.training.joint.options import Rates
from tracker.training.labels import UNKNOWN

Batch = Sequence[Sequence[Lesson]]


def _target(row: Row, state: Mapping[str, str] | None) -> int:
    """A value that is not among the candidates has nothing to teach the scorer."""
    if state is None:
        return UNKNOWN
    if (value := state.get(row.slot, NULL)) in row.values:
        return row.values.index(value)
    keys = list(map(identity_key, row.values))
    return keys.index(identity_key(value)) if identity_key(value) in keys else UNKNOWN


def _true_scores(row: Row, state: Mapping[str, str] | None) -> Scores:
    """A value that is no candidate cannot be held, so the slot counts as null."""
    return certain(row.values, row.values[max(_target(row, state), 0)])


@dataclass(frozen=True, slots=True)
class Trial:
    network: Network
    slots: Sequence[str]
    capacity: int
    rates: Rates
    random: Random

    def attempt(self, batch: Batch) -> Attempt:
        """The sum of all the tasks' losses (section 5.3)."""
        like, turns = self.network.like, [turn for dialogue in batch for turn in dialogue]
        inputs = gather([[turn.heard for turn in dialogue] for dialogue in batch], like)
        tags = indices([tag for turn in turns for tag in (UNKNOWN, *turn.tags, UNKNOWN)], like)
        hidden = (tags > OUTSIDE) & (torch.rand(len(tags), device=like.device) < self.rates.dropout)
        inputs = replace(inputs, tokens=inputs.tokens.masked_fill(hidden, UNKNOWN_WORD))
        reading = self.network(inputs, like.new_zeros(len(batch), self.network.state_size))
        found = self._unrolled(batch, reading, self._tagged(turns, reading))
        loss, right = self._tracking_loss(turns, reading, found)
        loss = loss + cross_entropy(reading.tags, tags, reduction="sum") + _turn_loss(turns, reading)
        return Attempt(loss, len(turns), right)

    def _tagged(self, turns: Sequence[Lesson], reading: Reading) -> list[list[Tagged]]:
        """Scheduled sampling of the slot tags, a turn at a time (section 4)."""
        predicted, found = reading.tags.argmax(1).tolist(), []
        for turn, end in zip(turns, accumulate(len(turn.heard.tokens) for turn in turns), strict=True):
            own = predicted[end - 1 - len(turn.tags) : end - 1]
            keeps = turn.labels.marks is not None and self.random.random() < self.rates.keep_tags
            found.append(
                turn.tagged if keeps or own == turn.tags else tagged_values(turn.labels.turn, own, self.slots)
            )
        return found

    def _unrolled(self, batch: Batch, reading: Reading, tagged: Sequence[Sequence[Tagged]]) -> list[Row]:
        """Every turn's candidate sets, with scheduled sampling of the scores before it (section 4).

        No gradient passes through sampled scores, so the loss can then take all turns in one call.
        """
        starts = [0, *accumulate(map(len, batch))]
        sets: list[dict[str, Scores]] = [{} for _ in batch]
        every: list[Row] = []
        for depth in range(max(map(len, batch))):
            sampled: list[tuple[dict[str, Scores], Row]] = []
            for dialogue, start, own in zip(batch, starts, sets, strict=False):
                if depth >= len(dialogue):
                    continue
                turn, place = dialogue[depth], start + depth
                own |= {slot: certain((), value) for slot, value in turn.labels.written.items()}
                found = list(rows(place, turn.heard, tagged[place], own, self.capacity))
                every += found
                if turn.labels.state is not None and self.random.random() < self.rates.keep_state:
                    own |= {row.slot: _true_scores(row, turn.labels.state) for row in found}
                elif depth + 1 < len(dialogue):
                    sampled += ((own, row) for row in found)
            scored = score_rows(self.network, reading, [row for _, row in sampled])
            for (own, row), scores in zip(sampled, scored, strict=True):
                own[row.slot] = scores
        return every

    def _tracking_loss(
        self, turns: Sequence[Lesson], reading: Reading, found: list[Row]
    ) -> tuple[Tensor, int]:
        """With the number of turns in which every slot that was scored is right."""
        like = self.network.like
        if not found:
            return like.new_zeros(()), len(turns)
        table = tabulate(found, like)
        logits = self.network.scorer(reading.turns, table)
        targets = indices([_target(row, turns[row.turn].labels.state) for row in found], like)
        wrong = set(table.turns[logits.argmax(1) != targets].tolist())
        return cross_entropy(logits, targets, reduction="sum"), len(turns) - len(wrong)


def _turn_loss(turns: Sequence[Lesson], reading: Reading) -> Tensor:
    """That of the intents and the user's acts."""
    acts = matrix([turn.acts for turn in turns], reading.acts.shape[1], reading.acts)
    known = matrix([[turn.labels.acts is not None] for turn in turns], 1, acts)
    loss = binary_cross_entropy_with_logits(reading.acts, acts, known, reduction="sum")
    intents = indices([turn.intent for turn in turns], acts)
    return (
        loss + cross_entropy(reading.intents, intents, reduction="sum") if reading.intents.numel() else loss
    )
