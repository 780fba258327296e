"""Reads the turns of MultiDoGO whose labels are whole and follow the product's rules."""

import csv
import re
from collections.abc import Iterator, Mapping
from dataclasses import replace
from itertools import groupby
from pathlib import Path

from ontology_store.schema import Domain, Intent, Ontology, Slot
from tracker.corpora.multidogo.schema import HELD_OUT, TRAINING, Desk, Field
from tracker.corpora.sifting import WordHabits, mostly_with_values, unlabelled, varied
from tracker.corpora.single_turns import labelled_turn, with_values
from tracker.dialogue import Act, Corpus, Dialogue, Message

_ANSWER = "contentonly"
_COURTESIES = ("openinggreeting", "thankyou", "closinggreeting")
# A shorter turn has its intent from the conversation round it: "yes please".
_SHORTEST_INTENT = 4
# The corpus omits the agent's side. Several wordings keep a model from learning one by heart.
_QUESTIONS = (
    "May I have your {}?",
    "Could you give me your {}, please?",
    "Sure, I can help with that. Please tell me your {}.",
    "Thanks. I also need your {}.",
    "And your {}?",
)


def read_multidogo(folder: Path, split: str) -> Corpus:
    """`train` and the other two splits have no domain in common."""
    domains, dialogues = [], []
    for name, desk in (TRAINING if split == "train" else HELD_OUT).items():
        files = folder / "splits_annotated_at_turn_level" / name
        training = list(_turns(files / "train.tsv", name, desk))
        turns = training if split == "train" else list(_turns(files / f"{split}.tsv", name, desk))
        habits = WordHabits(training if turns is training else training + turns)
        sound = [turn for turn in turns if habits.agree_with(turn) and _is_whole(turn, habits)]
        slots = with_values((_slot(name, field) for field in desk.fields.values()), training, least=3)
        intents = tuple(Intent(name, *intent) for intent in dict.fromkeys(desk.intents.values()))
        domains.append(Domain(name, desk.description, slots, intents))
        dialogues += [
            Dialogue((*_question(turn, name, desk, n), turn), f"{name}-{split}-{n}", topic=name)
            for n, turn in enumerate(mostly_with_values(varied(sound)))
        ]
    return Corpus(Ontology(tuple(domains)), tuple(dialogues))


def _slot(domain: str, field: Field) -> Slot:
    return Slot(domain, field.name, field.type, field.description, format=field.format)


def _turns(path: Path, domain: str, desk: Desk) -> Iterator[Message]:
    """Each text once, from the conversations that keep off the held-out topics."""
    with path.open(encoding="utf-8", newline="") as file:
        rows = list(csv.DictReader(file, delimiter="\t"))
    held_out = {
        row["conversationId"]
        for row in rows
        if desk.held_out and re.search(desk.held_out, f"{row['utterance']} {row['intent']}")
    }
    distinct = {row["utterance"]: row for row in rows if row["conversationId"] not in held_out}
    for row in distinct.values():
        if (turn := _turn(row, domain, desk)) is None:
            continue
        if row["intent"] in desk.intents and len(turn.text.split()) >= _SHORTEST_INTENT:
            yield replace(turn, intent=Intent(domain, *desk.intents[row["intent"]]).id)
        elif row["intent"] in ([_ANSWER] if turn.mentions else _COURTESIES):
            yield turn


def _turn(row: Mapping[str, str], domain: str, desk: Desk) -> Message | None:
    words, labels = row["utterance"].split(), row["slot-labels"].split()
    if len(words) != len(labels):
        return None
    spans, start = [], 0
    for label, run in groupby(zip(words, labels, strict=True), key=lambda pair: pair[1]):
        said = " ".join(word for word, _ in run)
        if label != "O":
            if label not in desk.fields or not re.fullmatch(desk.fields[label].shape, said):
                return None
            spans.append((_slot(domain, desk.fields[label]), start, start + len(said)))
        start += len(said) + 1
    return labelled_turn(" ".join(words), spans)


def _is_whole(turn: Message, habits: WordHabits) -> bool:
    # "Last 4 digits" is the one common number that is no value.
    return not (re.search(r"\d(?! digit)", unlabelled(turn)) or habits.has_stray_word(turn))


def _question(turn: Message, domain: str, desk: Desk, number: int) -> tuple[Message, ...]:
    """What the agent must have asked, where the turn alone does not show which slots its values are for."""
    fields = {_slot(domain, field).id: field for field in desk.fields.values()}
    given = {slot: fields[slot] for slot in turn.state or ()}
    if turn.intent or all(re.search(field.cue, unlabelled(turn)) for field in given.values()):
        return ()
    text = _QUESTIONS[number % len(_QUESTIONS)].format(" and ".join(f.asked_as for f in given.values()))
    return (Message("system", text, acts=tuple(Act("request", slot) for slot in given), mentions=()),)
