"""The FAISS index of a long list.

Codes of 64 bytes a vector are scanned for candidates, which mapped 8-bit vectors then put in order.
"""

from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager, nullcontext
from math import ceil
from pathlib import Path
from random import Random
from threading import Lock
from typing import Any

from ontology_store.changes import Progress
from ontology_store.device import on_gpu
from ontology_store.errors import ModelError
from ontology_store.index import load_faiss, search_one
from ontology_store.lookup import Vectors

Fetch = Callable[[Sequence[int]], Vectors]

# A phrase is far from every listed name, so its nearest ones are spread over many clusters. A list is
# therefore scanned whole up to this many forms, and beyond that in its nearest clusters, at least this share.
SCANNED = 300_000
_LEAST_SHARE = 0.4
_CANDIDATES_A_RESULT = 16

_FORMS_A_CLUSTER = 256
_SAMPLES_A_CLUSTER = 32
_FEWEST_SAMPLES = 10_000
_ROUNDS = 6
_DIMENSIONS_A_CODE = 3
_ADDED_AT_ONCE = 20_000
_MOST_ON_GPU = 2048


def write_index(file: Path, count: int, fetch: Fetch, progress: Progress) -> None:
    """`fetch` gives the vectors of any ids below `count`."""
    progress("Indexing values", 0, count)
    index = _trained(count, fetch)
    for start in range(0, count, _ADDED_AT_ONCE):
        index.add(fetch(range(count)[start : start + _ADDED_AT_ONCE]))
        progress("Indexing values", index.ntotal, count)
    with file.open("wb") as stream:
        # Through Python, so that a full disk is an OSError.
        load_faiss().write_index(index, load_faiss().PyCallbackIOWriter(stream.write))


def _trained(count: int, fetch: Fetch) -> Any:
    faiss = load_faiss()
    clusters = 1 if count <= SCANNED else count // _FORMS_A_CLUSTER
    samples = min(count, max(_FEWEST_SAMPLES, clusters * _SAMPLES_A_CLUSTER))
    vectors = fetch(Random(0).sample(range(count), samples))
    dimension = vectors.shape[1]
    recipe = f"IVF{clusters},PQ{dimension // _DIMENSIONS_A_CODE}x4fs,Refine(SQ8)"
    index = faiss.index_factory(dimension, recipe, faiss.METRIC_INNER_PRODUCT)
    clustering = faiss.extract_index_ivf(index).cp
    clustering.niter, clustering.min_points_per_centroid = _ROUNDS, 1
    index.train(vectors)
    return index


class CompressedIndex:
    def __init__(self, file: Path) -> None:
        faiss = load_faiss()
        index = faiss.read_index(str(file), faiss.IO_FLAG_MMAP_IFC)
        index.k_factor = _CANDIDATES_A_RESULT
        clusters = faiss.extract_index_ivf(index)
        clusters.nprobe = ceil(clusters.nlist * min(1, max(_LEAST_SHARE, SCANNED / index.ntotal)))
        is_copied = on_gpu() and hasattr(faiss, "StandardGpuResources")
        self._index = _copied_to_gpu(index.refine_index) if is_copied else index
        self._most = _MOST_ON_GPU if is_copied else index.ntotal
        # On a GPU, not even searches may run together.
        self._turn: AbstractContextManager[object] = Lock() if is_copied else nullcontext()

    def search(self, vector: Vectors, count: int) -> list[tuple[float, int]]:
        with self._turn:
            return search_one(self._index, vector, min(count, self._most))


def _copied_to_gpu(vectors: Any) -> Any:
    """A GPU has no use for the codes: it compares a query with every vector."""
    faiss = load_faiss()
    if not faiss.get_num_gpus():
        raise ModelError("faiss-gpu finds no GPU. Check the driver with nvidia-smi, or use --device cpu.")
    config = faiss.GpuIndexFlatConfig()
    config.useFloat16 = True
    index = faiss.GpuIndexFlatIP(faiss.StandardGpuResources(), vectors.d, config)
    for start in range(0, vectors.ntotal, _ADDED_AT_ONCE):
        index.add(vectors.reconstruct_n(start, min(_ADDED_AT_ONCE, vectors.ntotal - start)))
    return index
