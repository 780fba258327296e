"""Exact FAISS indexes, and the folder of all indexes. The database is the truth; any file may be lost."""

import hashlib
import shutil
from collections.abc import Callable, Collection, Sequence
from contextlib import suppress
from functools import cached_property
from pathlib import Path
from threading import Lock
from typing import Any

import numpy as np

from ontology_store.encoder import Encoder
from ontology_store.files.disk import replace_file
from ontology_store.lookup import Vectors

Source = Callable[[], tuple[Sequence[int], Vectors]]
"""Gives an index's ids and their vectors."""

SHELF = ".long"

_SUFFIX = ".faiss"
_CHECKSUM_BYTES = 32
# After waiting this many seconds for another process's build, build in memory.
_PATIENCE = 120


def load_faiss() -> Any:
    # Late, because it takes a quarter of a second, and on macOS cannot share a process with torch.
    import faiss

    return faiss


def search_one(index: Any, vector: Vectors, limit: int) -> list[tuple[float, int]]:
    """The scores and ids of the nearest vectors, best first. Fewer than `limit` means that these are all."""
    count = min(limit, index.ntotal)
    if count <= 0:
        return []
    faiss = load_faiss()
    usual = faiss.omp_get_max_threads()
    # One query gains nothing from more, and idle OpenMP threads spin on the cores that the network needs.
    faiss.omp_set_num_threads(1)
    try:
        scores, ids = index.search(np.ascontiguousarray(vector, np.float32)[None], count)
    finally:
        faiss.omp_set_num_threads(usual)
    return [found for found in zip(scores[0].tolist(), ids[0].tolist(), strict=True) if found[1] >= 0]


def file_in(folder: Path, name: str, suffix: str = "") -> Path:
    # Hashed, because two names may differ only in ways that a file system ignores.
    return folder / (hashlib.sha256(name.encode()).hexdigest()[:20] + suffix)


class Index:
    """Exact inner-product search, loaded or built at the first search and never changed afterwards."""

    def __init__(
        self, folder: Path | None, name: str, version: str, encoder: Encoder, source: Source
    ) -> None:
        self.file = folder and file_in(folder, name, _SUFFIX)
        self._version = version
        self._encoder = encoder
        self._source = source
        self._lock = Lock()
        self._index: Any = None

    def search(self, vector: Vectors, limit: int) -> list[tuple[float, int]]:
        with self._lock:
            if self._index is None:
                self._index = self._read() or self._build_once()
        return search_one(self._index, vector, limit)

    def rebuild(self) -> None:
        self._build_once(reuse=False)

    def _build_once(self, reuse: bool = True) -> Any:
        """One process builds; the others wait, then read its file. An unwritable folder only costs time."""
        from filelock import FileLock

        index = None
        if self.file is not None:
            with suppress(OSError):
                self.file.parent.mkdir(parents=True, exist_ok=True)
                with FileLock(self.file.with_suffix(".lock"), timeout=_PATIENCE):
                    index = self._read() if reuse else None
                    if index is None:
                        index = self._build()
                        data = load_faiss().serialize_index(index).data
                        replace_file(self.file, data, self._checksum(data))
        return index or self._build()

    def _build(self) -> Any:
        faiss = load_faiss()
        index = faiss.IndexIDMap(faiss.IndexFlatIP(self._encoder.dimension))
        ids, vectors = self._source()
        index.add_with_ids(vectors, np.array(ids, np.int64))
        return index

    def _read(self) -> Any:
        """None unless the file is whole and of this version: FAISS itself loads zeroed vectors silently."""
        try:
            content = memoryview(self.file.read_bytes() if self.file else b"")
        except OSError:
            return None
        data, checksum = content[:-_CHECKSUM_BYTES], content[-_CHECKSUM_BYTES:]
        if checksum != self._checksum(data):
            return None
        return load_faiss().deserialize_index(np.frombuffer(data, np.uint8))

    def _checksum(self, data: memoryview) -> bytes:
        digest = hashlib.sha256(self._stamp)
        digest.update(data)
        return digest.digest()

    @cached_property
    def _stamp(self) -> bytes:
        return f"{self._encoder.fingerprint}\n{self._version}\n".encode()


def remove_other_files(folder: Path, kept: Collection[Path | None]) -> None:
    """Delete the indexes of lists and domains that are gone, and what a killed build left half written."""
    for file in {*folder.glob(f"*{_SUFFIX}"), *folder.glob(f".*{_SUFFIX}.*.tmp")}.difference(kept):
        with suppress(OSError):
            file.unlink()
    for shelf in set(folder.glob(f"*{SHELF}")).difference(kept):
        shutil.rmtree(shelf, ignore_errors=True)
