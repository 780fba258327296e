"""Accuracy on single turns that real people wrote or said, from corpora and domains that training left out.

python -m benchmarks.real_text FOLDER --split test

FOLDER holds restaurant8k/ and multidogo/. The domain is given. The corpora mark words and not values, so a
date or time is right if it is what the grammar makes of the marked words: a misreading of those goes unseen.
"""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import replace
from datetime import datetime
from pathlib import Path
from statistics import harmonic_mean

import typer

from benchmarks.common import Errors, Limit, store_of
from ontology_store.schema import Slot
from tracker import Tracker
from tracker.corpora import read_corpus
from tracker.dialogue import Corpus, Dialogue, Message, with_system, words_alone
from tracker.evaluation import Report, Tally, evaluate
from tracker.evaluation.corpus import sample
from tracker.models.base import Model
from tracker.models.description import SHIPPED
from tracker.models.loading import load_model
from tracker.values import resolve_typed

_NOW = datetime(2027, 3, 10, 9)


def hint_alone(system: Message) -> Message:
    return replace(system, text="")


_ASKED_BY = {"question": words_alone, "hint": hint_alone}


def as_meant(dialogue: Dialogue, slots: Mapping[str, Slot]) -> Dialogue:
    """Dates and times read in their sentence. What a slot should reject, such as "next week", is no label."""
    *system, user = dialogue.turns
    state = dict(user.state or {})
    for mention in user.mentions or ():
        if (slot := slots[mention.slot]).type in ("date", "time"):
            meaning = resolve_typed(slot, user.text, mention.start, mention.end, _NOW)
            if meaning.reason:
                state.pop(slot.id, None)
            else:
                state[slot.id] = meaning.value or mention.value
    domains = (dialogue.topic,) if dialogue.topic else None
    return replace(dialogue, turns=(*system, replace(user, state=state)), now=_NOW, domains=domains)


def f1(tally: Tally) -> float:
    return harmonic_mean([tally.precision or 0.0, tally.recall or 0.0])


def measure(corpus: Corpus, model: Model, asked_by: Callable[[Message], Message]) -> Report:
    slots = corpus.ontology.slots
    dialogues = [with_system(as_meant(dialogue, slots), asked_by) for dialogue in corpus.dialogues]
    with store_of(corpus.ontology) as store:
        return evaluate(Tracker(store, model), store.snapshot(), dialogues)


def describe(report: Report, corpus: Corpus, errors: int) -> Iterator[str]:
    yield (
        f"exact turns {report.joint_goal_accuracy:.1%} of {report.turns}; slot F1 {f1(report.changes):.1%} "
        f"(precision {report.change_precision:.1%}, recall {report.change_recall:.1%})"
    )
    yield "  " + ", ".join(f"{slot} {f1(tally):.0%}" for slot, tally in report.by_slot.items())
    questions = {d.id: "".join(f"({m.text}) " for m in d.turns[:-1]) for d in corpus.dialogues}
    for wrong in report.worst[:errors]:
        mistakes = "; ".join(f"{m.slot} is {m.got!r}, not {m.expected!r}" for m in wrong.mistakes)
        yield f"  {questions[wrong.id]}{wrong.text} -> {mistakes}"


def main(
    folder: Path, split: str = "dev", model: Path = SHIPPED, limit: Limit = None, errors: Errors = 0
) -> None:
    loaded = load_model(model)
    for name in ("restaurant8k", "multidogo"):
        whole = read_corpus(name, folder / name, split)
        corpus = replace(whole, dialogues=tuple(sample(whole.dialogues, limit)))
        for way, asked_by in _ASKED_BY.items():
            lines = describe(measure(corpus, loaded, asked_by), corpus, errors)
            print(f"{name} {split}, asked by a {way}: " + "\n".join(lines))


if __name__ == "__main__":
    typer.run(main)
