"""Options that several commands take."""

import os
from typing import Annotated, Literal

import typer

from ontology_store import device


def _use_device(name: str) -> str:
    """Through the environment, so that it reaches the encoder, the index, and any worker process."""
    os.environ[device.VARIABLE] = name
    if device.on_gpu():
        from ontology_store.runtime import check_device

        check_device()
    return name


Db = Annotated[
    str | None,
    typer.Option(
        "--db",
        envvar="DST_DB",
        metavar="PATH_OR_URL",
        help="The store. By default, dst.db in the current folder.",
    ),
]
Device = Annotated[
    Literal["cpu", "cuda"],
    typer.Option(envvar=device.VARIABLE, callback=_use_device, help="Where to encode, search and track."),
]
Encoding = Annotated[str, typer.Option(metavar="NAME", help="The file's encoding, such as cp1252 or utf-16.")]
Json = Annotated[bool, typer.Option("--json", help="Print the result as JSON.")]
SlotId = Annotated[str, typer.Argument(metavar="SLOT", help="A slot's id, such as restaurant-food.")]
