"""The SNIPS 2017 benchmark: single requests with spans. Each of its intents is a domain."""

from pathlib import Path
from typing import Any

from ontology_store.schema import Domain, Ontology, Slot, SlotType
from tracker.corpora.labels import load_json
from tracker.corpora.single_turns import in_split, labelled_turn, with_values
from tracker.dialogue import Corpus, Dialogue, Message

_TYPES: dict[str, SlotType] = {
    "party_size_number": "number",
    "rating_value": "number",
    "best_rating": "number",
    "party_size_description": "text",
}
# One label covers dates, times, meals and seasons, which no slot type holds together.
_UNTYPABLE = "timeRange"
_DESCRIPTIONS = {
    "best_rating": "top of the rating scale",
    "condition_description": "kind of weather asked about",
    "condition_temperature": "how hot or cold",
    "current_location": "words for where the user is",
    "entity_name": "title of the music to add",
    "geographic_poi": "park or natural landmark",
    "location_name": "name of the cinema",
    "music_item": "kind of item, such as a song or an album",
    "object_location_type": "kind of venue",
    "object_name": "title of the work",
    "object_part_of_series_type": "kind of series",
    "object_select": "which one, such as this or the next",
    "object_type": "kind of thing",
    "party_size_description": "who is coming",
    "party_size_number": "how many people are coming",
    "poi": "landmark or place nearby",
    "rating_value": "score to give",
    "service": "streaming service",
    "sort": "how to rank the results",
    "spatial_relation": "how near or far",
    "state": "US state or territory",
}


def read_snips(folder: Path, split: str) -> Corpus:
    domains, dialogues = [], []
    for path in sorted(folder.glob("*/validate_*.json" if split == "test" else "*/train_*_full.json")):
        [(name, entries)] = load_json(path).items()
        turns = [turn for entry in in_split(entries, split) if (turn := _turn(name, entry["data"]))]
        domains.append(Domain(name, slots=_slots(name, turns)))
        dialogues += [Dialogue((turn,), f"{name}-{split}-{n}", topic=name) for n, turn in enumerate(turns)]
    return Corpus(Ontology(tuple(domains)), tuple(dialogues))


def _turn(domain: str, pieces: list[Any]) -> Message | None:
    text, spans = "", []
    for piece in pieces:
        # One published file writes an emoji as two surrogates, which a tokenizer cannot take until joined.
        words = piece["text"].encode("utf-16", "surrogatepass").decode("utf-16")
        if piece.get("entity") not in (None, _UNTYPABLE):
            spans.append((_slot(domain, piece["entity"]), len(text), len(text + words)))
        text += words
    return labelled_turn(text.rstrip(), spans)


def _slot(domain: str, name: str) -> Slot:
    return Slot(domain, name, _TYPES.get(name, "entity"), _DESCRIPTIONS.get(name, ""))


def _slots(domain: str, turns: list[Message]) -> tuple[Slot, ...]:
    names = {mention.slot.partition("-")[2] for turn in turns for mention in turn.mentions or ()}
    return with_values((_slot(domain, name) for name in sorted(names)), turns)
