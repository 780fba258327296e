"""Any data set in ConvLab-3's unified format, as its `data.zip` or unpacked."""

import json
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any
from zipfile import ZipFile

from ontology_store.schema import Ontology, Slot
from tracker.corpora.labels import commonest_values, first_choice, load_json, opening_domain, with_slots
from tracker.dialogue import Act, Corpus, Dialogue, Message
from tracker.integrations.convlab import convlab_ontology

_SlotIds = Mapping[tuple[str, str], str]
"""Our id for each domain and slot, as the data set names them."""

_FILES = ("ontology.json", "dialogues.json")
_SPLITS = {"train": "train", "dev": "validation", "test": "test"}


def read_convlab(folder: Path, split: str) -> Corpus:
    tree, entries = _load(folder)
    ontology = convlab_ontology(tree)
    names = ((domain, name) for domain, slots in tree["state"].items() for name in slots)
    ids = dict(zip(names, ontology.slots, strict=True))

    def dialogues(part: str) -> tuple[Dialogue, ...]:
        return tuple(_dialogue(entry, ids) for entry in entries if entry["data_split"] == _SPLITS[part])

    training = dialogues("train")
    return Corpus(_with_values(ontology, training), training if split == "train" else dialogues(split))


def _load(folder: Path) -> list[Any]:
    if (folder / _FILES[0]).exists():
        return [load_json(folder / name) for name in _FILES]
    with ZipFile(folder / "data.zip") as archive:
        return [json.loads(archive.read(f"data/{name}")) for name in _FILES]


def _dialogue(entry: Any, ids: _SlotIds) -> Dialogue:
    repair = entry["data_split"] == "train"
    turns = tuple(
        _user(t, ids, repair) if t["speaker"] == "user" else _system(t, ids) for t in entry["turns"]
    )
    return Dialogue(turns, entry["dialogue_id"], topic=opening_domain(turns))


def _user(turn: Any, ids: _SlotIds, repair: bool) -> Message:
    """A label that gives alternatives is cut to one for training. To be scored by, it stands as it is."""
    if "state" not in turn:
        return Message("user", turn["utterance"])
    state = {
        ids[domain, name]: value
        for domain, cells in turn["state"].items()
        for name, cell in cells.items()
        if (value := first_choice(cell) if repair else cell.strip())
    }
    return Message("user", turn["utterance"], state=state)


def _system(turn: Any, ids: _SlotIds) -> Message:
    if "dialogue_acts" not in turn:
        return Message("system", turn["utterance"])
    acts = (act for kind in turn["dialogue_acts"].values() for act in kind)
    asked = dict.fromkeys(ids.get((act["domain"], act["slot"])) for act in acts if act["intent"] == "request")
    return Message("system", turn["utterance"], acts=tuple(Act("request", slot) for slot in asked if slot))


def _with_values(ontology: Ontology, training: Sequence[Dialogue]) -> Ontology:
    """The format lists a few samples at most for an open slot, so the training labels add to them."""
    said: defaultdict[str, Counter[str]] = defaultdict(Counter)
    for dialogue in training:
        # A value counts once a dialogue, however many turns hold it.
        for slot, value in dict.fromkeys(pair for t in dialogue.turns for pair in (t.state or {}).items()):
            said[slot][str(value)] += 1

    def filled(slot: Slot) -> Slot:
        if slot.type != "entity":
            return slot
        return replace(slot, values=commonest_values(Counter(v.value for v in slot.values) + said[slot.id]))

    return with_slots(ontology, filled)
