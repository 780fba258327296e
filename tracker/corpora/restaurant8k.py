"""Restaurants-8k: callers' single turns, with spans and the slots that had just been asked for."""

import re
from pathlib import Path
from typing import Any

from ontology_store.schema import Domain, Ontology, Slot
from tracker.corpora.labels import load_json
from tracker.corpora.single_turns import in_split, labelled_turn
from tracker.dialogue import Act, Corpus, Dialogue, Message

_DOMAIN = "table_booking"
_SLOTS = {
    slot.name: slot
    for slot in (
        Slot(_DOMAIN, "date", "date", "day of the booking"),
        Slot(_DOMAIN, "time", "time", "time of the booking"),
        Slot(_DOMAIN, "people", "number", "how many people the table is for"),
        Slot(_DOMAIN, "first_name", "text", "first name of the person who books"),
        Slot(_DOMAIN, "last_name", "text", "surname of the person who books"),
    )
}
# The corpus omits the question's words. Several wordings keep a model from learning one by heart.
_QUESTIONS = {
    "date": ("What day would you like to come?", "Which date is that for?", "For which day?"),
    "time": ("What time would you like?", "At what time?", "What time shall I put down?"),
    "people": ("How many people is it for?", "How big is your party?", "For how many?"),
    "first_name": ("What is your first name?", "May I have your first name?", "Your first name, please?"),
    "last_name": ("What is your last name?", "May I have your surname?", "Your last name, please?"),
    "full_name": ("What is your full name?", "What name shall I book under?", "Your first and last name?"),
}
_COUNTED_NOUN = re.compile(r" (people|persons?|guests?|adults?|of us)\W*$", re.IGNORECASE)


def read_restaurant8k(folder: Path, split: str) -> Corpus:
    """Turns that give a slot two values, or a party size that takes arithmetic, are left out."""
    entries = in_split(load_json(folder / ("test.json" if split == "test" else "train_0.json")), split)
    dialogues = []
    for number, entry in enumerate(entries):
        text = entry["userInput"].get("text", "")
        if user := labelled_turn(text, (_span(text, label) for label in entry.get("labels", ()))):
            asked = list(dict.fromkeys(entry.get("context", {}).get("requestedSlots", ())))
            turns = (_question(asked, number), user) if asked else (user,)
            dialogues.append(Dialogue(turns, f"{split}-{number}", topic=_DOMAIN))
    domain = Domain(_DOMAIN, "Book a table at a restaurant", tuple(_SLOTS.values()))
    return Corpus(Ontology((domain,)), tuple(dialogues))


def _span(text: str, label: Any) -> tuple[Slot, int, int]:
    slot = _SLOTS[label["slot"]]
    start, end = label["valueSpan"].get("startIndex", 0), label["valueSpan"]["endIndex"]
    noun = _COUNTED_NOUN.search(text, start, end) if slot.type == "number" else None
    return slot, start, noun.start() if noun else end


def _question(asked: list[str], number: int) -> Message:
    names = ("first_name", "last_name")
    whole_name = all(name in asked for name in names)
    topics = dict.fromkeys("full_name" if whole_name and name in names else name for name in asked)
    text = " ".join(_QUESTIONS[topic][number % len(_QUESTIONS[topic])] for topic in topics)
    return Message("system", text, acts=tuple(Act("request", _SLOTS[name].id) for name in asked), mentions=())
