"""Two structures that are used straight from a mapped file: a hash table, and a column of texts."""

from collections.abc import Collection, Iterable, Sequence
from pathlib import Path
from typing import Any
from zlib import crc32

import numpy as np
from numpy.typing import NDArray

_HASH_BITS = 32
_ROW_MASK = (1 << _HASH_BITS) - 1


def _save(stem: Path, items: NDArray[Any], starts: NDArray[Any]) -> None:
    np.save(stem.with_suffix(".npy"), items)
    np.save(stem.with_suffix(".starts.npy"), starts)


def _mapped(stem: Path) -> list[NDArray[Any]]:
    # As plain arrays, since indexing a `memmap` is several times slower.
    return [np.asarray(np.load(stem.with_suffix(end), mmap_mode="r")) for end in (".npy", ".starts.npy")]


def _hashes(texts: Iterable[str]) -> NDArray[np.uint64]:
    return np.array([crc32(text.encode("utf-8", "replace")) for text in texts], np.uint64)


class HashTable:
    """From texts to row numbers. Only hashes are kept, so now and then a row is not one that was meant."""

    def __init__(self, stem: Path) -> None:
        self._entries, self._starts = _mapped(stem)
        self._shift = _HASH_BITS + 1 - (len(self._starts) - 1).bit_length()

    @staticmethod
    def entries(first_row: int, texts: Sequence[Collection[str]]) -> NDArray[np.uint64]:
        """What `write` takes, for a run of rows that each have some texts."""
        rows = np.arange(first_row, first_row + len(texts), dtype=np.uint64).repeat(list(map(len, texts)))
        return _hashes(text for group in texts for text in group) << np.uint64(_HASH_BITS) | rows

    @staticmethod
    def write(stem: Path, runs: Sequence[NDArray[np.uint64]]) -> None:
        entries = np.concatenate(runs)
        entries.sort()
        # A few entries a bucket, so that a lookup touches two cache lines where bisecting would touch twenty.
        bits = max(1, len(entries).bit_length() - 2)
        starts = entries.searchsorted(np.arange(1 << bits, dtype=np.uint64) << 2 * _HASH_BITS - bits)
        _save(stem, entries, np.append(starts, len(entries)).astype(np.uint32))

    def find(self, texts: Iterable[str]) -> Iterable[tuple[int, int]]:
        """Pairs of a text's place among those given, and a row under it."""
        hashes = _hashes(texts)
        buckets = (hashes >> self._shift).astype(np.intp)
        stops = self._starts[buckets + 1].astype(np.intp)
        counts = stops - self._starts[buckets]
        asked = np.arange(len(hashes)).repeat(counts)
        entries = self._entries[np.arange(len(asked)) + (stops - counts.cumsum())[asked]]
        same = entries >> _HASH_BITS == hashes[asked]
        return zip(asked[same].tolist(), (entries[same] & _ROW_MASK).tolist(), strict=True)


class Texts:
    def __init__(self, stem: Path) -> None:
        self._bytes, self._starts = (array.data for array in _mapped(stem))

    @staticmethod
    def run(texts: Iterable[str]) -> bytes:
        """What `write` takes, for a run of rows. No text may hold a line break."""
        return "".join(f"{text}\n" for text in texts).encode()

    @staticmethod
    def write(stem: Path, runs: Sequence[bytes]) -> None:
        lines = np.frombuffer(b"".join(runs), np.uint8)
        ends = np.flatnonzero(lines == ord("\n"))
        _save(stem, lines[lines != ord("\n")], np.append(0, ends - np.arange(len(ends))))

    def __len__(self) -> int:
        return len(self._starts) - 1

    def __getitem__(self, row: int) -> str:
        return str(self._bytes[self._starts[row] : self._starts[row + 1]], "utf-8")
