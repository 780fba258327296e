"""Commands that say how to improve the ontology. Neither changes it."""

from collections.abc import Sequence
from dataclasses import asdict
from itertools import groupby
from typing import TYPE_CHECKING, Annotated

import typer
from rich.text import Text

from cli.options import Db, Json
from cli.output import counted, notice, show, show_json, text
from cli.stores import open_for_reading

if TYPE_CHECKING:
    from ontology_store.checking import Finding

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
