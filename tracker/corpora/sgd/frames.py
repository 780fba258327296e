"""SGD's labels as its own scorer takes them, with every wording that a state leaves out."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from tracker.corpora.labels import load_json


@dataclass(frozen=True, slots=True)
class Frame:
    """The label of one service in one user turn: every accepted wording of each filled slot."""

    service: str
    variants: Mapping[str, Sequence[str]]


@dataclass(frozen=True, slots=True)
class Frames:
    by_dialogue: Mapping[str | None, Sequence[Sequence[Frame]]]
    """For each dialogue's id, the frames of each of its user turns."""
    categorical: frozenset[str]
    """By the schema, so with the slots that the reader types as numbers or booleans."""
    seen: frozenset[str]
    """The services of the training split."""


def raw_dialogues(folder: Path) -> Iterator[Any]:
    return (entry for path in sorted(folder.glob("dialogues_*.json")) for entry in load_json(path))


def read_frames(folder: Path, split: str) -> Frames:
    seen = frozenset(service["service_name"] for service in load_json(folder / "train" / "schema.json"))
    categorical = frozenset(
        f"{service['service_name']}-{slot['name']}"
        for service in load_json(folder / split / "schema.json")
        for slot in service["slots"]
        if slot["is_categorical"]
    )
    by_dialogue = {entry["dialogue_id"]: _user_frames(entry) for entry in raw_dialogues(folder / split)}
    return Frames(by_dialogue, categorical, seen)


def _user_frames(entry: Any) -> list[list[Frame]]:
    return [list(map(_frame, turn["frames"])) for turn in entry["turns"] if turn["speaker"] == "USER"]


def _frame(raw: Any) -> Frame:
    service = raw["service"]
    return Frame(service, {f"{service}-{name}": said for name, said in raw["state"]["slot_values"].items()})
