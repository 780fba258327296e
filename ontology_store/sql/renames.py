"""What a value of an earlier revision is called now. A value keeps its position when it is renamed."""

from collections.abc import Collection

from sqlalchemy import select

from ontology_store.names import CONTROL
from ontology_store.sql.database import Database
from ontology_store.sql.lists import StoredList
from ontology_store.sql.tables import list_versions
from ontology_store.text import identity_key

_lists = list_versions.c


def renamed(database: Database, now: StoredList, revision: int, values: Collection[str]) -> dict[str, str]:
    """The new name of each of these values that the list had at that revision, and has under another."""
    if not now.size:
        return {}
    query = select(_lists.token, _lists.size, _lists.version).where(
        _lists.slot == now.slot, _lists.added <= revision, _lists.removed > revision
    )
    keys = {identity_key(value): value for value in values if not CONTROL.search(value)}
    with database.read() as connection:
        if (ended := connection.execute(query).first()) is None:
            return {}
        then = StoredList(now.slot, *ended).rows_with(connection, "value_key", keys)
        old = {row.position: keys[identity_key(row.value)] for row in then}
        new = {old[row.position]: row.value for row in now.rows_with(connection, "position", old)}
    return {before: after for before, after in new.items() if before != after}
