"""One version of a long list as mapped files, which never change. Searching it takes no SQL."""

from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from ontology_store.catalogue.arrays import HashTable, Texts
from ontology_store.catalogue.compressed import CompressedIndex, write_index
from ontology_store.catalogue.manifest import Manifest
from ontology_store.catalogue.slips import shortenings, similarity
from ontology_store.changes import Progress
from ontology_store.lookup import Vectors
from ontology_store.sql.lists import FormRow
from ontology_store.vectors import VectorStore

# Raise it with any change to the files, or to how keys are hashed.
FORMAT = 2


def _line(row: FormRow) -> str:
    """No listed text holds a tab, and none is empty."""
    value = row.value if row.rank else ""
    return f"{row.position}\t{row.rank}\t{row.serial}\t{row.text}\t{value}\t{row.value_id or ''}"


def _write_spellings(folder: Path, pages: Iterable[Sequence[FormRow]], progress: Progress, size: int) -> None:
    keys, lines, exact, near, forms, values = [], [], [], [], 0, 0
    for rows in pages:
        exact.append(HashTable.entries(forms, [(row.loose_key,) for row in rows]))
        near.append(HashTable.entries(forms, [shortenings(row.loose_key) for row in rows]))
        keys.append(Texts.run(row.loose_key for row in rows))
        lines.append(Texts.run(map(_line, rows)))
        forms += len(rows)
        values += sum(not row.rank for row in rows)
        progress("Indexing spellings", values, size)
    Texts.write(folder / "keys", keys)
    Texts.write(folder / "forms", lines)
    HashTable.write(folder / "exact", exact)
    HashTable.write(folder / "near", near)


def write_segment(
    folder: Path, pages: Iterable[Sequence[FormRow]], size: int, vectors: VectorStore, progress: Progress
) -> None:
    _write_spellings(folder, pages, progress, size)
    forms = Texts(folder / "forms")

    def fetch(rows: Sequence[int]) -> Vectors:
        return vectors.fetch([forms[row].split("\t")[3] for row in rows])

    write_index(folder / "vectors.faiss", len(forms), fetch, progress)


class Segment:
    def __init__(self, manifest: Manifest) -> None:
        self.manifest = manifest
        folder = manifest.folder
        self._keys, self._forms = Texts(folder / "keys"), Texts(folder / "forms")
        self._exact, self._near = HashTable(folder / "exact"), HashTable(folder / "near")
        self._index = CompressedIndex(folder / "vectors.faiss")

    def rows(self) -> Iterator[FormRow]:
        """In listed order."""
        return map(self._row, range(len(self._forms)))

    def with_keys(self, keys: Sequence[str]) -> list[FormRow]:
        return [self._row(row) for asked, row in self._exact.find(keys) if self._keys[row] == keys[asked]]

    def spelt_like(self, probes: Sequence[tuple[str, str]]) -> Iterator[tuple[str, FormRow]]:
        """`probes` pairs keys with their shortenings. Gives each key with the forms that are near it."""
        found = {(probes[asked][0], row) for asked, row in self._near.find([text for _, text in probes])}
        return ((key, self._row(row)) for key, row in found if similarity(key, self._keys[row]))

    def nearest(self, vector: Vectors, count: int) -> list[tuple[float, FormRow]]:
        return [(score, self._row(row)) for score, row in self._index.search(vector, count)]

    def _row(self, row: int) -> FormRow:
        position, rank, serial, text, value, value_id = self._forms[row].split("\t")
        key = self._keys[row]
        return FormRow(int(position), int(rank), int(serial), key, text, value or text, value_id or None)
