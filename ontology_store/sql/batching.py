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
_FEWEST_AT_ONCE = 250
_SECONDS_A_TRANSACTION = 0.25
# SQLite keeps no queue of writers: they poll, and get their turn only if they find the lock free.
_PAUSE_SHARE = 0.1


def batches(items: Iterable[T], size: int = IN_ONE_QUERY) -> Iterator[list[T]]:
    iterator = iter(items)
    while batch := list(islice(iterator, size)):
        yield batch


def with_pauses(items: Iterable[T]) -> Iterator[list[T]]:
    """Batches for a transaction each, with time for other writers between them.

    They are sized by the clock, as an item may be one row or a thousand, and disks differ.
    """
    iterator, size, taken = iter(items), _FEWEST_AT_ONCE, 0.0
    while batch := list(islice(iterator, size)):
        time.sleep(taken * _PAUSE_SHARE)
        start = time.monotonic()
        yield batch
        taken = time.monotonic() - start
        size = (
            min(2 * size, _ROWS_AT_ONCE)
            if taken < _SECONDS_A_TRANSACTION
            else max(size // 2, _FEWEST_AT_ONCE)
        )


def execute_many(connection: Connection, statement: Executable, records: Iterable[Record]) -> None:
    for batch in batches(records, _ROWS_AT_ONCE):
        connection.execute(statement, batch)
