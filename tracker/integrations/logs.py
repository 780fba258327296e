"""A job over a file or a folder of logs. One process and a cluster share its chunks, so that they agree."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from datetime import datetime
from pathlib import Path

from ontology_store.errors import InvalidInputError
from ontology_store.sql.batching import batches
from tracker.dialogue_files import CHUNK, Entry, Problem, read_entries, track_entries
from tracker.results import DialogueResult
from tracker.tracker import Tracker

Item = Entry | Problem
Outcome = tuple[Entry, DialogueResult] | Problem

_SUFFIXES = (".json", ".jsonl", ".ndjson")


def log_files(folder: Path) -> list[Path]:
    """At any depth, in the order of their paths."""
    if not (files := list(_walk(folder))):
        raise InvalidInputError(f"{folder} holds no logs. Their names must end in {', '.join(_SUFFIXES)}.")
    return files


def _walk(folder: Path) -> Iterator[Path]:
    """Not `rglob`, which would pass over a folder that it may not read in silence."""
    try:
        paths = sorted(folder.iterdir())
    except OSError as error:
        raise InvalidInputError(f"Cannot read {folder}: {error.strerror}. Check its permissions.") from None
    # A store's index folder has JSON files too.
    for path in (path for path in paths if not path.name.startswith(".") and path.suffix != ".index"):
        if path.is_dir() and not path.is_symlink():
            yield from _walk(path)
        elif path.suffix.lower() in _SUFFIXES:
            yield path


def read_logs(files: Iterable[Path]) -> Iterator[Item]:
    """One file is in memory at a time. One that cannot be read is a problem, and costs the others nothing."""
    for file in files:
        try:
            yield from read_entries(file)
        except InvalidInputError as error:
            yield Problem(str(error))


def in_chunks(items: Iterable[Item]) -> Iterator[list[Item]]:
    """Dialogues with no `now` all get the job's start, since other machines have other clocks and zones."""
    start = datetime.now()

    def timed(entry: Entry) -> Entry:
        return replace(entry, dialogue=replace(entry.dialogue, now=entry.dialogue.now or start))

    return batches((timed(item) if isinstance(item, Entry) else item for item in items), CHUNK)


def track_chunk(tracker: Tracker, chunk: Sequence[Item]) -> Iterator[Outcome]:
    tracked = track_entries(tracker, [item for item in chunk if isinstance(item, Entry)])
    for item in chunk:
        if isinstance(item, Problem):
            yield item
        else:
            entry, result = next(tracked)
            yield result if isinstance(result, Problem) else (entry, result)


def track_here(tracker: Tracker, items: Iterable[Item]) -> Iterator[Outcome]:
    for chunk in in_chunks(items):
        yield from track_chunk(tracker, chunk)
