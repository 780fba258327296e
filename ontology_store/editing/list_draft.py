"""One value list while it is being edited. Only the rows that an edit concerns are read."""

import shlex
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

from sqlalchemy import Connection

from ontology_store.changes import Change
from ontology_store.errors import InvalidInputError, UnknownNameError
from ontology_store.names import CONTROL, nearest_names, printable, quoted
from ontology_store.schema import Value
from ontology_store.sql.lists import FormRow, StoredList, as_values
from ontology_store.text import identity_key, loose_key
from ontology_store.validation import at, clean_value

# In a longer list, a mistyped value is compared only with its neighbours in the alphabet.
_MOST_COMPARED = 2000


class ListDraft:
    def __init__(self, connection: Connection, stored: StoredList) -> None:
        self.stored = stored
        self._connection = connection
        self._before: dict[int, Value] = {}
        self._after: dict[int, Value] = {}
        self._by_key: dict[str, int] = {}
        self._by_id: dict[str, int] = {}
        self._complete = not stored.size
        self._first_new = self._next = stored.next_position(connection)

    def merge(self, values: Iterable[Value]) -> None:
        """Add values and synonyms. A value that is listed keeps its spelling, unless its id renames it."""
        for position, old, new in self._match(values):
            if old is not None:
                text = new.value if new.id is not None and new.id == old.id else old.value
                new = clean_value(Value(text, (*old.synonyms, *new.synonyms), new.id or old.id))
            self._put(position, new)

    def replace_all(self, values: Iterable[Value]) -> None:
        """Make the list hold just these. Those that stay keep their places."""
        self.everything()
        self.restore({position: new for position, _, new in self._match(values)})

    def restore(self, values: dict[int, Value]) -> None:
        self.everything()
        self._after, self._by_key, self._by_id = {}, {}, {}
        for position, value in values.items():
            self._put(position, value)

    def revert(self, then: StoredList) -> None:
        """Go back to another version, reading only the values that differ."""
        connection = self._connection
        self._adopt(since := self.stored.rows_beyond(connection, then))
        for position in {row.position for row in since}:
            self._take(position)
        for position, value in as_values(then.rows_beyond(connection, self.stored)).items():
            self._put(position, value)

    def remove(self, texts: Iterable[str]) -> None:
        for position in {self._find(text) for text in texts}:
            self._take(position)

    def rename(self, old: str, new: str) -> None:
        value = self._take(position := self._find(old))
        self._load([new := clean_value(Value(new)).value])
        self._put(position, clean_value(replace(value, value=new)))

    def add_synonyms(self, text: str, synonyms: Sequence[str]) -> None:
        self.merge([Value(self._after[self._find(text)].value, tuple(synonyms))])

    def remove_synonyms(self, text: str, synonyms: Sequence[str]) -> None:
        value = self._take(position := self._find(text))
        known = {identity_key(synonym): synonym for synonym in value.synonyms}
        if unknown := [synonym for synonym in synonyms if identity_key(synonym) not in known]:
            raise self._unknown(
                f"No synonym {quoted(unknown[0])} of {quoted(value.value)}", unknown[0], known.values()
            )
        dropped = set(map(identity_key, synonyms))
        self._put(position, replace(value, synonyms=tuple(known[key] for key in known if key not in dropped)))

    def everything(self) -> Iterable[Value]:
        if not self._complete:
            self._adopt(self.stored.all_rows(self._connection))
            self._complete = True
        return self._after.values()

    @property
    def is_empty(self) -> bool:
        return not self._after and len(self._before) == self.stored.size

    @property
    def values_read(self) -> int:
        return len(self._before)

    @property
    def new_positions(self) -> range:
        return range(self._first_new, self._next)

    def listed_among(self, texts: Sequence[str]) -> list[str]:
        self._load(texts)
        return [text for text in texts if identity_key(text) in self._by_key]

    def changes(self) -> Iterator[Change]:
        for position in sorted(self._before.keys() | self._after.keys()):
            before, after = self._before.get(position), self._after.get(position)
            if before != after:
                yield Change("value", self.stored.slot, position, before, after)

    def _match(self, given: Iterable[Value]) -> Iterator[tuple[int, Value | None, Value]]:
        """Give each value its place, and take out what is there. Ids go first, so two names can swap."""
        with at(self.stored.slot):
            values = _distinct(given)
        self._load((v.value for v in values.values()), (v.id for v in values.values() if v.id))
        places = {key: self._by_id[value.id] for key, value in values.items() if value.id in self._by_id}
        old = {key: self._take(position) for key, position in places.items()}
        for key in values:
            if key not in places and key in self._by_key:
                places[key] = self._by_key[key]
                old[key] = self._take(places[key])
        for key, value in values.items():
            if key not in places:
                self._next += 1
            yield places.get(key, self._next - 1), old.get(key), value

    def _find(self, text: str) -> int:
        self._load([text])
        if (key := identity_key(text)) in self._by_key:
            return self._by_key[key]
        alike = self.stored.rows_with(self._connection, "loose_key", _storable([loose_key(text)]))
        self._load(row.value for row in alike)
        for value in self._after.values():
            if key in map(identity_key, value.synonyms):
                raise UnknownNameError(
                    f"{quoted(text)} is a synonym of {quoted(value.value)} in {self.stored.slot}. "
                    "Name that value, or use remove-synonym."
                )
        near = self.stored.values_around(self._connection, printable(key), _MOST_COMPARED)
        known = dict.fromkeys([*(value.value for value in self._after.values()), *near])
        raise self._unknown(f"No value {quoted(text)}", text, known)

    def _unknown(self, what: str, text: str, known: Iterable[str]) -> UnknownNameError:
        nearest = " or ".join(map(quoted, nearest_names(text, list(known))))
        hint = f" Did you mean {nearest}?" if nearest else ""
        slot = self.stored.slot
        return UnknownNameError(
            f"{what} in {slot}.{hint} To see them all: dst ontology list {shlex.quote(slot)}"
        )

    def _load(self, texts: Iterable[str], ids: Iterable[str] = ()) -> None:
        if not self._complete:
            keys = _storable(map(identity_key, texts))
            self._adopt(self.stored.rows_with(self._connection, "value_key", keys))
            self._adopt(self.stored.rows_with(self._connection, "value_id", ids))

    def _adopt(self, rows: Iterable[FormRow]) -> None:
        for position, value in as_values(rows).items():
            if position not in self._before:
                self._before[position] = value
                self._put(position, value)

    def _put(self, position: int, value: Value) -> None:
        if self._by_key.setdefault(identity_key(value.value), position) != position:
            raise InvalidInputError(
                f"{self.stored.slot} already lists {quoted(value.value)}, so no other value can take that "
                "name. Remove one of the two, and add it as a synonym if they mean the same."
            )
        self._after[position] = value
        if value.id is not None:
            self._by_id[value.id] = position

    def _take(self, position: int) -> Value:
        value = self._after.pop(position)
        del self._by_key[identity_key(value.value)]
        if value.id is not None:
            del self._by_id[value.id]
        return value


def _storable(keys: Iterable[str]) -> list[str]:
    """No stored key has a control character, and a database driver may refuse one."""
    return sorted({key for key in keys if not CONTROL.search(key)})


def _distinct(values: Iterable[Value]) -> dict[str, Value]:
    """By identity key: cleaned, with repeats folded into their first mention."""
    found: dict[str, Value] = {}
    owners: dict[str, str] = {}
    for given in values:
        # A file's values are clean already, and a copy of each would double its memory.
        value = given if (cleaned := clean_value(given)) == given else cleaned
        key = identity_key(value.value)
        if value.id is not None and owners.setdefault(value.id, key) != key:
            both = f"{quoted(found[owners[value.id]].value)} and {quoted(value.value)}"
            raise InvalidInputError(f"{both} have the same id, {quoted(value.id)}. Change one.")
        if first := found.get(key):
            if first.id and value.id and first.id != value.id:
                both = f"{quoted(first.id)} and {quoted(value.id)}"
                raise InvalidInputError(f"{quoted(value.value)} has two ids, {both}. Rename or drop one.")
            value = clean_value(Value(first.value, first.synonyms + value.synonyms, first.id or value.id))
        found[key] = value
    return found
