"""Commands that import and export."""

import sys
from typing import TYPE_CHECKING, Annotated

import typer

from cli.edits import run_edit
from cli.options import Db, Device, Json
from cli.output import counted, progress_bars, show, show_json
from cli.stores import open_for_reading
from ontology_store.changes import Edit

if TYPE_CHECKING:
    from ontology_store import OntologyStore

app = typer.Typer()


@app.command("import")
def import_file(
    file: Annotated[
        str, typer.Argument(metavar="FILE", help="JSON, YAML, CSV, TSV or .txt; - is standard input.")
    ],
    slot: Annotated[
        str | None, typer.Option(metavar="SLOT", help="The slot that a table or a list of values is for.")
    ] = None,
    replace: Annotated[
        bool,
        typer.Option(
            "--replace", help="Remove what the file lacks. A table replaces only its slots' values."
        ),
    ] = False,
    dry_run: Annotated[
        bool, typer.Option("--dry-run", help="Show the difference, and write nothing.")
    ] = False,
    encoding: Annotated[
        str, typer.Option(metavar="NAME", help="The file's encoding, such as cp1252 or utf-16.")
    ] = "utf-8",
    device: Device = "cpu",
    db: Db = None,
    as_json: Json = False,
) -> None:
    """Merge a file into the ontology, all of it or nothing.

    Example: dst ontology import cuisines.txt --slot restaurant-food --dry-run
    """

    def edit(store: "OntologyStore") -> Edit:
        with progress_bars() as progress:
            return store.import_file(
                file, slot=slot, replace=replace, dry_run=dry_run, encoding=encoding, progress=progress
            )

    run_edit(db, as_json, edit, dry_run)


@app.command()
def export(
    file: Annotated[
        str,
        typer.Argument(
            metavar="FILE", help="A .yaml or .json file, new or an ontology; - is standard output."
        ),
    ] = "-",
    db: Db = None,
    as_json: Json = False,
) -> None:
    """Write the whole ontology, in a form that import takes.

    Example: dst ontology export ontology.yaml
    """
    from ontology_store.files.formats import dump

    with open_for_reading(db) as store:
        ontology = store.export(None if file == "-" else file)
    slots = ontology.slots.values()
    values = sum(len(slot.values) for slot in slots)
    if file == "-":
        # As bytes, since import reads UTF-8 whatever the locale.
        sys.stdout.buffer.write(dump(ontology, "json" if as_json else "yaml").encode())
    elif as_json:
        show_json({"file": file, "slots": len(slots), "values": values})
    else:
        show(f"Wrote {counted(len(slots), 'slot')} and {counted(values, 'value')} to {file}.")
