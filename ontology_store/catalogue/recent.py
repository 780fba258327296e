"""The forms that a list has gained since its segment was written, searched exactly and in memory."""

from collections.abc import Iterator, Sequence
from threading import Lock

import numpy as np

from ontology_store.catalogue.slips import shortenings, similarity
from ontology_store.index import load_faiss, search_one
from ontology_store.lookup import Vectors
from ontology_store.sql.lists import FormRow
from ontology_store.vectors import VectorStore


class Recent:
    """It only grows, and serves every version of the list: each knows which of these rows are its own."""

    def __init__(self, vectors: VectorStore) -> None:
        faiss = load_faiss()
        self._vectors = vectors
        self._rows: dict[int, FormRow] = {}
        self._filed: dict[str, list[FormRow]] = {}
        # Half precision loses nothing, as that is how vectors are stored.
        recipe = "IDMap,SQfp16"
        self._index = faiss.index_factory(vectors.encoder.dimension, recipe, faiss.METRIC_INNER_PRODUCT)
        # FAISS crashes if it is searched while it grows.
        self._lock = Lock()

    def add(self, rows: Sequence[FormRow]) -> None:
        """For one thread at a time. Others may search meanwhile."""
        if not (new := [row for row in rows if row.serial not in self._rows]):
            return
        vectors = self._vectors.fetch([row.text for row in new])
        for row in new:
            self._rows[row.serial] = row
            for text in shortenings(row.loose_key):
                self._filed.setdefault(text, []).append(row)
        with self._lock:
            self._index.add_with_ids(vectors, np.array([row.serial for row in new], np.int64))

    def __getitem__(self, serial: int) -> FormRow:
        return self._rows[serial]

    def with_keys(self, keys: Sequence[str]) -> list[FormRow]:
        filed = self._filed
        return [row for key in keys if key in filed for row in filed[key] if row.loose_key == key]

    def spelt_like(self, probes: Sequence[tuple[str, str]]) -> Iterator[tuple[str, FormRow]]:
        filed = self._filed
        found = ((key, row) for key, text in probes if text in filed for row in filed[text])
        return ((key, row) for key, row in found if similarity(key, row.loose_key))

    def nearest(self, vector: Vectors, count: int) -> list[tuple[float, FormRow]]:
        with self._lock:
            found = search_one(self._index, vector, count)
        return [(score, self._rows[serial]) for score, serial in found]
