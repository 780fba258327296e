"""The `dst` command. Each subcommand imports what is slow only when it runs."""

import io
import os
import sys
from typing import Annotated

import typer

from cli import ontology
from cli.attention import attention
from cli.chat import chat
from cli.evaluate import evaluate
from cli.group import Group
from cli.migrate import migrate
from cli.output import notice, show
from cli.reindex import reindex
from cli.serve import serve
from cli.track import track
from cli.train import train
from ontology_store.errors import DstError

_INTERRUPTED = 130

app = typer.Typer(cls=Group, no_args_is_help=True, add_completion=False, pretty_exceptions_enable=False)
app.add_typer(ontology.app, name="ontology")
app.command()(track)
app.command()(chat)
app.command()(attention)
app.command("eval")(evaluate)
app.command()(reindex)
app.command()(train)
app.command()(serve)
app.command()(migrate)


def _show_version(asked: bool) -> None:
    if asked:
        from importlib.metadata import version

        show(f"dst {version('ontology-dst')}")
        raise typer.Exit


@app.callback()
def _dst(
    version: Annotated[
        bool, typer.Option("--version", callback=_show_version, is_eager=True, help="Show the version.")
    ] = False,
) -> None:
    """Track what a user wants through a dialogue, against an ontology that you can edit at any time.

    Example: dst ontology add-value restaurant-food korean
    """


def main() -> None:
    if isinstance(sys.stdout, io.TextIOWrapper):
        # A terminal that lacks a character of the user's gets an escape, not a traceback.
        sys.stdout.reconfigure(errors="backslashreplace")
    try:
        try:
            app(prog_name="dst")
        finally:
            sys.stdout.flush()
    except DstError as error:
        notice(str(error), "red")
        sys.exit(1)
    except KeyboardInterrupt:
        sys.exit(_INTERRUPTED)
    except BrokenPipeError:
        # Or Python would try the pipe again as it exits, and complain.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        sys.exit(1)


if __name__ == "__main__":
    main()
