"""Which words each slot takes for its own, for people to look at."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from ontology_store.runtime import Array
from tracker.models.base import Attention, Beliefs
from tracker.models.hybrid.features import Row
from tracker.models.hybrid.scene import Inputs


def with_attention(
    found: Sequence[Beliefs], rows: Sequence[Sequence[Row]], known: Inputs
) -> Iterator[Beliefs]:
    first = 0
    for beliefs, turn in zip(found, rows, strict=True):
        if turn and turn[0].scene.turn.attend:
            # The reader's second round of claims is the one that the tagger and the scorer use.
            claims = np.exp(known["claims"][first : first + len(turn), :, 1])
            beliefs = replace(beliefs, attention=_by_word(turn, claims))
        first += len(turn)
        yield beliefs


def _by_word(rows: Sequence[Row], claims: Array) -> Attention:
    tokens = rows[0].scene.tokens
    words: list[list[int]] = []
    for piece, (_, end) in enumerate(tokens.offsets):
        if tokens.continues[piece]:
            words[-1].append(piece)
        elif end:  # [CLS] and [SEP] cover no text.
            words.append([piece])
    weights = np.reshape([claims[:, word].mean(axis=1) for word in words], (len(words), len(rows)))
    return Attention(
        tuple(tokens.span(word[0], word[-1]) for word in words),
        {row.slot.id: tuple(column) for row, column in zip(rows, weights.T.tolist(), strict=True)},
    )
