"""`dst migrate`."""

from cli.options import Db, Json
from cli.output import show, show_json
from cli.stores import location_of
from ontology_store.errors import StoreError

# Long enough for another machine's upgrade to finish first.
_TIMEOUT = 600


def migrate(db: Db = None, as_json: Json = False) -> None:
    """Upgrade a PostgreSQL store's tables, or create them in an empty database. SQLite upgrades on opening.

    Example: dst migrate --db postgresql://dst@localhost/dst
    """
    from ontology_store.sql import database, tables
    from ontology_store.sql.engine import locate

    location = locate(location_of(db))
    if location.is_missing:
        raise StoreError(f"No store at {location.name}, so there is nothing to upgrade. Name one with --db.")
    before = database.migrate(location, _TIMEOUT)
    if as_json:
        show_json({"from": before, "to": tables.VERSION})
    elif before is None:
        show(f"Created an empty store in {location.name}, at version {tables.VERSION}.")
    elif before == tables.VERSION:
        show(f"{location.name} is up to date, at version {before}.")
    else:
        show(f"Upgraded {location.name} from version {before} to {tables.VERSION}.")
