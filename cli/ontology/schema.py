"""Commands that edit slots, domains and intents."""

from typing import TYPE_CHECKING, Annotated, get_args

import typer

from cli.edits import run_edit
from cli.options import Db, Json, SlotId
from cli.output import progress_bars
from ontology_store.changes import Edit
from ontology_store.errors import InvalidInputError
from ontology_store.schema import SlotType
from ontology_store.validation import SLOT_DEFAULTS

if TYPE_CHECKING:
    from ontology_store import OntologyStore

app = typer.Typer()

DomainName = Annotated[str, typer.Argument(metavar="DOMAIN", help="A name with no hyphen.")]
IntentId = Annotated[str, typer.Argument(metavar="INTENT", help="An intent's id, such as restaurant-book.")]

# All are text, as in a file, so that one piece of code checks them.
Description = Annotated[
    str | None, typer.Option(metavar="TEXT", help="What it is, in a few words. The tracker reads this.")
]
Type = Annotated[
    str | None,
    typer.Option(
        metavar="TYPE", help=f"One of {', '.join(get_args(SlotType))}. For a new slot, entity by default."
    ),
]
Multiple = Annotated[bool | None, typer.Option("--multiple/--no-multiple", help="Hold a list of values.")]
Dontcare = Annotated[bool | None, typer.Option("--dontcare/--no-dontcare", help='Allow "no preference".')]
Min = Annotated[str | None, typer.Option(metavar="NUMBER", help="The least that a number slot takes.")]
Max = Annotated[str | None, typer.Option(metavar="NUMBER", help="The most that a number slot takes.")]
Direction = Annotated[
    str | None, typer.Option(metavar="WAY", help="Where a date slot looks: future or past.")
]
Hours = Annotated[
    str | None,
    typer.Option(metavar="FROM-TO", help="When a time slot's bare hours fall, such as 11:00-23:00."),
]
Format = Annotated[
    str | None, typer.Option(metavar="FORMAT", help="What a text slot spells out: digits, code or email.")
]
ValuesFrom = Annotated[str | None, typer.Option(metavar="SLOT", help="Share that slot's list of values.")]


def _slot_options(context: typer.Context) -> dict[str, object]:
    return {key: context.params[key] for key in SLOT_DEFAULTS if context.params[key] is not None}


@app.command(
    "edit-slot",
    help='Change the options of a slot. The others stay; "" restores a default.\n\n'
    "Example: dst ontology edit-slot restaurant-people --max 8",
)
@app.command(
    "add-slot",
    help="Add a slot. A new domain name creates the domain.\n\n"
    'Example: dst ontology add-slot pizza-size --type categorical --description "size of the pizza"',
)
def define_slot(
    context: typer.Context,
    slot: SlotId,
    type: Type = None,
    description: Description = None,
    multiple: Multiple = None,
    dontcare: Dontcare = None,
    min: Min = None,
    max: Max = None,
    direction: Direction = None,
    hours: Hours = None,
    format: Format = None,
    values_from: ValuesFrom = None,
    db: Db = None,
    as_json: Json = False,
) -> None:
    options = _slot_options(context)
    if context.info_name == "add-slot":
        run_edit(db, as_json, lambda store: store.add_slot(slot, **options))
    elif options:
        run_edit(db, as_json, lambda store: store.edit_slot(slot, **options))
    else:
        raise InvalidInputError("Nothing to change. Give an option, such as --type or --description.")


@app.command()
def remove_slot(slot: SlotId, db: Db = None, as_json: Json = False) -> None:
    """Remove a slot and its values.

    Example: dst ontology remove-slot hotel-wifi
    """
    run_edit(db, as_json, lambda store: store.remove_slot(slot))


@app.command()
def add_domain(
    domain: DomainName, description: Description = None, db: Db = None, as_json: Json = False
) -> None:
    """Add a domain, or set the description of one.

    Example: dst ontology add-domain pizza --description "Order a pizza"
    """
    run_edit(db, as_json, lambda store: store.add_domain(domain, description or ""))


@app.command()
def remove_domain(domain: DomainName, db: Db = None, as_json: Json = False) -> None:
    """Remove a domain with its slots, values and intents.

    Example: dst ontology remove-domain taxi
    """
    run_edit(db, as_json, lambda store: store.remove_domain(domain))


@app.command()
def add_intent(
    intent: IntentId, description: Description = None, db: Db = None, as_json: Json = False
) -> None:
    """Add an intent to a domain, or set the description of one.

    Example: dst ontology add-intent restaurant-complain --description "Complain about a meal"
    """
    run_edit(db, as_json, lambda store: store.add_intent(intent, description or ""))


@app.command()
def remove_intent(intent: IntentId, db: Db = None, as_json: Json = False) -> None:
    """Remove an intent.

    Example: dst ontology remove-intent taxi-cancel
    """
    run_edit(db, as_json, lambda store: store.remove_intent(intent))


@app.command()
def revert(
    revision: Annotated[int, typer.Argument(metavar="REVISION", help="A number from dst ontology history.")],
    db: Db = None,
    as_json: Json = False,
) -> None:
    """Publish a new revision with the content of an earlier one.

    Example: dst ontology revert 1
    """

    def edit(store: "OntologyStore") -> Edit:
        with progress_bars() as progress:
            return store.revert(revision, progress)

    run_edit(db, as_json, edit)
