"""A slot's stored values: in memory while they are few, and queried in SQL when they are many."""

from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from pathlib import Path

from ontology_store.index import Index
from ontology_store.lookup import Form, Vectors
from ontology_store.memory import MemoryValues, closest_spellings, first_of_each_value
from ontology_store.names import CONTROL
from ontology_store.schema import Value
from ontology_store.sql.database import Database
from ontology_store.sql.published import FormRow, StoredList, as_values, read_forms
from ontology_store.vectors import VectorStore

LONGEST_IN_MEMORY = 2000

_VALUES_A_PAGE = 5000
# Enough for most searches to be answered at once, though a value's synonyms crowd together.
_FORMS_A_VALUE = 4


def _nearest(
    index: Index, forms_of: Callable[[Sequence[int]], Sequence[Form]], vector: Vectors, limit: int
) -> Sequence[Form]:
    count = limit * _FORMS_A_VALUE
    while True:
        ids = index.search(vector, count)
        found = first_of_each_value(forms_of(ids), limit)
        if len(found) >= limit or len(ids) < count:
            return found
        count *= _FORMS_A_VALUE


class ShortList(MemoryValues):
    def __init__(
        self, stored: StoredList, database: Database, vectors: VectorStore, folder: Path | None
    ) -> None:
        with database.read() as connection:
            rows = stored.rows(connection)
        super().__init__(as_values(rows).values(), vectors.get)
        self._by_serial = forms = {row.serial: row.form for row in rows}
        self.index = Index(
            folder,
            f"values {stored.slot}",
            stored.token,
            vectors.encoder,
            lambda: [(list(forms), vectors.get([form.text for form in forms.values()]))],
        )

    def nearest(self, vector: Vectors, limit: int) -> Sequence[Form]:
        if not self._by_serial:
            return []
        return _nearest(self.index, lambda ids: [self._by_serial[serial] for serial in ids], vector, limit)


def _pages(stored: StoredList, database: Database) -> Iterator[Sequence[FormRow]]:
    """The whole list in order, without holding it in memory or holding a connection."""
    with database.read() as connection:
        stop = stored.next_position(connection)
    for start in range(0, stop, _VALUES_A_PAGE):
        with database.read() as connection:
            rows = stored.rows_between(connection, start, start + _VALUES_A_PAGE)
        yield rows


class LongList:
    def __init__(
        self, stored: StoredList, database: Database, vectors: VectorStore, folder: Path | None
    ) -> None:
        self._stored = stored
        self._database = database
        self.index = Index(
            folder,
            f"values {stored.slot}",
            stored.token,
            vectors.encoder,
            lambda: (
                ([row.serial for row in rows], vectors.fetch([row.text for row in rows]))
                for rows in _pages(stored, database)
            ),
        )

    def __len__(self) -> int:
        return self._stored.size

    def head(self, limit: int) -> Sequence[Value]:
        with self._database.read() as connection:
            return list(as_values(self._stored.first_rows(connection, limit)).values())

    def by_key(self, keys: Collection[str]) -> Mapping[str, Sequence[Form]]:
        found: dict[str, list[Form]] = {}
        # No stored key has a control character, and a database driver may refuse one.
        wanted = {key for key in keys if not CONTROL.search(key)}
        with self._database.read() as connection:
            for row in self._stored.rows_with(connection, "loose_key", wanted):
                found.setdefault(row.loose_key, []).append(row.form)
        return found

    def near_spelling(self, keys: Sequence[str]) -> Mapping[str, tuple[Form, float]]:
        found: dict[str, tuple[Form, float]] = {}
        for rows in _pages(self._stored, self._database) if keys else ():
            known: dict[str, FormRow] = {}
            for row in rows:
                known.setdefault(row.loose_key, row)
            for key, (near, similarity) in closest_spellings(keys, list(known)).items():
                if key not in found or similarity > found[key][1]:
                    found[key] = (known[near].form, similarity)
        return found

    def nearest(self, vector: Vectors, limit: int) -> Sequence[Form]:
        return _nearest(self.index, self._forms_of, vector, limit)

    def _forms_of(self, serials: Sequence[int]) -> Sequence[Form]:
        with self._database.read() as connection:
            return read_forms(connection, serials)
