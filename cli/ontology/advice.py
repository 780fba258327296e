"""Commands that say how to improve the ontology. Neither changes it."""

import sys
from collections.abc import Sequence
from dataclasses import asdict
from itertools import groupby
from typing import TYPE_CHECKING, Annotated

import typer
from rich.text import Text

from cli.options import Db, Device, Encoding, Json
from cli.output import counted, notice, progress_bars, show, show_json, text
from cli.stores import open_for_reading, open_for_tracking
from cli.tracking import ModelFolder
from ontology_store.names import quoted

if TYPE_CHECKING:
    from ontology_store.checking import Finding
    from tracker.suggesting import Suggestions

_SHOWN = 20

app = typer.Typer()


@app.command()
def check(
    ignore: Annotated[
        list[str] | None,
        typer.Option(
            metavar="KIND[:NAME]", help="Pass over a kind of finding, or that kind for one slot. Repeatable."
        ),
    ] = None,
    db: Db = None,
    as_json: Json = False,
) -> None:
    """Find what will hurt accuracy, and say how to mend it. Exits with 1 if it finds anything.

    Example: dst ontology check --ignore no-description
    """
    from ontology_store.checking import check_ontology

    with open_for_reading(db) as store:
        findings = check_ontology(store, ignore or ())
    if as_json:
        show_json({"findings": list(map(asdict, findings))})
    elif findings:
        _show_findings(findings)
    else:
        show("Found nothing to mend.")
    if findings:
        notice(f"{counted(len(findings), 'finding')}. To accept one that is meant: --ignore KIND:NAME")
        raise typer.Exit(1)


def _show_findings(findings: Sequence["Finding"]) -> None:
    """Only the first of each kind for a slot, so that one long list does not bury the rest."""
    for (kind, names), group in groupby(findings, lambda finding: (finding.kind, finding.names)):
        alike = list(group)
        for finding in alike[:_SHOWN]:
            show(Text.assemble(text(f"{kind}: ", "yellow"), text(finding.problem)))
            show(f"  {finding.fix}")
        if more := alike[_SHOWN:]:
            show(f"{kind}: {len(more):,} more in {names[0]}. To see them all, add --json.")


@app.command()
def suggest(
    logs: Annotated[
        str, typer.Argument(metavar="LOGS", help="A file or folder of dialogues, as dst track takes.")
    ],
    min_count: Annotated[
        int, typer.Option(min=1, metavar="N", help="Leave out what was said fewer times than this.")
    ] = 1,
    encoding: Encoding = "utf-8",
    model: ModelFolder = None,
    device: Device = "cpu",
    db: Db = None,
    as_json: Json = False,
) -> None:
    """List the values that users said and the ontology lacks, as a CSV table that import takes.

    Example: dst ontology suggest chats.jsonl --min-count 2
    """
    from tracker.suggesting import suggest_values

    with open_for_tracking(db, model) as store, progress_bars() as progress:
        found = suggest_values(store, logs, model, min_count=min_count, encoding=encoding, progress=progress)
    for problem in found.problems:
        notice(problem, "red")
    if as_json:
        show_json(asdict(found))
    else:
        _show_suggestions(found)
    if found.problems:
        raise typer.Exit(1)


def _show_suggestions(found: "Suggestions") -> None:
    """Standard output holds the table alone, so that it can be imported."""
    # As bytes, since import reads UTF-8 whatever the locale.
    sys.stdout.buffer.write(found.to_csv().encode())
    sys.stdout.buffer.flush()
    for each in found.left_out[:_SHOWN]:
        nearest = f", nearest {quoted(each.nearest)}" if each.nearest else ""
        times = counted(each.count, "time")
        notice(f"Left out: {quoted(each.value)} for {each.slot}, {times} ({each.reason}{nearest}).", "yellow")
    if more := found.left_out[_SHOWN:]:
        notice(f"Left out {len(more):,} more. To see them all, add --json.", "yellow")
    total = f"{counted(len(found.values), 'new value')} in {counted(found.dialogues, 'dialogue')}."
    advice = "Save the table as FILE.csv and review it. Then: dst ontology import FILE.csv"
    notice(f"{total} {advice}" if found.values else total)
