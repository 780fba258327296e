"""Commands that edit values and their synonyms."""

from typing import Annotated

import typer

from cli.edits import run_edit
from cli.options import Db, Json, SlotId

app = typer.Typer()

Listed = Annotated[str, typer.Argument(metavar="VALUE", help="A listed value, in any case.")]
Values = Annotated[
    list[str],
    typer.Argument(
        metavar="VALUE...", help="Quote one that has spaces. Put -- before one that starts with -."
    ),
]
Synonyms = Annotated[list[str], typer.Argument(metavar="SYNONYM...", help="Other ways to say the value.")]


@app.command()
def add_value(
    slot: SlotId,
    values: Values,
    synonym: Annotated[
        list[str] | None, typer.Option(metavar="TEXT", help="Another way to say it. May be repeated.")
    ] = None,
    db: Db = None,
    as_json: Json = False,
) -> None:
    """Add values to a slot. Adding one again changes nothing.

    Example: dst ontology add-value restaurant-food korean --synonym "korean bbq"
    """
    run_edit(db, as_json, lambda store: store.add_value(slot, *values, synonyms=synonym or ()))


@app.command()
def remove_value(slot: SlotId, values: Values, db: Db = None, as_json: Json = False) -> None:
    """Remove values, with their synonyms.

    Example: dst ontology remove-value restaurant-food greek turkish
    """
    run_edit(db, as_json, lambda store: store.remove_value(slot, *values))


@app.command()
def rename_value(
    slot: SlotId,
    old: Annotated[str, typer.Argument(metavar="OLD", help="The listed value.")],
    new: Annotated[str, typer.Argument(metavar="NEW", help="Its new spelling.")],
    db: Db = None,
    as_json: Json = False,
) -> None:
    """Rename a value. It keeps its synonyms, its id and its place.

    Example: dst ontology rename-value restaurant-area centre center
    """
    run_edit(db, as_json, lambda store: store.rename_value(slot, old, new))


@app.command()
def add_synonym(
    slot: SlotId, value: Listed, synonyms: Synonyms, db: Db = None, as_json: Json = False
) -> None:
    """Add other ways to say a value.

    Example: dst ontology add-synonym restaurant-food mexican burritos tex-mex
    """
    run_edit(db, as_json, lambda store: store.add_synonym(slot, value, *synonyms))


@app.command()
def remove_synonym(
    slot: SlotId, value: Listed, synonyms: Synonyms, db: Db = None, as_json: Json = False
) -> None:
    """Remove synonyms of a value.

    Example: dst ontology remove-synonym restaurant-food italian pizza
    """
    run_edit(db, as_json, lambda store: store.remove_synonym(slot, value, *synonyms))
