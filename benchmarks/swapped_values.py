"""What MultiWOZ's joint goal accuracy loses when its names give way to ones that no training has seen.

python -m benchmarks.swapped_values FOLDER

Names are swapped word by word, so those that shared a word still do, and a shortened name stays the short
form of its full one. Cuisines and kinds of attraction are ordinary words, so their slots are left alone.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import product
from pathlib import Path
from random import Random
from typing import Annotated

import typer
from rapidfuzz import process
from rapidfuzz.distance import OSA

from benchmarks.common import store_of
from ontology_store.schema import DONTCARE, Ontology, Slot, Value
from tracker import Tracker
from tracker.corpora import read_corpus
from tracker.corpora.labels import with_slots
from tracker.dialogue import Dialogue, Message
from tracker.evaluation import Report, evaluate
from tracker.evaluation.corpus import sample
from tracker.models.description import SHIPPED

_NAME_SLOTS = ("name", "departure", "destination")
_WORD = re.compile(r"(?P<stem>[a-z0-9]+?)(?P<ending>'?s)?\b")
_PARTS = (
    ("brev", "drul", "fesk", "glom", "jarv", "kresh", "morv", "plin", "skav", "thul", "vorn", "zelb"),
    ("a", "e", "i", "o", "u"),
    ("bek", "dran", "fend", "golt", "mick", "noth", "quil", "rund", "tarn", "vash", "wex", "zim"),
)
_SHORTEST_MISSPELT = 6


def _stems(text: str) -> tuple[str, ...]:
    """Without endings, as "rosa's", "rosas" and "rosa" all occur."""
    return tuple(word["stem"] for word in _WORD.finditer(text))


# Head words and the words that join them, which an invented name keeps.
_GENERIC = frozenset(
    _stems(
        "a airport and at bar bed bistro brasserie breakfast by cafe church cinema club college from "
        "galleries gallery gardens grill guest hall hospital hotel house inn kitchen lodge museum nightclub "
        "of on park pizzeria pool restaurant saint station street the theatre train"
    )
)
# Words with an everyday use too, which are swapped only where they stand in a name of several words.
_ORDINARY = frozenset(
    _stems(
        "2 12 17 all anthropology antiques archaeology arms art artworks ask autumn b boat book botanic "
        "bridge burger castle centre chinese chop city classical co coffee contemporary copper corn country "
        "county cow cross curry da de don du el exchange exhibition express family fen folk fun funky "
        "fusion good gourmet great green grounds high history holiday holy home hut india j la land learner "
        "lettuce little luck lucky man missing moon new noodle north oak old outdoor palace peoples pitch "
        "pizza place play portraits press print punting rest rice river riverside royal salsa schools "
        "science shop soul spice standard star steakhouse stop tandoori technology time travellers tree two "
        "ugly university village water wine worth"
    )
)
_ORDINARY_PHRASES = frozenset(map(_stems, ("city centre", "good luck")))
# Real words that lie one letter from a name, and are no slip for it.
_LOOKALIKES = frozenset(_stems("everton function hilton histon hotspot lovely price settle"))


class Renamer:
    """Rewrites lower-case text. A name that is only an everyday word or phrase, like "ask", stays."""

    def __init__(self, names: Sequence[str], seed: int = 0) -> None:
        stems = sorted({stem for name in names for stem in _stems(name)} - _GENERIC)
        invented = Random(seed).sample(["".join(parts) for parts in product(*_PARTS)], len(stems))
        self._invented = dict(zip(stems, invented, strict=True))
        self._long = [s for s in stems if s not in _ORDINARY and len(s) >= _SHORTEST_MISSPELT]
        self._phrases = {phrase for name in names for phrase in _phrases(name)} - _ORDINARY_PHRASES

    def __call__(self, text: str) -> str:
        words = list(_WORD.finditer(text))
        named = {words[index].start() for index in self._in_phrases(_stems(text))}
        return _WORD.sub(lambda w: self._swap(w["stem"], w.start() in named) + (w["ending"] or ""), text)

    def invented_words(self, text: str) -> set[str]:
        return set(_stems(self(text))) - set(_stems(text))

    def _in_phrases(self, stems: tuple[str, ...]) -> Iterator[int]:
        for start in range(len(stems)):
            for end in range(start + 2, len(stems) + 1):
                if stems[start:end] in self._phrases:
                    yield from range(start, end)

    def _swap(self, stem: str, in_name: bool) -> str:
        if stem in _GENERIC or stem in _LOOKALIKES or (stem in _ORDINARY and not in_name):
            return stem
        if stem in self._invented:
            return self._invented[stem]
        # A slip in the old name becomes a slip in the new, or the swap would make the text easier.
        if near := process.extractOne(stem, self._long, scorer=OSA.distance, score_cutoff=1):
            invented = self._invented[near[0]]
            return invented + invented[-1]
        return stem


def _phrases(name: str) -> Iterator[tuple[str, ...]]:
    """The name in full, and without the generic words at its ends."""
    stems = _stems(name.removeprefix("the "))
    own = [index for index, stem in enumerate(stems) if stem not in _GENERIC]
    if own:
        yield from (stems, stems[own[0] : own[-1] + 1])


def _holds_names(slot: str) -> bool:
    return slot.partition("-")[2] in _NAME_SLOTS


def listed_names(ontology: Ontology) -> list[str]:
    return [item.value for slot in ontology.slots.values() if _holds_names(slot.id) for item in slot.values]


def swap_ontology(ontology: Ontology, rename: Renamer) -> Ontology:
    def swapped(slot: Slot) -> Slot:
        if not _holds_names(slot.id):
            return slot
        return replace(slot, values=tuple(Value(rename(item.value)) for item in slot.values))

    return with_slots(ontology, swapped)


def _labelled_names(message: Message) -> dict[str, str]:
    state = message.state or {}
    return {slot: str(value) for slot, value in state.items() if _holds_names(slot) and value != DONTCARE}


def swap_dialogue(dialogue: Dialogue, rename: Renamer) -> Dialogue:
    def swapped(message: Message) -> Message:
        names = {slot: rename(name) for slot, name in _labelled_names(message).items()}
        return replace(message, text=rename(message.text), state=message.state and {**message.state, **names})

    return replace(dialogue, turns=tuple(map(swapped, dialogue.turns)))


def swaps_cleanly(dialogue: Dialogue, rename: Renamer) -> bool:
    """False if a label is renamed and nothing in the text is renamed to match, as with "city roomz"."""
    text = " ".join(rename(message.text) for message in dialogue.turns)
    names = {name for message in dialogue.turns for name in _labelled_names(message).values()}
    return all(any(word in text for word in words) for words in map(rename.invented_words, names) if words)


def _report(ontology: Ontology, dialogues: Sequence[Dialogue], model: Path) -> Report:
    with store_of(ontology, model) as store:
        return evaluate(Tracker(store, model), store.snapshot(), dialogues)


def main(
    folder: Path,
    split: str = "test",
    dialogues: Annotated[int | None, typer.Option(min=1, help="Score a seeded sample of this size.")] = None,
    model: Path = SHIPPED,
) -> None:
    corpus = read_corpus("multiwoz", folder, split)
    chosen = sample(corpus.dialogues, dialogues)
    names = set(listed_names(corpus.ontology))
    rename = Renamer(sorted(names))
    kept = sorted(name for name in names if rename(name) == name)
    print(f"Swapped {len(names) - len(kept)} of {len(names)} listed names. Left alone: {', '.join(kept)}")
    whole = _report(corpus.ontology, chosen, model)
    print(f"Joint goal accuracy on {len(chosen)} {split} dialogues: {whole.joint_goal_accuracy:.1%}")
    clean = [dialogue for dialogue in chosen if swaps_cleanly(dialogue, rename)]
    swapped = _report(
        swap_ontology(corpus.ontology, rename), [swap_dialogue(d, rename) for d in clean], model
    )
    ids = {dialogue.id for dialogue in clean}
    before = 1 - sum(wrong.wrong_turns for wrong in whole.worst if wrong.id in ids) / swapped.turns
    print(f"On the {len(clean)} that swap cleanly, as they are: {before:.1%}")
    print(f"With invented names: {swapped.joint_goal_accuracy:.1%}")
    print(f"Gap: {100 * (before - swapped.joint_goal_accuracy):.1f} points")


if __name__ == "__main__":
    typer.run(main)
