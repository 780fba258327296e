"""Joint goal accuracy on the Schema-Guided Dialogue corpus, from text alone, by its own rule for frames.

python -m benchmarks.sgd FOLDER --split test

The tracker gets each turn's services and no system acts. The ontology lists no value of an open slot. SGD's
schema gives open slots no type, so which of them are dates, times or numbers is read from the split.
"""

from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import datetime
from math import prod
from pathlib import Path
from random import Random
from statistics import fmean
from typing import Any

import typer
from rapidfuzz.fuzz import token_sort_ratio
from rapidfuzz.utils import default_process

from benchmarks.common import Limit, store_of
from ontology_store.schema import DONTCARE, Ontology, Slot
from tracker import Tracker
from tracker.context import Held, HeldState
from tracker.context_data import load_context
from tracker.corpora import read_corpus
from tracker.corpora.labels import load_json
from tracker.dialogue import Dialogue, Message
from tracker.dialogue_files import CHUNK
from tracker.models.description import SHIPPED

# The day on which every dialogue of the corpus takes place.
_NOW = datetime(2019, 3, 1, 9)


@dataclass(frozen=True, slots=True)
class Frame:
    """The label of one service in one user turn: every accepted wording of each filled slot."""

    service: str
    variants: Mapping[str, Sequence[str]]


def score_frame(frame: Frame, state: HeldState, categorical: Collection[str]) -> float:
    """The product of the slots' scores. Other services' slots play no part."""
    held = {slot: values[0] for slot, values in state.items() if slot.partition("-")[0] == frame.service}
    if held.keys() != frame.variants.keys():
        return 0.0
    return prod(_score_slot(held[slot], frame.variants[slot], slot in categorical) for slot in held)


def _score_slot(held: Held, variants: Sequence[str], is_categorical: bool) -> float:
    if is_categorical:
        return float(held.value.lower() == variants[0].lower())
    words = DONTCARE if held.value == DONTCARE else held.said or held.value
    # The published scorer's ratio is a whole per cent.
    return max(round(token_sort_ratio(words, gold, processor=default_process)) for gold in variants) / 100


def without_gathered_values(ontology: Ontology) -> Ontology:
    """The reader lists an entity slot's values from the labels, which would give the answers away."""

    def emptied(slot: Slot) -> Slot:
        return replace(slot, values=()) if slot.type == "entity" else slot

    return Ontology(tuple(replace(d, slots=tuple(map(emptied, d.slots))) for d in ontology.domains))


def text_alone(entry: Any) -> Dialogue:
    """The words of a raw dialogue, and the services of each user turn."""
    turns = []
    for turn in entry["turns"]:
        if turn["speaker"] == "USER":
            services = tuple(frame["service"] for frame in turn["frames"])
            turns.append(Message("user", turn["utterance"], domains=services))
        else:
            turns.append(Message("system", turn["utterance"]))
    return Dialogue(tuple(turns), entry["dialogue_id"], _NOW)


def gold_frames(entry: Any) -> list[list[Frame]]:
    """The frames of each user turn of a raw dialogue."""
    return [list(map(_frame, turn["frames"])) for turn in entry["turns"] if turn["speaker"] == "USER"]


def _frame(raw: Any) -> Frame:
    service = raw["service"]
    return Frame(service, {f"{service}-{name}": said for name, said in raw["state"]["slot_values"].items()})


def _tracked(tracker: Tracker, entries: Sequence[Any]) -> Iterator[tuple[Frame, HeldState]]:
    for start in range(0, len(entries), CHUNK):
        chunk = entries[start : start + CHUNK]
        results = tracker.track(text_alone(entry) for entry in chunk)
        for entry, result in zip(chunk, results, strict=True):
            for frames, turn in zip(gold_frames(entry), result.turns, strict=True):
                state = load_context(turn.context).state
                yield from ((frame, state) for frame in frames)


def _categorical_slots(schema: Sequence[Any]) -> set[str]:
    return {
        f"{s['service_name']}-{slot['name']}" for s in schema for slot in s["slots"] if slot["is_categorical"]
    }


def main(
    folder: Path,
    split: str = "test",
    limit: Limit = None,
    model: Path = SHIPPED,
) -> None:
    ontology = without_gathered_values(read_corpus("sgd", folder, split).ontology)
    categorical = _categorical_slots(load_json(folder / split / "schema.json"))
    seen = {service["service_name"] for service in load_json(folder / "train" / "schema.json")}
    paths = sorted((folder / split).glob("dialogues_*.json"))
    entries = [entry for path in paths for entry in load_json(path)]
    entries = Random(0).sample(entries, len(entries))[:limit]
    scores: dict[str, list[float]] = {"All": [], "Seen": [], "Unseen": []}
    with store_of(ontology) as store:
        for frame, state in _tracked(Tracker(store, model), entries):
            for group in ("All", "Seen" if frame.service in seen else "Unseen"):
                scores[group].append(score_frame(frame, state, categorical))
    print(f"Joint goal accuracy on {len(entries)} dialogues from {len(paths)} {split} files")
    for group, found in scores.items():
        print(
            f"{group} services: " + (f"{fmean(found):.1%} of {len(found)} frames" if found else "no frames")
        )


if __name__ == "__main__":
    typer.run(main)
