"""Commands that import and export."""

import sys
from collections.abc import Sequence
from dataclasses import replace as copy_with
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

import typer

from cli.edits import run_edit
from cli.options import Db, Device, Encoding, Json
from cli.output import counted, notice, progress_bars, show, show_json
from cli.stores import open_for_reading
from ontology_store.changes import Edit
from ontology_store.errors import InvalidInputError

if TYPE_CHECKING:
    from ontology_store import OntologyStore

app = typer.Typer()

Source = Annotated[
    str,
    typer.Argument(
        metavar="FILE",
        help="An ontology, a table (CSV, TSV, xlsx), a list, a Rasa project's folder, an SGD schema, "
        "a JSON Schema or LLM tools; - is standard input.",
    ),
]
ForSlot = Annotated[
    str | None, typer.Option(metavar="SLOT", help="The slot that a table or a list of values is for.")
]
ForDomain = Annotated[
    str | None,
    typer.Option(metavar="NAME", help="The domain for a project, a schema, tools, or a table's slots."),
]
Columns = Annotated[
    list[str] | None,
    typer.Option(
        metavar="[ROLE=]HEADING", help="The column of values, or with a role, as in id=SKU, another one."
    ),
]
Sheet = Annotated[str | None, typer.Option(metavar="NAME", help="Read only this sheet of a workbook.")]
Corpus = Annotated[
    str | None,
    typer.Option("--format", metavar="F", help="Take the ontology of a corpus, such as sgd or woz."),
]
Split = Annotated[
    str | None, typer.Option(metavar="S", help="With --format: train (the default), dev or test.")
]
Replace = Annotated[
    bool,
    typer.Option("--replace", help="Remove what the file lacks. A table replaces only its slots' values."),
]
DryRun = Annotated[bool, typer.Option("--dry-run", help="Show the difference, and write nothing.")]


@app.command("import")
def import_file(
    file: Source,
    slot: ForSlot = None,
    domain: ForDomain = None,
    column: Columns = None,
    sheet: Sheet = None,
    corpus: Corpus = None,
    split: Split = None,
    replace: Replace = False,
    dry_run: DryRun = False,
    encoding: Encoding = "utf-8",
    device: Device = "cpu",
    db: Db = None,
    as_json: Json = False,
) -> None:
    """Merge a file or a project into the ontology, all of it or nothing, and say what was left out.

    Example: dst ontology import cuisines.txt --slot restaurant-food --dry-run
    """
    if corpus is None and split is not None:
        raise InvalidInputError("--split is for a corpus. Name its kind with --format.")
    if corpus is not None and (slot or domain or column or sheet or not Path(file).is_dir()):
        raise InvalidInputError(
            "--format reads the folder of a corpus, and takes no --slot, --domain, --column or --sheet. "
            "Leave it out for anything else, whose kind is recognised."
        )

    def edit(store: "OntologyStore") -> Edit:
        if corpus is not None:
            return _import_corpus(store, corpus, Path(file), split or "train", replace, dry_run)
        with progress_bars() as progress:
            return store.import_file(
                file,
                slot=slot,
                domain=domain,
                columns=_roles(column or []),
                sheet=sheet,
                replace=replace,
                dry_run=dry_run,
                encoding=encoding,
                progress=progress,
            )

    run_edit(db, as_json, edit, dry_run)


def _roles(columns: Sequence[str]) -> dict[str, str]:
    pairs = [column.split("=", 1) if "=" in column else ["value", column] for column in columns]
    roles = {role.strip().lower(): heading for role, heading in pairs}
    if len(roles) < len(pairs):
        raise InvalidInputError(
            "Two columns have one role. For several slots, import once for each, with its --slot. "
            "For another role, write ROLE=HEADING, as in id=SKU."
        )
    return roles


def _import_corpus(
    store: "OntologyStore", kind: str, folder: Path, split: str, replace: bool, dry_run: bool
) -> Edit:
    from tracker.corpora import read_corpus

    corpus = read_corpus(kind, folder, split)
    with progress_bars() as progress:
        edit = store.import_ontology(corpus.ontology, replace=replace, dry_run=dry_run, progress=progress)
    dialogues = counted(len(corpus.dialogues), "dialogue")
    return copy_with(edit, notes=(f"Only the ontology was imported, not its {dialogues}.", *edit.notes))


@app.command()
def export(
    file: Annotated[
        str,
        typer.Argument(
            metavar="FILE",
            help="YAML or JSON for everything; CSV, TSV or xlsx for the values; - is standard output.",
        ),
    ] = "-",
    slot: Annotated[str | None, typer.Option(metavar="SLOT", help="Only this slot's values.")] = None,
    printed: Annotated[
        Literal["yaml", "json", "csv", "tsv"] | None,
        typer.Option("--format", help="For standard output. By default YAML, or with --slot, CSV."),
    ] = None,
    db: Db = None,
    as_json: Json = False,
) -> None:
    """Write the ontology, or a table of its values, in a form that import takes.

    Example: dst ontology export backup.yaml
    """
    from ontology_store.files.exporting import is_table, kind_of, render, value_lists

    kind = kind_of(file) if file != "-" else "json" if as_json else printed or ("csv" if slot else "yaml")
    if printed not in (None, kind):
        raise InvalidInputError(f"--format is {printed}, but {kind} is asked for too. Leave one out.")
    with open_for_reading(db) as store:
        ontology = store.export(None if file == "-" else file, slot=slot)
    if file == "-":
        # As bytes, since import reads UTF-8 whatever the locale.
        sys.stdout.buffer.write(render(ontology, kind, slot))
        return
    lists = value_lists(ontology, slot)
    slots, values = len(lists if is_table(kind) else ontology.slots), sum(map(len, lists.values()))
    if is_table(kind) and slot is None:
        notice("A table holds only values. For types, descriptions and intents too, export as YAML.")
    if as_json:
        show_json({"file": file, "slots": slots, "values": values})
    else:
        show(f"Wrote {counted(slots, 'slot')} and {counted(values, 'value')} to {file}.")
