"""`dst ontology suggest`. Of the logs, only the counts of what was missed stay in memory."""

import os
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from ontology_store.changes import Progress, no_progress
from ontology_store.files.tables.delimited import dump_table
from tracker.dialogue import Dialogue
from tracker.dialogue_files import Problem
from tracker.integrations.logs import log_parts, read_parts, track_here
from tracker.models.base import Model
from tracker.results import DialogueResult
from tracker.suggesting.grouping import Suggestion, Why, group_spellings, why_missed
from tracker.tracker import Pinned, Tracker

if TYPE_CHECKING:
    from ontology_store import OntologyStore


@dataclass(frozen=True, slots=True)
class Suggestions:
    dialogues: int
    values: tuple[Suggestion, ...]
    """What a list could take, the most often said first."""
    left_out: tuple[Suggestion, ...]
    """What was rejected too, but would be wrong as a value."""
    problems: tuple[str, ...]
    """The entries of the logs that could not be read or tracked."""

    def to_csv(self) -> str:
        """`values` as a table for `import`, which reads the first three columns alone."""
        header = ("slot", "value", "synonyms", "count", "nearest", "also spelt")
        rows = (
            (each.slot, each.value, "", str(each.count), each.nearest or "", " | ".join(each.also_spelt))
            for each in self.values
        )
        return dump_table([header, *rows], ",")


def suggest_values(
    store: "OntologyStore",
    logs: str | os.PathLike[str],
    model: Model | str | Path | None = None,
    *,
    min_count: int = 1,
    encoding: str = "utf-8",
    progress: Progress = no_progress,
) -> Suggestions:
    """Track a file or a folder of dialogues against one revision. The store is not changed."""
    ontology, items = store.snapshot(), read_parts(log_parts(logs, encoding), encoding, progress)
    said: defaultdict[tuple[str, Why], Counter[str]] = defaultdict(Counter)
    dialogues, problems = 0, []
    for outcome in track_here(Tracker(Pinned(ontology), model), items):
        if isinstance(outcome, Problem):
            problems.append(outcome.message)
            continue
        dialogues += 1
        for slot, text, reason in _missed(outcome[0].dialogue, outcome[1]):
            said[why_missed(ontology, slot, text, reason)][text] += 1
    found = [
        suggestion
        for (slot, reason), counts in said.items()
        for suggestion in group_spellings(ontology, store.encoder, slot, reason, counts, min_count)
    ]
    found.sort(key=lambda each: (-each.count, each.slot, each.value))
    values = tuple(each for each in found if each.reason == "unlisted")
    left_out = tuple(each for each in found if each.reason != "unlisted")
    return Suggestions(dialogues, values, left_out, tuple(problems))


def _missed(dialogue: Dialogue, result: DialogueResult) -> Iterator[tuple[str, str, Why]]:
    """Only the user's own words count: not a bot's offer, nor a value carried over from another slot."""
    users = {position for position, message in enumerate(dialogue.turns) if message.speaker == "user"}
    for turn in result.turns:
        for change in turn.changes:
            is_new = change.op in ("set", "add") and change.listed is False
            if is_new and change.value and change.evidence and change.evidence.turn in users:
                yield change.slot, change.value, "unlisted"
        for item in turn.rejected:
            if item.evidence and item.evidence.turn in users:
                yield item.slot, " ".join(item.text.split()), item.reason
