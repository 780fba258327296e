"""Labelled dialogues as SUMBT learns from them: whole, with a label for every slot at every turn."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

import torch
from tokenizers import Tokenizer
from torch import Tensor

from ontology_store.lookup import Snapshot
from ontology_store.schema import Slot
from tracker.dialogue import Dialogue, State, as_list
from tracker.directives import check_known
from tracker.exchange import exchanges, system_text
from tracker.models.sumbt.bert import as_tokens
from tracker.models.sumbt.labels import standing_labels
from tracker.models.sumbt.options import Label
from tracker.slot_values import listed_form
from tracker.training.labels import UNKNOWN

# Of a longer list, a label's rivals are its first values and the other labels.
_MOST_RIVALS = 1000


@dataclass(frozen=True, slots=True)
class Example:
    turns: list[Tensor]
    targets: Tensor
    """[turns, slots]: the position of each label among its slot's."""


class LabelSet:
    """The set C_s of equation 6 for one slot, which grows as labels are met."""

    def __init__(self, ontology: Snapshot, slot: Slot, known: Sequence[Label] = ()) -> None:
        self._slot, self._values = slot, ontology.values(slot.id)
        listed = ((value.value,) for value in self._values.head(_MOST_RIVALS))
        self.labels = list(dict.fromkeys([*known, *standing_labels(slot), *listed]))
        self._positions = {label: n for n, label in enumerate(self.labels)}

    def position(self, given: str | Sequence[str]) -> int:
        texts = tuple(as_list(given or ()))
        if texts not in self._positions:
            label = tuple(
                sorted({form.value if (form := listed_form(self._values, t)) else t for t in texts})
            )
            if label not in self._positions:
                self._positions[label] = len(self.labels)
                self.labels.append(label)
            self._positions[texts] = self._positions[label]
        return self._positions[texts]

    def unlisted(self) -> Iterator[Label]:
        """The labels that a model must remember, as no search of the store will find them."""
        for label in self.labels:
            is_listed = len(label) == 1 and listed_form(self._values, label[0])
            if not is_listed and label not in standing_labels(self._slot):
                yield label


def _targets(state: State | None, sets: Mapping[str, LabelSet]) -> list[int]:
    check_known("slot", state or {}, sets)
    return [UNKNOWN if state is None else s.position(state.get(slot, ())) for slot, s in sets.items()]


def example(dialogue: Dialogue, tokenizer: Tokenizer, sets: Mapping[str, LabelSet]) -> Example:
    turns = list(exchanges(dialogue.turns))
    encodings = tokenizer.encode_batch([(system_text(messages), messages[-1].text) for messages in turns])
    targets = [_targets(messages[-1].state, sets) for messages in turns]
    return Example(list(map(as_tokens, encodings)), torch.tensor(targets))
