"""WOZ 2.0 in English: one restaurant domain with three slots."""

from pathlib import Path
from typing import Any

from ontology_store.schema import Domain, Ontology, Slot, Value
from tracker.corpora.labels import AREAS, PRICE_RANGES, load_json
from tracker.dialogue import Act, Corpus, Dialogue, Message

_DOMAIN = "restaurant"
_SLOT_IDS = {name: f"{_DOMAIN}-{name.replace(' ', '_')}" for name in ("area", "food", "price range")}
_SPELLINGS = {"center": "centre", "east side": "east"}


def read_woz(folder: Path, split: str) -> Corpus:
    foods = load_json(folder / "ontology_dstc2_en.json")["informable"]["food"]
    slots = (
        Slot(_DOMAIN, "area", "categorical", "part of town that the restaurant is in", values=AREAS),
        Slot(_DOMAIN, "food", "entity", "type of cuisine", values=tuple(map(Value, foods))),
        Slot(_DOMAIN, "price_range", "categorical", "how costly the restaurant is", values=PRICE_RANGES),
    )
    entries = load_json(folder / f"woz_{'validate' if split == 'dev' else split}_en.json")
    return Corpus(Ontology((Domain(_DOMAIN, "Find a restaurant", slots),)), tuple(map(_dialogue, entries)))


def _dialogue(entry: Any) -> Dialogue:
    turns = []
    for turn in entry["dialogue"]:
        if text := turn["system_transcript"].strip():
            # A bare name is a question. A pair is a value put up for confirmation.
            asked = (_SLOT_IDS.get(act) for act in turn["system_acts"] if isinstance(act, str))
            turns.append(Message("system", text, acts=tuple(Act("request", slot) for slot in asked if slot)))
        turns.append(_user(turn))
    return Dialogue(tuple(turns), str(entry["dialogue_idx"]), topic=_DOMAIN)


def _user(turn: Any) -> Message:
    pairs = [
        (name.strip(), value.strip()) for belief in turn["belief_state"] for name, value in belief["slots"]
    ]
    state = {_SLOT_IDS[name]: _SPELLINGS.get(value, value) for name, value in pairs if name in _SLOT_IDS}
    asked = dict.fromkeys(
        _SLOT_IDS.get(value.strip()) for name, value in turn["turn_label"] if name == "request"
    )
    requests = tuple(Act("request", slot) for slot in asked)
    return Message("user", turn["transcript"].strip(), acts=requests or None, state=state)
