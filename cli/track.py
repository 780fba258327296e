"""`dst track`."""

import sys
from contextlib import nullcontext
from typing import TYPE_CHECKING, Annotated

import typer

from cli.options import Db, Json
from cli.output import notice, progress_bars, show, show_json, text
from cli.stores import open_for_tracking
from cli.tracking import Explain, MinConfidence, ModelFolder, show_state, show_turns
from ontology_store.changes import no_progress

if TYPE_CHECKING:
    from tracker import DialogueResult, Tracker
    from tracker.dialogue_files import Entry


def track(
    file: Annotated[
        str,
        typer.Argument(
            metavar="FILE", help="Dialogues or chat logs, as JSON or JSON Lines; - is standard input."
        ),
    ],
    model: ModelFolder = None,
    explain: Explain = False,
    min_confidence: MinConfidence = 0,
    db: Db = None,
    as_json: Json = False,
) -> None:
    """Show what each user turn changes, with its evidence, and the final state.

    A dialogue: {"turns": [{"speaker": "user", "text": "a table for two"}]}

    Example: dst track dialogue.json --explain

    Example: dst track chats.jsonl --json > states.jsonl
    """
    from tracker import Tracker
    from tracker.dialogue_files import Entry, read_entries

    found, entries = read_entries(file), []
    for item in found:
        if isinstance(item, Entry):
            entries.append(item)
        else:
            notice(item.message, "red")
    tracked = 0
    if entries:
        with open_for_tracking(db) as store:
            tracked = _track(Tracker(store, model, min_confidence), entries, explain, as_json)
    if tracked < len(found):
        if len(found) > 1:
            notice(f"Tracked {tracked:,} of {len(found):,} dialogues. Mend the others, named above.", "red")
        raise typer.Exit(1)


def _track(tracker: "Tracker", entries: list["Entry"], explain: bool, as_json: bool) -> int:
    """Print each result as it comes, and give their number."""
    from tracker.dialogue_files import CHUNK, Problem, track_entries

    # On a terminal the results are the progress, and a bar would write over them.
    needs_bar = len(entries) > CHUNK and not sys.stdout.isatty()
    tracked = 0
    with progress_bars() if needs_bar else nullcontext(no_progress) as progress:
        progress("Tracking", 0, len(entries))
        for done, (entry, result) in enumerate(track_entries(tracker, entries), 1):
            progress("Tracking", done, len(entries))
            if isinstance(result, Problem):
                notice(result.message, "red")
                continue
            if as_json:
                show_json(result.to_dict())
            else:
                _show(entry, result, explain, first=not tracked)
            tracked += 1
    return tracked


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
