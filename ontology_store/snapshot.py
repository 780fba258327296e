"""The store at one revision, as a tracker reads it."""

from collections.abc import Collection, Mapping, Sequence
from functools import cached_property

from ontology_store.changes import Progress
from ontology_store.index import Index, remove_other_files
from ontology_store.lookup import Form, Vectors
from ontology_store.memory import KeyDirectory, found_by_slot, list_users
from ontology_store.names import unknown_name
from ontology_store.schema import Domain, Slot, assemble
from ontology_store.sql.lists import StoredList
from ontology_store.sql.published import Contents
from ontology_store.sql.renames import renamed
from ontology_store.value_lists import ListSource, LongList, ShortList, is_long


class StoreSnapshot:
    """Holds the schema. Lists and indexes load at first use, or are taken over from the snapshot before.

    `domains` and `slots` stay the same objects until the schema changes.
    """

    domains: Mapping[str, Domain]
    slots: Mapping[str, Slot]
    _users: Mapping[str, Sequence[str]]

    def __init__(self, contents: Contents, source: ListSource, previous: "StoreSnapshot | None") -> None:
        self.contents = contents
        self.revision = contents.head.revision
        self._source = source
        if previous is not None and previous.contents.parts is contents.parts:
            self.domains, self.slots, self._users = previous.domains, previous.slots, previous._users
        else:
            ontology = assemble(placed.part for placed in contents.parts.values())
            self.domains = {domain.name: domain for domain in ontology.domains}
            self.slots = ontology.slots
            self._users = list_users(self.slots.values())
        self._lists: dict[str, ShortList | LongList] = {}
        self._slot_indexes: dict[str, Index] = {}
        if previous is not None:
            self._take_over(previous)

    def _take_over(self, previous: "StoreSnapshot") -> None:
        # Copied first, as other threads may be adding to them.
        for owner, values in previous._lists.copy().items():
            if previous.contents.list_of(owner).token == self.contents.list_of(owner).token:
                self._lists[owner] = values
        for name, index in previous._slot_indexes.copy().items():
            if name in self.domains and previous.domains[name].slots == self.domains[name].slots:
                self._slot_indexes[name] = index

    def values(self, slot: str) -> ShortList | LongList:
        owner = self._owner(slot)
        found = self._lists.get(owner)
        if found is None:
            # Two threads may both load it, but both then use the one that was kept.
            found = self._lists.setdefault(owner, self._source.open(self.contents.list_of(owner)))
        return found

    def count(self, slot: str) -> int:
        """The length of the slot's list, without loading it."""
        return self.contents.list_of(self._owner(slot)).size

    def renamed(self, slot: str, revision: int, values: Collection[str]) -> Mapping[str, str]:
        """The new names of those of the slot's values that were renamed after that revision."""
        return renamed(self._source.database, self.contents.list_of(self._owner(slot)), revision, values)

    def lists_with(self, keys: Collection[str]) -> Mapping[str, Mapping[str, Sequence[Form]]]:
        everything = {stored.slot: keys for stored in self._long_lists}
        return found_by_slot(self, self._users, {**self._directory.holders(keys), **everything})

    def vectors(self, texts: Sequence[str]) -> Vectors:
        return self._source.vectors.get(texts)

    def nearest_slots(self, vector: Vectors, domain: str, limit: int) -> Sequence[Slot]:
        if domain not in self.domains:
            raise unknown_name("domain", domain, self.domains)
        return [self.domains[domain].slots[i] for _, i in self._slot_index(domain).search(vector, limit)]

    def rebuild_indexes(self, progress: Progress) -> int:
        """One for the slots of each domain, and one for each list. Deletes the files of any other."""
        lists = (self.values(stored.slot) for stored in self.contents.lists.values() if stored.size)
        exact = [*map(self._slot_index, self.domains), *(v.index for v in lists if isinstance(v, ShortList))]
        for done, index in enumerate(exact, 1):
            index.rebuild()
            progress("Indexing", done, len(exact))
        shelves = {stored: self._source.shelf(stored.slot) for stored in self._long_lists}
        for stored, shelf in shelves.items():
            shelf.rebuild(stored, progress)
        if folder := self._source.folder:
            remove_other_files(folder, [*(i.file for i in exact), *(s.folder for s in shelves.values())])
        return len(exact) + len(shelves)

    @cached_property
    def _long_lists(self) -> Sequence[StoredList]:
        return list(filter(is_long, self.contents.lists.values()))

    @cached_property
    def _directory(self) -> KeyDirectory:
        return self._source.directory(each for each in self.contents.lists.values() if not is_long(each))

    def _owner(self, slot: str) -> str:
        if slot not in self.slots:
            raise unknown_name("slot", slot, self.slots)
        return self.slots[slot].values_from or slot

    def _slot_index(self, domain: str) -> Index:
        if domain not in self._slot_indexes:
            texts, vectors = [slot.text for slot in self.domains[domain].slots], self._source.vectors
            index = Index(
                self._source.folder,
                f"slots {domain}",
                "\n".join(texts),
                vectors.encoder,
                lambda: (range(len(texts)), vectors.get(texts)),
            )
            self._slot_indexes.setdefault(domain, index)
        return self._slot_indexes[domain]
