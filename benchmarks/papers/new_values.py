"""SUMBT's claim, tested: accuracy on values that are added to the store after training.

python -m benchmarks.papers.new_values WOZ_FOLDER MODEL...

Each cuisine in WOZ 2.0's dialogues gives way to one that is in neither its ontology nor its training text.
A dialogue is used if its words name every cuisine that its labels hold.
"""

import re
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from random import Random

import typer

from benchmarks.common import store_of
from ontology_store.schema import DONTCARE
from tracker import Tracker
from tracker.corpora import read_corpus
from tracker.dialogue import Dialogue, Message, with_system, words_alone
from tracker.evaluation.corpus import needs_system_acts

_SLOT = "restaurant-food"
_NEW = (
    "ethiopian", "peruvian", "argentinian", "nepalese", "filipino", "burmese", "georgian", "armenian",
    "nigerian", "cambodian", "colombian", "egyptian", "finnish", "hawaiian", "icelandic", "kurdish",
    "mongolian", "pakistani", "senegalese", "serbian", "sri lankan", "syrian", "taiwanese", "tibetan",
    "ukrainian", "uzbek", "cajun", "ramen", "dim sum", "soul food",
)  # fmt: skip


def _held(dialogue: Dialogue) -> list[str | None]:
    """The cuisine after each of the user's turns."""
    labels = [(message.state or {}).get(_SLOT) for message in dialogue.turns if message.speaker == "user"]
    return [label if isinstance(label, str) and label != DONTCARE else None for label in labels]


def _naming(values: Sequence[str]) -> re.Pattern[str]:
    return re.compile(rf"\b({'|'.join(map(re.escape, sorted(values, key=len, reverse=True)))})\b", re.I)


def swapped(dialogue: Dialogue, new: Sequence[str], random: Random) -> Dialogue | None:
    old = list(dict.fromkeys(filter(None, _held(dialogue))))
    words = " ".join(message.text for message in dialogue.turns)
    if not old or set(old) != {found.lower() for found in _naming(old).findall(words)}:
        return None
    swaps = dict(zip(old, random.sample(new, len(old)), strict=True))

    def swap(message: Message) -> Message:
        state = message.state and {slot: swaps.get(str(v), v) for slot, v in message.state.items()}
        return replace(
            message, text=_naming(old).sub(lambda m: swaps[m[0].lower()], message.text), state=state
        )

    return replace(dialogue, turns=tuple(map(swap, dialogue.turns)))


def _accuracy(tracker: Tracker, model: Path, dialogues: Sequence[Dialogue]) -> float:
    """Over the turns whose label holds a cuisine."""
    given = dialogues if needs_system_acts(model) else [with_system(d, words_alone) for d in dialogues]
    right = [
        str(turn.state.get(_SLOT)).lower() == label
        for dialogue, result in zip(dialogues, tracker.track(given), strict=True)
        for label, turn in zip(_held(dialogue), result.turns, strict=True)
        if label
    ]
    return sum(right) / len(right)


def main(folder: Path, models: list[Path], split: str = "test") -> None:
    corpus, random = read_corpus("woz", folder, split), Random(0)
    trained = " ".join(m.text for d in read_corpus("woz", folder).dialogues for m in d.turns)
    known = " ".join([trained, *(value.value for value in corpus.ontology.slots[_SLOT].values)])
    new = [value for value in _NEW if not _naming([value]).search(known)]
    pairs = [(old, swap) for old in corpus.dialogues if (swap := swapped(old, new, random))]
    originals, changed = zip(*pairs, strict=True)
    turns = sum(map(bool, (label for dialogue in changed for label in _held(dialogue))))
    print(f"{len(new)} new values, in {turns} turns of {len(changed)} {split} dialogues")
    for model in models:
        with store_of(corpus.ontology, model) as store:
            tracker = Tracker(store, model)
            usual, before = _accuracy(tracker, model, originals), _accuracy(tracker, model, changed)
            store.add_value(_SLOT, *new)
            after = _accuracy(tracker, model, changed)
        print(f"{model.name}: old values {usual:.1%}; new ones before adding {before:.1%}, after {after:.1%}")


if __name__ == "__main__":
    typer.run(main)
