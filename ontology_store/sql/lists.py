"""Reading one version of one value list."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby, pairwise
from typing import Any, NamedTuple

from sqlalchemy import (
    ColumnElement,
    Connection,
    Executable,
    Select,
    and_,
    bindparam,
    func,
    literal_column,
    or_,
    select,
)

from ontology_store.lookup import Form
from ontology_store.schema import Value
from ontology_store.sql.batching import IN_ONE_QUERY, batches
from ontology_store.sql.database import Database
from ontology_store.sql.tables import form_versions, list_versions, stagings

_VALUES_A_PAGE = 5000

_forms = form_versions.c


class FormRow(NamedTuple):
    position: int
    rank: int
    serial: int
    loose_key: str
    text: str
    value: str
    value_id: str | None

    @property
    def form(self) -> Form:
        return Form(self.text, self.value, self.value_id)


def as_values(rows: Iterable[FormRow]) -> dict[int, Value]:
    """The values that these rows make up, by position."""
    values = {}
    for position, group in groupby(rows, lambda row: row.position):
        own, *synonyms = group
        values[position] = Value(own.value, tuple(row.text for row in synonyms), own.value_id)
    return values


def _live(version: ColumnElement[int], staged: ColumnElement[int]) -> ColumnElement[bool]:
    # With the zero added, no planner prefers the indexes on these columns to that of the question asked.
    added, removed = (column + literal_column("0") for column in (_forms.added, _forms.removed))
    return and_(
        or_(added <= version, added == staged),
        or_(removed.is_(None), and_(removed > version, removed != staged)),
    )


def _whole(
    query: "Select[*tuple[Any, ...]]", version: ColumnElement[int], last: ColumnElement[int]
) -> Executable:
    """For a query of whole lists. It walks neither what was removed before, nor what is written ahead.

    Each half has an index. They are one statement, since an edit moves rows from the first to the second.
    """
    present = query.where(_forms.removed.is_(None), _forms.added <= last)
    return present.union_all(query.where(_forms.removed > version))


_SLOT = _forms.slot == bindparam("slot")
_MINE = and_(_SLOT, _live(bindparam("version"), bindparam("staged")))
_ROWS = select(*(_forms[name] for name in FormRow._fields))
_MY_ROWS = _ROWS.where(_MINE)
_ALL_MY_ROWS = _whole(_MY_ROWS, bindparam("version"), bindparam("last"))
_LAST_POSITION = select(func.max(_forms.position)).where(_SLOT)
_RESERVED = select(stagings.c.next_position).where(stagings.c.slot == bindparam("slot"))
_TOKENS = select(list_versions.c.token).where(list_versions.c.token.in_(bindparam("tokens", expanding=True)))


@dataclass(frozen=True, slots=True)
class StoredList:
    """One version of one slot's list. Its queries give the same answer whatever is published later."""

    slot: str
    token: str = ""
    size: int = 0
    version: int = 0
    staged: int = 0
    """A later version that counts too, though those between do not: what a bulk edit has written ahead."""

    @property
    def last(self) -> int:
        """The highest version that counts."""
        return self.staged or self.version

    def rows(self, connection: Connection, condition: ColumnElement[bool]) -> list[FormRow]:
        return self._found(connection, _MY_ROWS.where(condition))

    def rows_with(self, connection: Connection, column: str, wanted: Iterable[object]) -> Iterator[FormRow]:
        return (row for batch in batches(wanted) for row in self.rows(connection, _forms[column].in_(batch)))

    def all_rows(self, connection: Connection) -> Iterator[FormRow]:
        return (row for page in self._paging(connection) for row in self._found(connection, page))

    def first_rows(self, connection: Connection, values: int) -> Iterable[FormRow]:
        if values >= self.size:
            return self.all_rows(connection)
        if self.size <= _VALUES_A_PAGE:
            rows = self._found(connection, _ALL_MY_ROWS)
            return rows[: [at for at, row in enumerate(rows) if not row.rank][values]]
        own = select(_forms.position).where(_MINE, _forms.rank == 0).order_by(_forms.position)
        stop = connection.scalar(own.offset(values).limit(1), self._parameters)
        return self.rows(connection, _forms.position < stop)

    def pages(self, database: Database) -> Iterator[Sequence[FormRow]]:
        """The whole list in order, without holding it in memory or holding a connection."""
        with database.read() as connection:
            paging = self._paging(connection)
        for page in paging:
            with database.read() as connection:
                rows = self._found(connection, page)
            if rows:
                yield rows

    def _found(self, connection: Connection, query: Executable) -> list[FormRow]:
        if not self.size:
            return []
        # Sorted here, because ORDER BY tempts the planner to walk the whole list in that order.
        return sorted(map(FormRow._make, connection.execute(query, self._parameters)))

    def _paging(self, connection: Connection) -> list[Executable]:
        if self.size <= _VALUES_A_PAGE:
            return [_ALL_MY_ROWS]
        starts = range(0, self.next_position(connection), _VALUES_A_PAGE)
        return [_MY_ROWS.where(_forms.position.between(at, at + _VALUES_A_PAGE - 1)) for at in starts]

    def values_around(self, connection: Connection, key: str, count: int) -> list[str]:
        """The values just before and after an identity key, in the order of the alphabet."""
        own, column = select(_forms.value).where(_MINE, _forms.rank == 0).limit(count), _forms.value_key
        queries = own.where(column < key).order_by(column.desc()), own.where(column >= key).order_by(column)
        return [value for query in queries for value in connection.scalars(query, self._parameters)]

    def next_position(self, connection: Connection) -> int:
        """Beyond removed values too, so that a revert finds their places free."""
        last = connection.scalar(_LAST_POSITION, {"slot": self.slot})
        reserved = connection.scalar(_RESERVED, {"slot": self.slot})
        return max(0 if last is None else int(last) + 1, reserved or 0)

    def rows_beyond(self, connection: Connection, other: "StoredList") -> list[FormRow]:
        """The rows that another version of the list lacks. It costs as much as the edits between the two."""
        return sorted(
            {
                row
                for span, mine in self._spans(other)
                for row in self.rows(connection, _forms["added" if mine else "removed"].between(*span))
            }
        )

    def distance(self, connection: Connection, other: "StoredList", most: int) -> int:
        """How many rows were added or removed between the two versions. Counting stops soon after `most`."""
        queries = (
            select(_forms.slot).where(_forms.slot == self.slot, column.between(*span)).limit(most + 1)
            for span, _ in self._spans(other)
            for column in (_forms.added, _forms.removed)
        )
        return sum(connection.scalar(select(func.count()).select_from(q.subquery())) or 0 for q in queries)

    def _spans(self, other: "StoredList") -> Iterator[tuple[tuple[int, int], bool]]:
        """The runs of versions that count for only one of the two, and whether for this one."""
        ends = {end for each in (self, other) for end in (each.version, each.staged, max(each.staged - 1, 0))}
        for before, last in pairwise(sorted(ends)):
            if self._counts(last) != other._counts(last):
                yield (before + 1, last), self._counts(last)

    def _counts(self, version: int) -> bool:
        return version <= self.version or version == self.staged

    @property
    def _parameters(self) -> dict[str, object]:
        return {"slot": self.slot, "version": self.version, "staged": self.staged, "last": self.last}


def published_tokens(connection: Connection, tokens: Collection[str]) -> set[str]:
    """Those that name a version in this store's history."""
    return set(connection.scalars(_TOKENS, {"tokens": list(tokens)}))


def read_keys(connection: Connection, lists: Iterable[StoredList]) -> Iterator[tuple[str, str]]:
    """The slot and the loose key of every form in these published lists."""
    version = list_versions.c.version
    query = select(_forms.slot, _forms.loose_key).join(list_versions, list_versions.c.slot == _forms.slot)
    query = query.where(_live(version, version))
    for tokens in batches((stored.token for stored in lists), IN_ONE_QUERY // 2):
        yield from connection.execute(
            _whole(query.where(list_versions.c.token.in_(tokens)), version, version)
        )
