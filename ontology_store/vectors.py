"""BERT_sv's vectors: from memory, then from SQL, then from the encoder."""

import hashlib
from collections import OrderedDict
from collections.abc import Iterable, Sequence
from threading import Lock

import numpy as np
from sqlalchemy import bindparam, func, select

from ontology_store.changes import Progress
from ontology_store.encoder import Encoder
from ontology_store.lookup import Vectors
from ontology_store.schema import Part, Slot, Value
from ontology_store.sql.batching import batches, execute_many
from ontology_store.sql.database import Database
from ontology_store.sql.tables import vectors as table
from ontology_store.text import content_words, spoken_name

# About 30 MB.
MAX_CACHED = 20_000

_HALF = np.dtype("<f2")
# About a second's work, which is what an interrupted import loses.
_ENCODED_AT_ONCE = 1024

_THESE = table.c.encoder == bindparam("encoder"), table.c.text_hash.in_(bindparam("hashes", expanding=True))
_WHOLE = func.length(table.c.vector) == bindparam("size")
_VECTORS = select(table.c.text_hash, table.c.vector).where(*_THESE, _WHOLE)
_HASHES = select(table.c.text_hash).where(*_THESE, _WHOLE)
_DELETE = table.delete().where(*_THESE)


def texts_of(item: Part | Value) -> Sequence[str]:
    """What a tracker will ask vectors for. With these stored, it need not load the encoder."""
    if isinstance(item, Value):
        return item.forms
    if isinstance(item, Slot):
        return (item.text, spoken_name(item.name), *content_words(item.text))
    return (item.text,)


def _hash(text: str) -> bytes:
    return hashlib.blake2b(text.encode(errors="surrogatepass"), digest_size=16).digest()


class VectorStore:
    def __init__(self, database: Database, encoder: Encoder) -> None:
        self.encoder = encoder
        self._database = database
        self._cache: OrderedDict[str, Vectors] = OrderedDict()
        self._lock = Lock()

    def get(self, texts: Sequence[str]) -> Vectors:
        """For any texts. It writes nothing to SQL, where a user's words must not end up."""
        with self._lock:
            found = {text: self._cache[text] for text in texts if text in self._cache}
            for text in found:
                self._cache.move_to_end(text)
        if missing := [text for text in dict.fromkeys(texts) if text not in found]:
            # Copied, or one cached row would keep its whole batch alive.
            fresh = {text: row.copy() for text, row in zip(missing, self.fetch(missing), strict=True)}
            found |= fresh
            with self._lock:
                self._cache.update(fresh)
                while len(self._cache) > MAX_CACHED:
                    self._cache.popitem(last=False)
        return np.array([found[text] for text in texts], np.float32).reshape(-1, self.encoder.dimension)

    def fetch(self, texts: Sequence[str]) -> Vectors:
        """Like `get`, for more texts than the cache should see."""
        hashes = list(map(_hash, texts))
        stored: dict[bytes, bytes] = {}
        with self._database.read() as connection:
            for batch in batches(sorted(hashes)):
                stored.update(connection.execute(_VECTORS, self._asking(batch)).all())
        blank = bytes(self.encoder.dimension * _HALF.itemsize)
        halves = np.frombuffer(b"".join([stored.get(each, blank) for each in hashes]), _HALF)
        vectors = halves.reshape(-1, self.encoder.dimension).astype(np.float32)
        if missing := [row for row, each in enumerate(hashes) if each not in stored]:
            vectors[missing] = self.encoder.encode([texts[row] for row in missing])
        return vectors

    def store(self, texts: Iterable[str], progress: Progress) -> int:
        """Encode those that SQL lacks, and say how many. The write lock is held only to insert a batch."""
        by_hash = {_hash(text): text for text in texts}
        missing: list[str] = []
        # In the order of the table's key, so that each batch reads and writes few of its pages.
        for hashes in batches(sorted(by_hash)):
            with self._database.read() as connection:
                stored = set(connection.scalars(_HASHES, self._asking(hashes)))
            missing += [by_hash[each] for each in hashes if each not in stored]
        done = 0
        for batch in batches(missing, _ENCODED_AT_ONCE):
            progress("Encoding", done, len(missing))
            self._insert(batch, self.encoder.encode(batch))
            done += len(batch)
            progress("Encoding", done, len(missing))
        return done

    def _insert(self, texts: Sequence[str], vectors: Vectors) -> None:
        hashes = list(map(_hash, texts))
        records = [
            {"encoder": self.encoder.fingerprint, "text_hash": each, "vector": vector.tobytes()}
            for each, vector in zip(hashes, vectors.astype(_HALF), strict=True)
        ]
        with self._database.write() as connection:
            # Another process may have stored some since, and a damaged row is replaced.
            for batch in batches(hashes):
                connection.execute(_DELETE, self._asking(batch))
            execute_many(connection, table.insert(), records)

    def _asking(self, hashes: Sequence[bytes]) -> dict[str, object]:
        size = self.encoder.dimension * _HALF.itemsize
        return {"encoder": self.encoder.fingerprint, "hashes": hashes, "size": size}
