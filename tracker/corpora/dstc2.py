"""DSTC2: real calls about restaurants, as the live speech recogniser's top hypothesis heard them."""

import gzip
import json
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from ontology_store.schema import DONTCARE, Domain, Ontology, Slot, Value
from tracker.corpora.labels import load_json
from tracker.dialogue import Act, Corpus, Dialogue, Mention, Message

_DOMAIN = "restaurant"
_SLOTS = {
    "area": ("area", "part of town that the restaurant is in"),
    "food": ("food", "type of cuisine"),
    "pricerange": ("price_range", "how costly the restaurant is"),
    "name": ("name", "name of the restaurant"),
}
_IDS = {label: f"{_DOMAIN}-{name}" for label, (name, _) in _SLOTS.items()}
# With the listed values, these two tables are the semantic dictionary. They draw on the training split alone.
_SYNONYMS = {
    "moderate": ("moderately", "moderately priced"),
    "cheap": ("cheaper",),
    "centre": ("center", "central"),
    "north": ("northern",),
    "east": ("eastern",),
    "west": ("western",),
    "asian oriental": ("asian", "oriental"),
    "gastropub": ("gastro pub",),
    "north american": ("american",),
    "seafood": ("sea food",),
    "steakhouse": ("steak house", "steak"),
    "panasian": ("pan asian",),
    "barbeque": ("barbecue",),
}
_INDIFFERENCE = {
    "area": ("any area", "any part", "anywhere"),
    "food": ("any kind", "any type"),
    "pricerange": ("any price", "care about the price"),
}
_OFFERS = ("offer", "select", "expl-conf", "impl-conf")
_SYSTEM_ACTS = {"expl-conf": "confirm"}
_USER_ACTS = {"hello": "greet", "thankyou": "thank"}


class _Dictionary:
    """Finds the ontology's values, their synonyms and phrases for `dontcare` in a text, the longest first."""

    def __init__(self, slots: tuple[Slot, ...]) -> None:
        self._meanings = {form: (s.id, v.value) for s in slots for v in s.values for form in v.forms}
        for label, phrases in _INDIFFERENCE.items():
            self._meanings |= dict.fromkeys(phrases, (_IDS[label], DONTCARE))
        forms = "|".join(map(re.escape, sorted(self._meanings, key=len, reverse=True)))
        self._pattern = re.compile(rf"\b({forms})\b", re.IGNORECASE | re.ASCII)

    def find(self, text: str) -> Iterator[tuple[str, str, int, int]]:
        for match in self._pattern.finditer(text):
            yield *self._meanings[match[0].lower()], *match.span()


def read_dstc2(folder: Path, split: str) -> Corpus:
    """A line of the split's file is one call: `{"log": its log.json, "label": its label.json}`."""
    listed = load_json(folder / "ontology_dstc2.json")["informable"]
    slots = tuple(
        Slot(
            _DOMAIN,
            name,
            "categorical",
            about,
            values=tuple(Value(v, _SYNONYMS.get(v, ())) for v in listed[label]),
        )
        for label, (name, about) in _SLOTS.items()
    )
    dictionary = _Dictionary(slots)
    with gzip.open(folder / f"{split}.jsonl.gz") as lines:
        dialogues = tuple(_dialogue(json.loads(line), dictionary) for line in lines)
    return Corpus(Ontology((Domain(_DOMAIN, "Find a restaurant", slots),)), dialogues)


def _dialogue(call: Any, dictionary: _Dictionary) -> Dialogue:
    turns = []
    for logged, label in zip(call["log"]["turns"], call["label"]["turns"], strict=True):
        turns += [_system(logged["output"], dictionary), _user(logged["input"]["live"], label, dictionary)]
    return Dialogue(tuple(turns), call["log"]["session-id"], topic=_DOMAIN)


def _system(output: Any, dictionary: _Dictionary) -> Message:
    text, given = output.get("transcript", ""), output["dialog-acts"]
    values = {(_IDS.get(slot), value): act["act"] for act in given for slot, value in act["slots"]}
    mentions = (
        Mention(slot, value, start, end, "offered" if values[slot, value] in _OFFERS else "ignored")
        for slot, value, start, end in dictionary.find(text)
        if (slot, value) in values
    )
    acts = tuple(found for act in given for found in _system_acts(act))
    return Message("system", text, acts=acts, mentions=tuple(mentions))


def _system_acts(act: Any) -> Iterator[Act]:
    """What concerns no slot of the state, such as a phone number, goes into the act's name."""
    name = _SYSTEM_ACTS.get(act["act"], act["act"])
    if not act["slots"]:
        yield Act(name)
    for slot, value in act["slots"]:
        if name == "request":
            yield Act(name, _IDS[value])
        else:
            yield Act(name, options=({_IDS[slot]: value},)) if slot in _IDS else Act(f"{name}_{slot}")


def _user(heard: Any, label: Any, dictionary: _Dictionary) -> Message:
    text = heard["asr-hyps"][0]["asr-hyp"]
    state = {_IDS[slot]: value for slot, value in label["goal-labels"].items()}
    mentions = (
        Mention(slot, value, start, end, "stored" if state.get(slot) == value else "ignored")
        for slot, value, start, end in dictionary.find(text)
    )
    acts = [Act(_USER_ACTS.get(act["act"], act["act"])) for act in heard["slu-hyps"][0]["slu-hyp"]]
    acts += (Act("request", _IDS[s]) if s in _IDS else Act(f"request_{s}") for s in label["requested-slots"])
    return Message("user", text, acts=tuple(dict.fromkeys(acts)), state=state, mentions=tuple(mentions))
