"""Likeness of words out of context, from BERT_sv's frozen word embeddings."""

from collections.abc import Iterable, Sequence
from functools import lru_cache
from itertools import accumulate

import numpy as np

from ontology_store.encoder import Encoder
from ontology_store.lookup import Vectors
from ontology_store.text import content_words

Pieces = tuple[int, ...]

# Special tokens and single characters come first in the vocabulary.
_FIRST_WORD = 1996
_SHORTEST_ENDING = len("##ings")


class Lexicon:
    def __init__(self, encoder: Encoder) -> None:
        self.tokenizer = encoder.tokenizer
        self._embeddings = encoder.word_embeddings
        self._centre = self._embeddings[_FIRST_WORD:].mean(axis=0)
        self.pieces = lru_cache(maxsize=1 << 16)(self.pieces_once)

    def unit(self, ids: Sequence[int] | np.ndarray) -> Vectors:
        centred = self._embeddings[np.asarray(ids, np.int64)] - self._centre
        unit: Vectors = centred / np.sqrt(np.einsum("ij,ij->i", centred, centred))[:, None]
        return unit

    def likeness(self, tokens: Vectors, groups: Sequence[Pieces]) -> Vectors:
        """For each group of pieces and each token, the cosine to the group's most similar piece."""
        result = np.zeros((len(groups), len(tokens)), np.float32)
        filled = [i for i, group in enumerate(groups) if group]
        if filled:
            distinct: dict[int, int] = {}
            place = [distinct.setdefault(piece, len(distinct)) for i in filled for piece in groups[i]]
            starts = list(accumulate((len(groups[i]) for i in filled[:-1]), initial=0))
            # Not `@`, which at this size wakes BLAS threads that then spin on the network's cores.
            cosines = np.vecdot(self.unit(list(distinct))[:, None], tokens)
            result[filled] = np.maximum.reduceat(cosines[place], starts)
        return result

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
