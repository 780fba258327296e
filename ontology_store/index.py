"""FAISS indexes, and the folder that caches them. The database is the truth; any file here may be lost."""

import hashlib
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from functools import cached_property
from pathlib import Path
from threading import Lock
from typing import Any

import numpy as np

from ontology_store.encoder import Encoder
from ontology_store.files.disk import replace_file
from ontology_store.lookup import Vectors

Source = Callable[[], Iterable[tuple[Sequence[int], Vectors]]]
"""Gives an index's ids and their vectors, some at a time."""

_SUFFIX = ".faiss"
_CHECKSUM_BYTES = 32
# After waiting this many seconds for another process's build, build in memory.
_PATIENCE = 120


def _faiss() -> Any:
    # Late, because it takes a quarter of a second, and on macOS cannot share a process with torch.
    import faiss

    return faiss


@contextmanager
def _one_thread() -> Iterator[None]:
    """One query gains nothing from more, and idle OpenMP threads spin on the cores that the network needs."""
    faiss = _faiss()
    usual = faiss.omp_get_max_threads()
    faiss.omp_set_num_threads(1)
    try:
        yield
    finally:
        faiss.omp_set_num_threads(usual)


class Index:
    """Exact inner-product search, loaded or built at the first search and never changed afterwards."""

    def __init__(
        self, folder: Path | None, name: str, version: str, encoder: Encoder, source: Source
    ) -> None:
        # Hashed, because two names may differ only in ways that a file system ignores.
        self.file = folder and folder / (hashlib.sha256(name.encode()).hexdigest()[:20] + _SUFFIX)
        self._version = version
        self._encoder = encoder
        self._source = source
        self._lock = Lock()
        self._index: Any = None

    def search(self, vector: Vectors, limit: int) -> list[int]:
        """The ids of the nearest vectors, best first. Fewer than `limit` means that these are all."""
        with self._lock:
            if self._index is None:
                self._index = self._read() or self._build_once()
        count = min(limit, self._index.ntotal)
        if count <= 0:
            return []
        with _one_thread():
            _, ids = self._index.search(np.ascontiguousarray(vector, np.float32)[None], count)
        return [found for found in ids[0].tolist() if found >= 0]

    def rebuild(self) -> None:
        self._build_once(reuse=False)

    def _build_once(self, reuse: bool = True) -> Any:
        """One process builds; the others wait, then read its file. An unwritable folder only costs time."""
        from filelock import FileLock

        index = None
        if self.file is not None:
            with suppress(OSError):
                self.file.parent.mkdir(exist_ok=True)
                with FileLock(self.file.with_suffix(".lock"), timeout=_PATIENCE):
                    index = self._read() if reuse else None
                    if index is None:
                        index = self._build()
                        data = _faiss().serialize_index(index).data
                        replace_file(self.file, data, self._checksum(data))
        return index or self._build()

    def _build(self) -> Any:
        faiss = _faiss()
        index = faiss.IndexIDMap(faiss.IndexFlatIP(self._encoder.dimension))
        for ids, vectors in self._source():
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
        return _faiss().deserialize_index(np.frombuffer(data, np.uint8))

    def _checksum(self, data: memoryview) -> bytes:
        digest = hashlib.sha256(self._stamp)
        digest.update(data)
        return digest.digest()

    @cached_property
    def _stamp(self) -> bytes:
        return f"{self._encoder.fingerprint}\n{self._version}\n".encode()


def remove_other_files(folder: Path, indexes: Iterable[Index]) -> None:
    """Delete the indexes of lists and domains that are gone, and what a killed build left half written."""
    kept = {index.file for index in indexes}
    for file in (*folder.glob(f"*{_SUFFIX}"), *folder.glob(f".*{_SUFFIX}.*.tmp")):
        if file not in kept:
            with suppress(OSError):
                file.unlink()
