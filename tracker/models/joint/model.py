"""Joint LU-DST as a `Model`."""

from collections.abc import Sequence
from pathlib import Path

import torch
from torch import Tensor

from tracker.models.base import Beliefs, Turn
from tracker.models.joint.beliefs import Analysis, beliefs
from tracker.models.joint.candidates import Row, Scores, rows, tabulate
from tracker.models.joint.features import gather, hear, matrix
from tracker.models.joint.memory import recall_sets, recall_state
from tracker.models.joint.network import Network, Reading
from tracker.models.joint.tags import tagged_values
from tracker.models.joint.vocabulary import read_shape, read_vocabulary
from tracker.models.torch_weights import load_weights
from tracker.scope import intent_ids


def score_rows(network: Network, reading: Reading, found: Sequence[Row]) -> list[Scores]:
    """Equation 18."""
    if not found:
        return []
    with torch.no_grad():
        chances = network.scorer(reading.turns, tabulate(found, network.like)).softmax(1).tolist()
    return [row.scores(p) for row, p in zip(found, chances, strict=True)]


class JointModel:
    def __init__(self, folder: Path, threads: int | None = None) -> None:
        self.vocabulary = read_vocabulary(folder)
        self._shape = read_shape(folder)
        self._network = Network(self.vocabulary, self._shape)
        load_weights(self._network, folder, threads)
        # In single precision, the last digits of a turn's scores would depend on what shares its batch.
        self._network.double().eval()

    def step(self, turns: Sequence[Turn]) -> list[Beliefs]:
        return list(map(beliefs, turns, self.analyse(turns)))

    @torch.inference_mode()
    def analyse(self, turns: Sequence[Turn]) -> list[Analysis]:
        if not turns:
            return []
        network, vocabulary = self._network, self.vocabulary
        heard = [hear(turn, vocabulary) for turn in turns]
        inputs = gather([[item] for item in heard], network.like)
        states = [recall_state(turn, network.state_size) for turn in turns]
        reading: Reading = network(inputs, matrix(states, network.state_size, network.like))
        tags = list(map(self._tags, turns, torch.split(reading.tags, inputs.lengths)))
        tagged = [tagged_values(turn, own, vocabulary.slots) for turn, own in zip(turns, tags, strict=True)]
        found = [
            row
            for n, turn in enumerate(turns)
            for row in rows(
                n, heard[n], tagged[n], recall_sets(turn, vocabulary.slot_ids), self._shape.capacity
            )
        ]
        sets: list[dict[str, Scores]] = [{} for _ in turns]
        for row, scores in zip(found, score_rows(network, reading, found), strict=True):
            sets[row.turn][row.slot] = scores
        intents = map(self._intent, turns, reading.intents)
        acts = (dict(zip(vocabulary.user_acts, p, strict=True)) for p in reading.acts.sigmoid().tolist())
        return list(map(Analysis, intents, acts, tags, tagged, sets, reading.states.tolist()))

    def _tags(self, turn: Turn, logits: Tensor) -> list[int]:
        """The best tag of each word, among those of the slots that are being tracked."""
        absent = [slot not in turn.ontology.slots for slot in self.vocabulary.slots for _ in "BI"]
        return logits[1:-1].masked_fill(torch.tensor([False, *absent]), -torch.inf).argmax(1).tolist()

    def _intent(self, turn: Turn, logits: Tensor) -> tuple[str, float] | None:
        present = set(intent_ids(turn.ontology))
        chances = zip(self.vocabulary.intents, logits.softmax(0).tolist(), strict=True)
        return max((pair for pair in chances if pair[0] in present), key=lambda pair: pair[1], default=None)
