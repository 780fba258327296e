"""SUMBT as a `Model`: one step of its recurrence for each turn."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import groupby
from pathlib import Path

import numpy as np
import torch
from tokenizers import Encoding
from torch import Tensor
from torch.nn.functional import normalize

from ontology_store.device import on_gpu
from ontology_store.errors import ModelError
from ontology_store.schema import Slot
from tracker.models.base import Attention, Beliefs, Span, Turn
from tracker.models.description import read_description
from tracker.models.sumbt.bert import as_tokens, read_tokenizer
from tracker.models.sumbt.labels import NONE, label_text, slot_text, standing_labels
from tracker.models.sumbt.network import Network
from tracker.models.sumbt.options import Label, read_options
from tracker.models.sumbt.updating import recall, update
from tracker.models.sumbt.value_encoder import value_encoder
from tracker.models.torch_weights import choose_device, load_weights

# Values further off than this many others add next to nothing to the softmax.
_NEAREST = 10


class SumbtModel:
    def __init__(self, folder: Path, threads: int | None = None) -> None:
        self._options = options = read_options(folder)
        self._device = choose_device("cuda" if on_gpu() else "cpu")
        self._tokenizer = read_tokenizer(str(folder), trained=True)
        self._network = Network(options, folder)
        load_weights(self._network, folder, threads)
        self._network.to(self._device).eval()
        encoder = value_encoder(options)
        read_description(folder, encoder)
        self._probe = encoder.encode([label_text(NONE)])
        # Not kept in the store, which never sees these texts unless it lists them.
        self._remembered = {
            slot: self._tensor(encoder.encode(list(map(label_text, labels))))
            for slot, labels in options.labels.items()
        }

    @torch.inference_mode()
    def step(self, turns: Sequence[Turn]) -> list[Beliefs]:
        runs = groupby(turns, lambda turn: turn.ontology)
        return [beliefs for _, run in runs for beliefs in self._step_alike(list(run))]

    def _step_alike(self, turns: Sequence[Turn]) -> Iterator[Beliefs]:
        """The turns share one ontology."""
        ontology = turns[0].ontology
        slots = [slot for slot in ontology.slots.values() if self._network.knows(slot.id)]
        if not slots:
            yield from (Beliefs({}, {}, memory=turn.context.memory) for turn in turns)
            return
        self._check_encoder(turns[0])
        encodings = [self._tokenizer.encode(turn.system, turn.user) for turn in turns]
        recalled = [[recall(turn.context, s.id, self._network.memory_size) for s in slots] for turn in turns]
        reading = self._network(
            list(map(as_tokens, encodings)),
            [1] * len(turns),
            [slot.id for slot in slots],
            self._tensor(ontology.vectors(list(map(slot_text, slots)))),
            self._tensor(np.array([[item.hidden for item in row] for row in recalled], np.float32)),
        )
        for n, turn in enumerate(turns):
            options, memory = {}, dict(turn.context.memory)
            for k, slot in enumerate(slots):
                ranked = self._ranked(turn, slot, reading.outputs[k][n : n + 1])
                hidden = reading.memory[n, k].tolist()
                options[slot.id], memory[slot.id] = update(turn, slot, ranked, recalled[n][k], hidden)
            attends = turn.attend and not self._options.classifies
            attention = _attention(encodings[n], slots, reading.attention[n]) if attends else Attention()
            yield Beliefs(options, dict.fromkeys(ontology.domains, 0), memory=memory, attention=attention)

    def _ranked(self, turn: Turn, slot: Slot, output: Tensor) -> list[tuple[Label, float]]:
        """Equation 6. On unit vectors, FAISS's inner product ranks as either distance does."""
        labels = list(self._options.labels.get(slot.id, ()))
        vectors = self._remembered.get(slot.id, output[:0])
        if not self._options.classifies:
            nearest = turn.ontology.values(slot.id).nearest(normalize(output)[0].cpu().numpy(), _NEAREST)
            standing = standing_labels(slot)
            texts = [*map(label_text, standing), *(form.text for form in nearest)]
            labels += [*standing, *((form.value,) for form in nearest)]
            vectors = torch.cat([vectors, self._tensor(turn.ontology.vectors(texts))])
        chances, best = self._network.logits(output, vectors)[0].softmax(0).topk(min(_NEAREST, len(labels)))
        # A remembered label that has since been listed is there twice.
        pooled: defaultdict[Label, float] = defaultdict(float)
        for n, p in zip(best.tolist(), chances.tolist(), strict=True):
            pooled[labels[n]] += p
        return sorted(pooled.items(), key=lambda item: -item[1])

    def _check_encoder(self, turn: Turn) -> None:
        found = turn.ontology.vectors([label_text(NONE)])
        if found.shape != self._probe.shape or not np.allclose(found, self._probe, atol=5e-3):
            raise ModelError(
                "The model was trained with another encoder than the store's. Open the store with "
                "`encoder=tracker.encoder_of(FOLDER)`."
            )

    def _tensor(self, array: np.ndarray) -> Tensor:
        return torch.from_numpy(array).to(self._device)


def _attention(encoding: Encoding, slots: Sequence[Slot], weights: Tensor) -> Attention:
    """A word has the sum of its pieces' weights. What the words lack of 1 is on [CLS] and [SEP]."""
    pieces: dict[tuple[int, int], list[int]] = {}
    for position, (side, word) in enumerate(zip(encoding.sequence_ids, encoding.word_ids, strict=True)):
        if side is not None and word is not None:
            pieces.setdefault((side, word), []).append(position)
    offsets, rows = encoding.offsets, weights.tolist()
    return Attention(
        tuple(Span(side, offsets[at[0]][0], offsets[at[-1]][1]) for (side, _), at in pieces.items()),
        {
            slot.id: tuple(sum(row[position] for position in at) for at in pieces.values())
            for slot, row in zip(slots, rows, strict=True)
        },
    )
