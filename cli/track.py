"""`dst track`."""

import sys
from collections.abc import Iterable
from contextlib import ExitStack, closing, nullcontext
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from cli.options import Db, Device, Encoding, Json
from cli.output import notice, progress_bars, show, show_json, text
from cli.stores import location_of, open_for_tracking, uses_starter
from cli.tracking import Explain, MinConfidence, ModelFolder, show_state, show_turns
from ontology_store.changes import no_progress

if TYPE_CHECKING:
    from tracker import DialogueResult
    from tracker.dialogue_files import Entry
    from tracker.integrations.logs import Item, Outcome


def track(
    file: Annotated[
        str,
        typer.Argument(
            metavar="FILE",
            help="Dialogues or chat logs, as JSON or JSON Lines, or a folder of them; - is standard input.",
        ),
    ],
    encoding: Encoding = "utf-8",
    model: ModelFolder = None,
    device: Device = "cpu",
    explain: Explain = False,
    min_confidence: MinConfidence = 0,
    ray: Annotated[
        str | None,
        typer.Option(
            metavar="ADDRESS",
            help="Track on a Ray cluster: its head's HOST:PORT, auto to find it, or local to start one here.",
        ),
    ] = None,
    db: Db = None,
    as_json: Json = False,
) -> None:
    """Show what each user turn changes, with its evidence, and the final state.

    A dialogue: {"turns": [{"speaker": "user", "text": "a table for two"}]}

    Example: dst track dialogue.json --explain

    Example: dst track logs/ --ray auto --json > states.jsonl
    """
    from tracker.dialogue_files import CHUNK, Problem
    from tracker.integrations.logs import log_parts, read_parts

    parts = log_parts(file, encoding)
    is_folder = any(isinstance(part, Path) for part in parts)
    # On a terminal the results are the progress, and a bar would write over them.
    needs_bar = (is_folder or len(parts) > CHUNK) and not sys.stdout.isatty()
    with progress_bars() if needs_bar else nullcontext(no_progress) as progress, ExitStack() as stack:
        # A file with nothing but faults is reported without loading a store or a model.
        outcomes: Iterable[Outcome] = [part for part in parts if isinstance(part, Problem)]
        if outcomes != parts:
            outcomes = _start(stack, read_parts(parts, encoding, progress), db, model, min_confidence, ray)
        tracked, failed = _report(outcomes, explain, as_json, is_folder)
    if failed:
        if tracked + failed > 1:
            notice(f"Tracked {tracked:,} of {tracked + failed:,}. Mend the others, named above.", "red")
        raise typer.Exit(1)


def _start(
    stack: ExitStack,
    items: Iterable["Item"],
    db: str | None,
    model: str | None,
    min_confidence: float,
    ray: str | None,
) -> Iterable["Outcome"]:
    from tracker import Tracker
    from tracker.integrations.logs import track_here
    from tracker.tracker import Pinned

    location = None if uses_starter(db) else location_of(db)
    ontology = stack.enter_context(open_for_tracking(db, model)).snapshot()
    # For a cluster too, so that a bad model or option is reported before any work is sent.
    tracker = Tracker(Pinned(ontology), model, min_confidence)
    if ray is None:
        return track_here(tracker, items)
    from tracker.integrations.ray_cluster import joined

    stack.enter_context(joined(ray))
    from tracker.integrations.ray_data import Job, track_on_ray

    job = Job(location, ontology.contents.head, model, min_confidence)
    return stack.enter_context(closing(track_on_ray(job, items)))


def _report(outcomes: Iterable["Outcome"], explain: bool, as_json: bool, sources: bool) -> tuple[int, int]:
    """Print each outcome as it comes, and count the results and the problems."""
    from tracker.dialogue_files import Problem

    tracked = failed = 0
    for outcome in outcomes:
        if isinstance(outcome, Problem):
            notice(outcome.message, "red")
            failed += 1
            continue
        entry, result = outcome
        if as_json:
            origin = {"source": entry.place if sources else None, "entry": entry.number}
            show_json({key: item for key, item in origin.items() if item} | result.to_dict())
        else:
            _show(entry, result, explain, first=not tracked)
        tracked += 1
    return tracked, failed


def _show(entry: "Entry", result: "DialogueResult", explain: bool, first: bool) -> None:
    if not first:
        show("")
    show(text(f"Dialogue {result.id}" if result.id else entry.place, "bold"))
    if not result.turns:
        show("The user says nothing.")
        return
    messages = entry.dialogue.turns
    positions = [position for position, message in enumerate(messages) if message.speaker == "user"]
    show_turns(list(zip(positions, result.turns, strict=True)), [m.text for m in messages], explain)
    show("")
    show_state(result.turns[-1].state)
