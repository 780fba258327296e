"""Many rows, some at a time."""

import time
from collections.abc import Iterable, Iterator
from itertools import islice
from typing import Any, TypeVar

from sqlalchemy import Connection, Executable

T = TypeVar("T")
Record = dict[str, Any]

# Within every database's limit on the parameters of one statement.
IN_ONE_QUERY = 900
_ROWS_AT_ONCE = 4000
# SQLite keeps no queue of writers: they poll, and get their turn only if they find the lock free.
_PAUSE_SHARE = 0.3


def batches(items: Iterable[T], size: int = IN_ONE_QUERY) -> Iterator[list[T]]:
    iterator = iter(items)
    while batch := list(islice(iterator, size)):
        yield batch


def with_pauses(items: Iterable[T]) -> Iterator[list[T]]:
    """Batches for a transaction each, with time for other writers between them."""
    taken = 0.0
    for batch in batches(items, _ROWS_AT_ONCE):
        time.sleep(taken * _PAUSE_SHARE)
        start = time.monotonic()
        yield batch
        taken = time.monotonic() - start


def execute_many(connection: Connection, statement: Executable, records: Iterable[Record]) -> None:
    for batch in batches(records, _ROWS_AT_ONCE):
        connection.execute(statement, batch)
