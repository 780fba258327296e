"""One version of a long list: a segment, less the rows that are gone from it, with the recent ones."""

import heapq
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import groupby, islice

from ontology_store.catalogue.recent import Recent
from ontology_store.catalogue.segment import Segment
from ontology_store.catalogue.slips import has_stray_letter, shortenings, similarity
from ontology_store.lookup import Form, Vectors
from ontology_store.schema import Value
from ontology_store.sql.database import Database
from ontology_store.sql.lists import FormRow, StoredList, as_values

Scored = tuple[float, FormRow]

# Enough for most searches to be answered at once, though a value's synonyms crowd together.
_FORMS_A_VALUE = 4


def nearest_values(
    search: Callable[[int], Sequence[Scored]], limit: int, has: Callable[[int], bool] = lambda _: True
) -> list[Scored]:
    """The nearest form of each of `limit` values. `search` is asked for more until there are enough."""
    count = limit * _FORMS_A_VALUE
    while True:
        found = search(count)
        best: dict[int, Scored] = {}
        for score, row in found:
            if has(row.serial):
                best.setdefault(row.position, (score, row))
        if len(best) >= limit or len(found) < count:
            return list(best.values())[:limit]
        count *= _FORMS_A_VALUE


@dataclass(frozen=True, slots=True)
class Layers:
    stored: StoredList
    segment: Segment
    recent: Recent
    hidden: frozenset[int] = frozenset()
    """The serials of the segment's rows that this version lacks."""
    shown: frozenset[int] = frozenset()
    """The serials of the recent rows that it has."""

    def moved_to(self, stored: StoredList, database: Database) -> "Layers":
        """Another version, earlier or later, at the cost of the edits between the two."""
        with database.read() as connection:
            gained = stored.rows_beyond(connection, self.stored)
            lost = {row.serial for row in self.stored.rows_beyond(connection, stored)}
        new = [row for row in gained if row.serial not in self.hidden]
        self.recent.add(new)
        hidden = self.hidden - {row.serial for row in gained} | lost - self.shown
        shown = self.shown - lost | {row.serial for row in new}
        return replace(self, stored=stored, hidden=hidden, shown=shown)

    def head(self, limit: int) -> Sequence[Value]:
        kept = (row for row in self.segment.rows() if row.serial not in self.hidden)
        rows = heapq.merge(kept, sorted(self.recent[serial] for serial in self.shown))
        first = islice(groupby(rows, lambda row: row.position), limit)
        return list(as_values(row for _, forms in first for row in forms).values())

    def by_key(self, keys: Collection[str]) -> Mapping[str, Sequence[Form]]:
        asked = list(keys)
        rows = {row for layer, has in self._layers() for row in layer.with_keys(asked) if has(row.serial)}
        found: dict[str, list[Form]] = {}
        for row in sorted(rows):
            found.setdefault(row.loose_key, []).append(row.form)
        return found

    def near_spelling(self, keys: Sequence[str]) -> Mapping[str, tuple[Form, float]]:
        probes = [(key, text) for key in keys for text in shortenings(key)]
        near: dict[str, list[tuple[bool, float, FormRow]]] = {}
        for layer, has in self._layers() if probes else ():
            for key, row in layer.spelt_like(probes):
                if has(row.serial):
                    rank = has_stray_letter(key, row.loose_key), -similarity(key, row.loose_key)
                    near.setdefault(key, []).append((*rank, row))
        return {key: (row.form, -score) for key in keys if key in near for _, score, row in [min(near[key])]}

    def nearest(self, vector: Vectors, limit: int) -> Sequence[Form]:
        # A value's forms are all in one layer, since an edit replaces them all.
        found = [
            scored
            for layer, has in self._layers()
            for scored in nearest_values(partial(layer.nearest, vector), limit, has)
        ]
        return [row.form for _, row in sorted(found, key=lambda scored: -scored[0])[:limit]]

    def _layers(self) -> Iterator[tuple[Segment | Recent, Callable[[int], bool]]]:
        """Each with the test of whether a serial of its own is in this version."""
        yield self.segment, lambda serial: serial not in self.hidden
        if self.shown:
            yield self.recent, self.shown.__contains__
