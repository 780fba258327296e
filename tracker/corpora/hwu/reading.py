"""Reads the turns of HWU64 whose labels are whole and follow the product's rules."""

import csv
import re
from collections.abc import Iterator, Mapping
from dataclasses import replace
from datetime import datetime
from pathlib import Path

from ontology_store.schema import Domain, Intent, Ontology, Slot
from tracker.corpora.hwu.schema import SKILLS
from tracker.corpora.sifting import WordHabits, mostly_with_values, unlabelled, varied
from tracker.corpora.single_turns import in_split, labelled_turn, with_values
from tracker.dialogue import Corpus, Dialogue, Message
from tracker.values import find_typed, written_value

_LABELLED = re.compile(r"\[(\w+) : (.*?)\]")
_VALUE = re.compile(r"(?:(?:at|on|for|by|after|before) )?(?:(?:the|an?) )?(.+?)(?:'s)?", re.IGNORECASE)
_PREPOSITION = re.compile(r"\b(from|to) (?:the )?$", re.IGNORECASE)
# These hold part or all of what belongs in another label's slot: "six in the [morning]", "email [mom]".
_OVERLAPPING = {"timeofday", "relation", "general_frequency", "ingredient", "time_zone", "email_address"}
_NO_VALUE = re.compile(r"(my|our|your|this|that|some|any|last|next|room|house|home|here)\b", re.IGNORECASE)
# A length of time, or 7:45 that the corpus spelt out as "seven hundred and forty five".
_NO_MOMENT = re.compile(r"hundred|\b(second|minute|hour|day|week|month)s\b|\bhour\b")
_CUT_SHORT = re.compile(r"\b(next|this|last|every|coming) #")
# Topics that are kept for evaluation.
_HELD_OUT = re.compile(r"pizza|domino|papa john|dentist|pharmac|flower|parcel|wedding", re.IGNORECASE)
_ANY_DAY = datetime(2024, 5, 15, 9)


def read_hwu(folder: Path, split: str) -> Corpus:
    domains, dialogues = [], []
    for name, skill in SKILLS.items():
        slots = {label: Slot(name, *slot) for label, slot in skill.slots.items()}
        intents = [Intent(name, file, description) for file, description in skill.intents.items()]
        training = list(_turns(folder / "trainset", intents, slots))
        turns = list(_turns(folder / "testset/csv", intents, slots)) if split == "test" else training
        habits = WordHabits(training if turns is training else training + turns)
        sound = [turn for turn in turns if habits.agree_with(turn) and _is_whole(turn, slots, habits)]
        listed = with_values(slots.values(), in_split(training, "train"), least=2)
        domains.append(Domain(name, skill.description, listed, tuple(intents)))
        kept = in_split(mostly_with_values(varied(sound)), split)
        dialogues += [Dialogue((turn,), f"{name}-{split}-{n}", topic=name) for n, turn in enumerate(kept)]
    return Corpus(Ontology(tuple(domains)), tuple(dialogues))


def _turns(folder: Path, intents: list[Intent], slots: Mapping[str, Slot]) -> Iterator[Message]:
    for intent in intents:
        with (folder / f"{intent.name}.csv").open(encoding="utf-8", newline="") as file:
            for row in csv.DictReader(file, delimiter=";"):
                if (turn := _turn(row["answer_annotation"], slots)) and not _HELD_OUT.search(turn.text):
                    yield replace(turn, intent=intent.id)


def _turn(annotated: str, slots: Mapping[str, Slot]) -> Message | None:
    text, *pieces = _LABELLED.split(annotated)
    spans = []
    for label, words, after in zip(pieces[::3], pieces[1::3], pieces[2::3], strict=True):
        before, value = _PREPOSITION.search(text), _VALUE.fullmatch(words)
        slot = slots.get(label) or (slots.get(f"{before[1].lower()} {label}") if before else None)
        if slot and value:
            spans.append((slot, len(text) + value.start(1), len(text) + value.end(1)))
        elif label in _OVERLAPPING or any(key.endswith(f" {label}") for key in slots):
            return None
        text += words + after
    return labelled_turn(text, spans)


def _is_whole(turn: Message, slots: Mapping[str, Slot], habits: WordHabits) -> bool:
    """Whether each label names one value, and nothing that looks like a value lacks a label."""
    by_id = {slot.id: slot for slot in slots.values()}
    typed = {slot.type for slot in slots.values()} & {"date", "time"}
    for mention in turn.mentions or ():
        slot = by_id[mention.slot]
        if slot.type in typed:
            if written_value(slot, mention.value, _ANY_DAY).value is None or _NO_MOMENT.search(mention.value):
                return False
        elif _NO_VALUE.match(mention.value):
            return False
    rest = unlabelled(turn)
    if typed and (_CUT_SHORT.search(rest) or any(find_typed(rest, kind) for kind in typed)):
        return False
    return bool(turn.mentions) or not habits.has_stray_word(turn)
