"""`dst serve`."""

from pathlib import Path
from typing import Annotated

import typer

from cli.options import Db, Device
from cli.output import counted, notice
from cli.stores import announce_starter, location_of, open_for_editing, open_for_tracking, uses_starter
from cli.tracking import MinConfidence, ModelFolder
from ontology_store.errors import InvalidInputError

_TEN_YEARS = 10 * 365 * 86_400

Host = Annotated[
    str, typer.Option(metavar="H", help="The address to listen on. Beyond loopback, set a token.")
]
Port = Annotated[int, typer.Option(min=0, max=65535, metavar="P", help="With 0, any free port.")]
Workers = Annotated[int, typer.Option(min=1, metavar="N", help="Processes. One a core gives the most turns.")]
Threads = Annotated[
    int | None,
    typer.Option(min=1, metavar="N", help="For each worker's model. By default, its share of cores."),
]
SessionTtl = Annotated[
    int,
    typer.Option(
        min=1, max=_TEN_YEARS, metavar="SECONDS", help="How long a session outlives its last write."
    ),
]
Queue = Annotated[
    int,
    typer.Option(min=0, metavar="N", help="Requests of one kind that may wait in a worker. More get 503."),
]
TrackToken = Annotated[
    str | None, typer.Option(envvar="DST_TRACK_TOKEN", metavar="TOKEN", help="Allows turns and sessions.")
]
EditToken = Annotated[
    str | None, typer.Option(envvar="DST_EDIT_TOKEN", metavar="TOKEN", help="Allows edits of the ontology.")
]
AllowHost = Annotated[
    list[str] | None, typer.Option(metavar="NAME", help="A name under which clients reach the server.")
]
AllowOrigin = Annotated[
    list[str] | None, typer.Option(metavar="URL", help="An origin whose pages may call the server.")
]


def serve(
    host: Host = "127.0.0.1",
    port: Port = 8000,
    workers: Workers = 1,
    threads: Threads = None,
    model: ModelFolder = None,
    device: Device = "cpu",
    min_confidence: MinConfidence = 0,
    session_ttl: SessionTtl = 86_400,
    queue: Queue = 128,
    track_token: TrackToken = None,
    edit_token: EditToken = None,
    allow_host: AllowHost = None,
    allow_origin: AllowOrigin = None,
    db: Db = None,
) -> None:
    """Serve turns, sessions and edits over HTTP. The routes are described at /docs.

    Example: dst serve --workers 2
    """
    from tracker.service import server
    from tracker.service.settings import Settings

    settings = Settings(
        location_of(db),
        host=host,
        port=port,
        workers=workers,
        threads=threads,
        model=model,
        min_confidence=min_confidence,
        session_ttl=session_ttl,
        queue=queue,
        track_token=track_token,
        edit_token=edit_token,
        allowed_hosts=tuple(name.lower() for name in allow_host or ()),
        allowed_origins=tuple(origin.lower().removesuffix("/") for origin in allow_origin or ()),
    )
    if not 0 <= min_confidence <= 1:
        raise InvalidInputError(f"The minimum confidence is {min_confidence}. Give a number from 0 to 1.")
    name = _prepare(db, model)
    if not server.serve(
        settings, lambda url: notice(f"Serving {name} on {url} with {counted(workers, 'worker')}.")
    ):
        raise typer.Exit(1)


def _prepare(db: str | None, model: str | None) -> str:
    """Fail here, once and plainly, and not in each worker. Gives the store's name."""
    from ontology_store.editing.editor import starter
    from tracker.models.description import SHIPPED, read_description

    # Sessions and workers need a file to share, so the starter cannot stay in memory as it does for `track`.
    if uses_starter(db):
        with open_for_editing(db) as store:
            store.import_ontology(starter())
        announce_starter(store)
    with open_for_tracking(db, model) as store:
        # This also downloads the encoder, if need be.
        read_description(Path(model) if model else SHIPPED, store.encoder)
        return store.name
