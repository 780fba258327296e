"""Running an edit and reporting what it changed."""

import json
from collections import Counter
from collections.abc import Callable
from typing import TYPE_CHECKING, Any

from cli.output import listed, notice, show, show_json, text
from cli.stores import announce_starter, open_for_editing
from ontology_store.changes import Change, Edit
from ontology_store.errors import UnknownNameError
from ontology_store.files.document import as_tree
from ontology_store.reports import change_report
from ontology_store.schema import Slot, Value

if TYPE_CHECKING:
    from ontology_store import OntologyStore

_SHOWN = 20
_MARKS = {"add": ("+", "green"), "change": ("~", "yellow"), "remove": ("-", "red")}
_DONE = {"add": "added", "change": "changed", "remove": "removed"}


def run_edit(
    db: str | None, as_json: bool, edit: Callable[["OntologyStore"], Edit], dry_run: bool = False
) -> None:
    with open_for_editing(db) as store:
        existed = store.exists
        try:
            result = edit(store)
        except UnknownNameError as error:
            if existed or db is None:
                raise
            raise UnknownNameError(f"No store at {store.name} yet, so check the path. {error}") from None
    if result.seeded:
        announce_starter(store)
    elif store.exists and not existed:
        notice(f"Created {store.name}.")
    for note in result.notes:
        notice(note, "yellow")
    if as_json:
        show_json({**edit_as_json(result), "notes": result.notes, "dry_run": dry_run})
    elif result.changes:
        show_changes(result, dry_run)
    else:
        show(f"Nothing to change. The revision is {result.revision}.")


def edit_as_json(edit: Edit) -> dict[str, Any]:
    return {"revision": edit.revision, "changes": list(map(change_report, edit.changes))}


def show_changes(edit: Edit, dry_run: bool = False) -> None:
    """A dry run is there to be read, so it shows them all."""
    shown = edit.changes if dry_run else edit.changes[:_SHOWN]
    lines = (text(f"{_MARKS[change.op][0]} {_describe(change)}", _MARKS[change.op][1]) for change in shown)
    show(text("").append("\n").join(lines))
    if len(shown) < len(edit.changes):
        show(f"  and {len(edit.changes) - len(shown):,} more")
    ops = Counter[str](change.op for change in edit.changes)
    totals = ", ".join(f"{ops[op]:,} {done}" for op, done in _DONE.items() if ops[op])
    if dry_run:
        show(f"Dry run, nothing written: {totals}.")
    else:
        undo = f" To undo: dst ontology revert {edit.revision - 1}" if ops["remove"] else ""
        show(f"Revision {edit.revision}: {totals}.{undo}")


def _describe(change: Change) -> str:
    sides = [item for item in (change.before, change.after) if item is not None]
    values = [_value(item) for item in sides if isinstance(item, Value)]
    if values:
        return f"{change.name}: {' -> '.join(values)}"
    if change.before is None and isinstance(change.after, Slot):
        tree = as_tree(change.after)
        stated = (f"{key} {_option(tree, key)}" for key in tree if key not in ("name", "type"))
        return f"slot {change.name}: {', '.join([change.after.type, *stated])}"
    if len(sides) == 1:
        return f"{change.kind} {change.name}"
    old, new = map(as_tree, sides)
    options = [
        f"{key} {_option(old, key)} -> {_option(new, key)}"
        for key in old | new
        if old.get(key) != new.get(key)
    ]
    return f"{change.kind} {change.name}: {', '.join(options) or 'moved'}"


def _option(tree: dict[str, object], key: str) -> str:
    return json.dumps(tree[key], ensure_ascii=False) if key in tree else "default"


def _value(value: Value) -> str:
    synonyms = f" ({listed(value.synonyms)})" if value.synonyms else ""
    return value.value + synonyms + (f" [id {value.id}]" if value.id else "")
