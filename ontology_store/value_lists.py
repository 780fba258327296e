"""A slot's stored values: in memory while they are few, and in mapped files when they are many."""

import os
from collections.abc import Collection, Iterable, Mapping, Sequence
from pathlib import Path
from threading import Lock

from ontology_store.catalogue.layers import Layers, nearest_values
from ontology_store.catalogue.shelf import Shelf
from ontology_store.index import Index, file_in
from ontology_store.lookup import Form, Vectors
from ontology_store.memory import KeyDirectory, MemoryValues
from ontology_store.schema import Value
from ontology_store.sql.database import Database
from ontology_store.sql.engine import Location
from ontology_store.sql.lists import FormRow, StoredList, as_values, read_keys
from ontology_store.vectors import VectorStore

LONGEST_IN_MEMORY = 2000


def is_long(stored: StoredList) -> bool:
    return stored.size > LONGEST_IN_MEMORY


def _index_folder(location: Location) -> Path | None:
    """Beside a file. For a server, in the user's cache, which each machine fills for itself."""
    if location.server is None:
        return location.file and location.file.with_name(f"{location.file.name}.index")
    cache = os.environ.get("DST_CACHE") or os.path.expanduser("~/.cache/dst")  # noqa: PTH111  (never raises)
    return file_in(Path(cache), location.server.render_as_string(hide_password=True))


class ListSource:
    """What the lists of all of a store's revisions are loaded from, and share."""

    def __init__(self, database: Database, vectors: VectorStore) -> None:
        self.database = database
        self.vectors = vectors
        self.folder = _index_folder(database.location)
        self._shelves: dict[str, Shelf] = {}
        self._directory = KeyDirectory()
        self._in_directory: dict[str, str] = {}
        self._filing = Lock()

    def open(self, stored: StoredList) -> "ShortList | LongList":
        return LongList(stored, self) if is_long(stored) else ShortList(stored, self)

    def shelf(self, slot: str) -> Shelf:
        if slot not in self._shelves:
            self._shelves.setdefault(slot, Shelf(slot, self.database, self.vectors, self.folder))
        return self._shelves[slot]

    def directory(self, lists: Iterable[StoredList]) -> KeyDirectory:
        """One that has the keys of these short lists. Only those that it has not seen are read."""
        with self._filing:
            if new := [stored for stored in lists if self._in_directory.get(stored.slot) != stored.token]:
                with self.database.read() as connection:
                    self._directory.add(read_keys(connection, new))
                self._in_directory.update((stored.slot, stored.token) for stored in new)
        return self._directory


class ShortList(MemoryValues):
    def __init__(self, stored: StoredList, source: ListSource) -> None:
        with source.database.read() as connection:
            rows = list(stored.all_rows(connection))
        vectors = source.vectors
        super().__init__(as_values(rows).values(), vectors.get)
        self._rows = {row.serial: row for row in rows}
        self.index = Index(
            source.folder,
            f"values {stored.slot}",
            stored.token,
            vectors.encoder,
            lambda: ([row.serial for row in rows], vectors.get([row.text for row in rows])),
        )

    def nearest(self, vector: Vectors, limit: int) -> Sequence[Form]:
        def search(count: int) -> list[tuple[float, FormRow]]:
            return [(score, self._rows[serial]) for score, serial in self.index.search(vector, count)]

        return [row.form for _, row in nearest_values(search, limit)] if self._rows else []


class LongList:
    """Its files are mapped at the first search."""

    def __init__(self, stored: StoredList, source: ListSource) -> None:
        self._stored = stored
        self._source = source
        self._opened: Layers | None = None

    def __len__(self) -> int:
        return self._stored.size

    @property
    def encoded(self) -> "LongList":
        return self

    def head(self, limit: int) -> Sequence[Value]:
        if self._opened is not None:
            # SQL would walk past every value that was ever removed, in the turn after each edit.
            return self._opened.head(limit)
        with self._source.database.read() as connection:
            return list(as_values(self._stored.first_rows(connection, limit)).values())

    def by_key(self, keys: Collection[str]) -> Mapping[str, Sequence[Form]]:
        return self._layers().by_key(keys)

    def near_spelling(self, keys: Sequence[str]) -> Mapping[str, tuple[Form, float]]:
        return self._layers().near_spelling(keys)

    def nearest(self, vector: Vectors, limit: int) -> Sequence[Form]:
        return self._layers().nearest(vector, limit)

    def _layers(self) -> Layers:
        # Not a `cached_property`, whose lock in Python 3.11 would hold up every list while one is built.
        if self._opened is None:
            self._opened = self._source.shelf(self._stored.slot).open(self._stored)
        return self._opened
