"""Likeness of words out of context, from BERT_sv's frozen word embeddings."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import accumulate, chain
from math import gcd

import numpy as np

from ontology_store.encoder import Encoder
from ontology_store.lookup import Vectors
from ontology_store.text import content_words

Pieces = tuple[int, ...]

# Special tokens and single characters come first in the vocabulary.
_FIRST_WORD = 1996
_SHORTEST_ENDING = len("##ings")
_BLOCK = 8
_LAYOUTS_KEPT = 64


@dataclass(frozen=True, slots=True)
class _Groups:
    vectors: Vectors
    places: np.ndarray
    starts: np.ndarray

    def likeness(self, tokens: Vectors) -> Vectors:
        cosines = _in_blocks(self.vectors, tokens)
        best: Vectors = np.maximum.reduceat(cosines[self.places], self.starts)
        return best


def _in_blocks(vectors: Vectors, others: Vectors) -> Vectors:
    """`vectors @ others.T`. As one product it would wake BLAS threads, to spin on the network's cores."""
    blocks = vectors.reshape(-1, gcd(len(vectors), _BLOCK), vectors.shape[1])
    product: Vectors = blocks @ np.ascontiguousarray(others.T)
    return product.reshape(len(vectors), -1)


class Lexicon:
    def __init__(self, encoder: Encoder) -> None:
        self.tokenizer = encoder.tokenizer
        self._embeddings = encoder.word_embeddings
        self._centre = self._embeddings[_FIRST_WORD:].mean(axis=0)
        self.pieces = lru_cache(maxsize=1 << 16)(self.pieces_once)
        self._laid_out = lru_cache(maxsize=_LAYOUTS_KEPT)(self._lay_out)

    def unit(self, ids: Sequence[int] | np.ndarray) -> Vectors:
        centred = self._embeddings[np.asarray(ids, np.int64)] - self._centre
        unit: Vectors = centred / np.sqrt(np.einsum("ij,ij->i", centred, centred))[:, None]
        return unit

    def likeness(self, tokens: Vectors, groups: Sequence[Pieces]) -> Vectors:
        """For each group of pieces and each token, the cosine to the group's most similar piece."""
        return self._laid_out(tuple(groups)).likeness(tokens)

    def likeness_once(self, tokens: Vectors, groups: Sequence[Pieces]) -> Vectors:
        """`likeness` for groups that come from a turn, and will not come again."""
        return self._lay_out(groups).likeness(tokens)

    def _lay_out(self, groups: Sequence[Pieces]) -> _Groups:
        # Row 0 is all zeros, and stands for an empty group.
        rows: dict[int, int] = {}
        places = [[rows.setdefault(piece, len(rows) + 1) for piece in group] or [0] for group in groups]
        vectors = np.zeros((-(-(len(rows) + 1) // _BLOCK) * _BLOCK, len(self._centre)), np.float32)
        vectors[1 : len(rows) + 1] = self.unit(list(rows))
        starts = np.array([0, *accumulate(map(len, places[:-1]))])
        return _Groups(vectors, np.array(list(chain.from_iterable(places))), starts)

    def pieces_of_all(self, texts: Iterable[str]) -> Pieces:
        return tuple({piece for text in texts for piece in self.pieces(text)})

    def pieces_once(self, text: str) -> Pieces:
        """`pieces` without its cache, which is no place for a whole message."""
        encoding = self.tokenizer.encode(" ".join(content_words(text)), add_special_tokens=False)
        # With short endings kept, any two plurals would look alike.
        return tuple(
            number
            for number, piece in zip(encoding.ids, encoding.tokens, strict=True)
            if not piece.startswith("##") or len(piece) >= _SHORTEST_ENDING
        )
