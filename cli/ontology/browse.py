"""Commands that only look."""

from dataclasses import asdict
from typing import TYPE_CHECKING, Annotated

import typer

from cli.options import Db, Json
from cli.output import counted, listed, notice, show, show_json, show_table
from cli.stores import open_for_reading
from ontology_store.files.document import as_tree
from ontology_store.reports import revision_report, schema_report, values_report
from ontology_store.schema import Slot

if TYPE_CHECKING:
    from ontology_store.snapshot import StoreSnapshot

app = typer.Typer()


@app.command("list")
def list_ontology(
    slot: Annotated[
        str | None,
        typer.Argument(metavar="SLOT", help="List this slot's values. Given a domain, list its slots."),
    ] = None,
    limit: Annotated[
        int | None, typer.Option(min=1, metavar="N", help="Show at most this many values.")
    ] = None,
    db: Db = None,
    as_json: Json = False,
) -> None:
    """List the slots and intents, or one slot's values.

    Example: dst ontology list restaurant-food
    """
    with open_for_reading(db) as store:
        ontology = store.snapshot()
        if slot is None or slot in ontology.domains:
            _list_schema(ontology, slot, as_json)
        else:
            _list_values(ontology, slot, limit, as_json)


def _kind(slot: Slot) -> str:
    """The type with its options, as in "number, min 1, max 12"."""
    options = {
        key: given for key, given in as_tree(slot).items() if key not in ("name", "description", "type")
    }
    shown = (
        key if given is True else f"no {key}" if given is False else f"{key} {_joined(given)}"
        for key, given in options.items()
    )
    return ", ".join((slot.type, *shown))


def _joined(option: object) -> object:
    return "-".join(option) if isinstance(option, list) else option


def _list_schema(ontology: "StoreSnapshot", only: str | None, as_json: bool) -> None:
    domains = [domain for domain in ontology.domains.values() if only in (None, domain.name)]
    if as_json:
        show_json(schema_report(ontology, domains))
        return
    rows: list[tuple[object, ...]] = []
    for domain in domains:
        rows.append((domain.name, "domain", "", domain.description))
        rows += [(f"  {s.id}", _kind(s), ontology.count(s.id) or "", s.description) for s in domain.slots]
        rows += [(f"  {intent.id}", "intent", "", intent.description) for intent in domain.intents]
    if rows:
        show_table(("name", "type", "values", "description"), rows)
    else:
        notice("The ontology is empty. To fill it: dst ontology import FILE")


def _list_values(ontology: "StoreSnapshot", name: str, limit: int | None, as_json: bool) -> None:
    held = ontology.values(name)
    slot, values = ontology.slots[name], held.head(limit or len(held))
    if as_json:
        show_json(values_report(ontology, name, values))
        return
    show(f"{slot.id} ({_kind(slot)}): {counted(len(held), 'value')}")
    if values:
        show_table(("value", "synonyms", "id"), ((v.value, listed(v.synonyms), v.id or "") for v in values))


@app.command()
def search(
    text: Annotated[str, typer.Argument(metavar="TEXT", help="Words that a user might say.")],
    slot: Annotated[str | None, typer.Option(metavar="SLOT", help="Search only this slot.")] = None,
    limit: Annotated[int, typer.Option(min=1, metavar="N", help="Show at most this many.")] = 10,
    db: Db = None,
    as_json: Json = False,
) -> None:
    """Find listed values by their words, a near spelling or a near meaning.

    Example: dst ontology search "raw fish" --slot restaurant-food
    """
    with open_for_reading(db) as store:
        matches = store.search(text, slot, limit)
    if as_json:
        show_json([asdict(match) for match in matches])
    elif matches:
        rows = (
            (m.slot, m.value, "" if m.form == m.value else m.form, m.how, f"{m.score:.2f}") for m in matches
        )
        show_table(("slot", "value", "synonym", "found by", "score"), rows)
    else:
        notice("There are no listed values to search.")


@app.command()
def history(
    limit: Annotated[int | None, typer.Option(min=1, metavar="N", help="Show at most this many.")] = None,
    db: Db = None,
    as_json: Json = False,
) -> None:
    """List the revisions, newest first.

    Example: dst ontology history --limit 5
    """
    with open_for_reading(db) as store:
        revisions = store.history(limit)
    if as_json:
        show_json(list(map(revision_report, revisions)))
    else:
        rows = (
            (r.number, f"{r.time:%Y-%m-%d %H:%M}", r.added, r.changed, r.removed, r.summary)
            for r in revisions
        )
        show_table(("revision", "time (UTC)", "added", "changed", "removed", "edit"), rows)
