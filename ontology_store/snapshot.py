"""The store at one revision, as a tracker reads it."""

from collections.abc import Sequence
from pathlib import Path

from ontology_store.index import Index
from ontology_store.lookup import Vectors
from ontology_store.names import unknown_name
from ontology_store.schema import Slot
from ontology_store.sql.database import Database, read_head
from ontology_store.sql.published import StoredList, assemble, read_lists, read_parts
from ontology_store.value_lists import LONGEST_IN_MEMORY, LongList, ShortList
from ontology_store.vectors import VectorStore


class StoreSnapshot:
    """Holds the schema. Lists and indexes load at first use, or are taken over from the snapshot before."""

    def __init__(
        self, database: Database, vectors: VectorStore, folder: Path | None, previous: "StoreSnapshot | None"
    ) -> None:
        self._database = database
        self._vectors = vectors
        self._folder = folder
        with database.read() as connection:
            self.head = read_head(connection)
            self.revision = self.head.revision
            ontology = assemble(placed.part for placed in read_parts(connection, self.revision).values())
            stored = read_lists(connection, self.revision)
        self.domains = {domain.name: domain for domain in ontology.domains}
        self.slots = ontology.slots
        owners = {slot.id: slot.values_from or slot.id for slot in self.slots.values()}
        self._stored = {slot: stored.get(owner) or StoredList(owner) for slot, owner in owners.items()}
        self._lists: dict[StoredList, ShortList | LongList] = {}
        self._slot_indexes: dict[str, Index] = {}
        if previous is not None:
            self._take_over(previous)

    def _take_over(self, previous: "StoreSnapshot") -> None:
        for stored in self._stored.values():
            if stored in previous._lists:
                self._lists[stored] = previous._lists[stored]
        for name, domain in self.domains.items():
            if name in previous._slot_indexes and previous.domains[name].slots == domain.slots:
                self._slot_indexes[name] = previous._slot_indexes[name]

    def values(self, slot: str) -> ShortList | LongList:
        if slot not in self._stored:
            raise unknown_name("slot", slot, self.slots)
        stored = self._stored[slot]
        found = self._lists.get(stored)
        if found is None:
            kind = ShortList if stored.size <= LONGEST_IN_MEMORY else LongList
            # Two threads may both load it, but both then use the one that was kept.
            found = self._lists.setdefault(stored, kind(stored, self._database, self._vectors, self._folder))
        return found

    def count(self, slot: str) -> int:
        """The length of the slot's list, without loading it."""
        return self._stored[slot].size

    def vectors(self, texts: Sequence[str]) -> Vectors:
        return self._vectors.get(texts)

    def nearest_slots(self, vector: Vectors, domain: str, limit: int) -> Sequence[Slot]:
        if domain not in self.domains:
            raise unknown_name("domain", domain, self.domains)
        return [self.domains[domain].slots[i] for i in self._slot_index(domain).search(vector, limit)]

    def indexes(self) -> list[Index]:
        """One for the slots of each domain, and one for each list."""
        owners = dict.fromkeys(stored.slot for stored in self._stored.values() if stored.size)
        return [*map(self._slot_index, self.domains), *(self.values(slot).index for slot in owners)]

    def _slot_index(self, domain: str) -> Index:
        if domain not in self._slot_indexes:
            texts, vectors = [slot.text for slot in self.domains[domain].slots], self._vectors
            index = Index(
                self._folder,
                f"slots {domain}",
                "\n".join(texts),
                vectors.encoder,
                lambda: [(range(len(texts)), vectors.get(texts))],
            )
            self._slot_indexes.setdefault(domain, index)
        return self._slot_indexes[domain]
