"""Options that several commands take."""

from typing import Annotated

import typer

Db = Annotated[
    str | None,
    typer.Option(
        "--db",
        envvar="DST_DB",
        metavar="PATH_OR_URL",
        help="The store. By default, dst.db in the current folder.",
    ),
]
Json = Annotated[bool, typer.Option("--json", help="Print the result as JSON.")]
SlotId = Annotated[str, typer.Argument(metavar="SLOT", help="A slot's id, such as restaurant-food.")]
