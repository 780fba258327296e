"""A job over a file or a folder of logs. One process and a cluster share its chunks, so that they agree."""

import os
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from datetime import datetime
from pathlib import Path

from ontology_store.changes import Progress
from ontology_store.errors import InvalidInputError
from ontology_store.sql.batching import batches
from tracker.dialogue_files import CHUNK, Entry, Problem, read_entries, read_files, track_entries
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


def log_parts(source: str | os.PathLike[str], encoding: str) -> Sequence[Path | Item]:
    """A folder's files, or one file's entries."""
    is_folder = os.fspath(source) not in ("", "-") and Path(source).is_dir()
    return log_files(Path(source)) if is_folder else read_entries(source, encoding=encoding)


def read_parts(parts: Sequence[Path | Item], encoding: str, progress: Progress) -> Iterator[Item]:
    for done, part in enumerate(parts, 1):
        yield from read_files([part], encoding) if isinstance(part, Path) else [part]
        progress("Files" if isinstance(part, Path) else "Tracking", done, len(parts))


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
