"""BERT_sv's vectors: from memory, then from SQL, then from the encoder."""

import hashlib
from collections import OrderedDict
from collections.abc import Collection, Iterable, Sequence
from threading import Lock

import numpy as np
from sqlalchemy import Connection, select

from ontology_store.changes import Part, Progress
from ontology_store.encoder import Encoder
from ontology_store.lookup import Vectors
from ontology_store.schema import Slot, Value
from ontology_store.sql.database import Database
from ontology_store.sql.published import batches
from ontology_store.sql.publishing import execute_many
from ontology_store.sql.tables import vectors as table
from ontology_store.text import content_words, spoken_name

# About 30 MB.
MAX_CACHED = 20_000

_HALF = np.dtype("<f2")
# About a second's work, which is what an interrupted import loses.
_ENCODED_AT_ONCE = 1024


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
        with self._database.read() as connection:
            stored = self._stored(connection, texts)
        vectors = np.empty((len(texts), self.encoder.dimension), np.float32)
        for row, text in enumerate(texts):
            if text in stored:
                vectors[row] = np.frombuffer(stored[text], _HALF)
        if missing := [row for row, text in enumerate(texts) if text not in stored]:
            vectors[missing] = self.encoder.encode([texts[row] for row in missing])
        return vectors

    def store(self, texts: Iterable[str], progress: Progress) -> int:
        """Encode those that SQL lacks, and say how many. The write lock is held only to insert a batch."""
        missing = []
        for batch in batches(dict.fromkeys(texts)):
            with self._database.read() as connection:
                stored = self._stored(connection, batch)
            missing += [text for text in batch if text not in stored]
        done = 0
        for batch in batches(missing, _ENCODED_AT_ONCE):
            progress("Encoding", done, len(missing))
            self._insert(batch, self.encoder.encode(batch))
            done += len(batch)
            progress("Encoding", done, len(missing))
        return done

    def _insert(self, texts: Sequence[str], vectors: Vectors) -> None:
        encoder = self.encoder.fingerprint
        with self._database.write() as connection:
            # Another process may have stored some since, and a damaged row is replaced.
            for batch in batches(map(_hash, texts)):
                connection.execute(
                    table.delete().where(table.c.encoder == encoder, table.c.text_hash.in_(batch))
                )
            records = (
                {"encoder": encoder, "text_hash": _hash(text), "vector": vector.tobytes()}
                for text, vector in zip(texts, vectors.astype(_HALF), strict=True)
            )
            execute_many(connection, table.insert(), records)

    def _stored(self, connection: Connection, texts: Collection[str]) -> dict[str, bytes]:
        by_hash = {_hash(text): text for text in texts}
        size = self.encoder.dimension * _HALF.itemsize
        query = select(table.c.text_hash, table.c.vector).where(table.c.encoder == self.encoder.fingerprint)
        return {
            by_hash[text_hash]: vector
            for batch in batches(by_hash)
            for text_hash, vector in connection.execute(query.where(table.c.text_hash.in_(batch)))
            if len(vector) == size
        }
