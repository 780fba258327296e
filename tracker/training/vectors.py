"""BERT_sv's vectors for an ontology in memory, each encoded once."""

from collections.abc import Sequence

import numpy as np

from ontology_store.encoder import Encoder
from ontology_store.lookup import Vectors


class VectorCache:
    def __init__(self, encoder: Encoder) -> None:
        self._encoder = encoder
        self._known: dict[str, Vectors] = {}

    def __call__(self, texts: Sequence[str]) -> Vectors:
        if new := list(dict.fromkeys(text for text in texts if text not in self._known)):
            self._known.update(zip(new, self._encoder.encode(new), strict=True))
        return np.array([self._known[text] for text in texts], np.float32).reshape(
            -1, self._encoder.dimension
        )
