"""`dst reindex`."""

from cli.edits import edit_as_json, show_changes
from cli.options import Db, Device, Json
from cli.output import counted, progress_bars, show, show_json
from cli.stores import open_for_reading


def reindex(device: Device = "cpu", db: Db = None, as_json: Json = False) -> None:
    """Rebuild the index from the database, picking up edits made in plain SQL.

    Example: dst reindex --db shop.db
    """
    with open_for_reading(db) as store, progress_bars() as progress:
        result = store.reindex(progress)
    if as_json:
        show_json({**edit_as_json(result.edit), "encoded": result.encoded, "indexes": result.indexes})
        return
    if result.edit.changes:
        show_changes(result.edit)
    indexes = counted(result.indexes, "index", "indexes")
    show(f"Rebuilt {indexes} at revision {result.edit.revision}; encoded {counted(result.encoded, 'text')}.")
