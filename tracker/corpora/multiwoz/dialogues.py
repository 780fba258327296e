"""Each version's dialogues: the words from a table, and the labels from it or from 2.4's corrections."""

from collections.abc import Callable, Iterable, Iterator
from pathlib import Path

from ontology_store.errors import InvalidInputError
from tracker.corpora.labels import load_json, opening_domain
from tracker.corpora.multiwoz.ontology import read_ontology
from tracker.corpora.multiwoz.states import Labels
from tracker.corpora.multiwoz.tables import STAR, Row, dialogue_rows, untokenise
from tracker.dialogue import Corpus, Dialogue, Message, State

_OUTSIDE_FIVE_DOMAINS = ("bus-day", "bus-departure", "bus-destination", "bus-leaveat", "hospital-department")


def read_multiwoz(folder: Path, split: str) -> Corpus:
    ontology = read_ontology(folder)
    labels = Labels(ontology, repair=split == "train")
    tables = dialogue_rows(folder / STAR / f"{split}.tsv")
    return Corpus(ontology, tuple(_dialogue(name, rows, labels.state) for name, rows in tables))


def read_multiwoz_2_4(folder: Path, split: str) -> Corpus:
    """2.4 corrects the dev and test labels and nothing else, so the words are taken from 2.1's tables."""
    if split == "train":
        return read_multiwoz(folder, split)
    ontology = read_ontology(folder)
    labels, corrected = Labels(ontology, repair=False), dict(_corrections(folder / "2.4", split))
    names = {name for name, _ in corrected}

    def state(row: Row) -> State:
        return labels.state(corrected[row["# Dialogue ID"], int(row["Turn Index"])])

    tables = dialogue_rows(folder / STAR / f"{split}.tsv")
    return Corpus(ontology, tuple(_dialogue(name, rows, state) for name, rows in tables if name in names))


def read_multiwoz_2_0(folder: Path, split: str) -> Corpus:
    """SUMBT's own files, which have five more slots."""
    if split == "train":
        raise InvalidInputError("multiwoz2.0 has only dev and test splits. Train on the format multiwoz.")
    ontology = read_ontology(folder, _OUTSIDE_FIVE_DOMAINS)
    labels, tables = Labels(ontology, repair=False), dialogue_rows(folder / "2.0-sumbt" / f"{split}.tsv")
    return Corpus(ontology, tuple(_dialogue(name, rows, labels.state) for name, rows in tables))


def _corrections(folder: Path, split: str) -> Iterator[tuple[tuple[str, int], Row]]:
    """The labels of each turn, by its dialogue and its number. The two files are laid out differently."""
    if split == "dev":
        for turn in load_json(folder / "mw24_10p_dev.json"):
            yield (turn["ID"], turn["turn_id"]), turn["slot_values"]
        return
    for entry in load_json(folder / "test_dials.json"):
        for turn in entry["dialogue"]:
            pairs = (pair for belief in turn["belief_state"] for pair in belief["slots"])
            yield (entry["dialogue_idx"], turn["turn_idx"]), dict(pairs)


def _dialogue(name: str, rows: Iterable[Row], state: Callable[[Row], State]) -> Dialogue:
    turns = []
    for row in rows:
        if system := untokenise(row["System Response"]):
            turns.append(Message("system", system))
        turns.append(Message("user", untokenise(row["User Utterance"]), state=state(row)))
    return Dialogue(tuple(turns), name.removesuffix(".json"), topic=opening_domain(turns))
