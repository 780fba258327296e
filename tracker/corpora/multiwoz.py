"""MultiWOZ 2.1 as the STAR tracker prepared it: five domains, a row a turn, lower-cased and tokenised."""

import csv
import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import cache
from itertools import groupby
from operator import itemgetter
from pathlib import Path
from typing import Any

from ontology_store.schema import DONTCARE, Domain, Ontology, Slot, SlotType, Value
from ontology_store.text import loose_key
from tracker.corpora.labels import AREAS, PRICE_RANGES, commonest_values, load_json
from tracker.dialogue import Corpus, Dialogue, Message

Row = dict[str, str]

_CHOICES = {
    "hotel-type": (Value("hotel"), Value("guest house", ("guesthouse",))),
    **dict.fromkeys(("attraction-area", "hotel-area", "restaurant-area"), AREAS),
    **dict.fromkeys(("hotel-pricerange", "restaurant-pricerange"), PRICE_RANGES),
}
_TYPES: dict[str, SlotType] = {
    **dict.fromkeys(("book_people", "book_stay", "stars"), "number"),
    **dict.fromkeys(("book_day", "day"), "date"),
    **dict.fromkeys(("book_time", "arriveby", "leaveat"), "time"),
    **dict.fromkeys(("internet", "parking"), "boolean"),
}
_HOTEL_TYPES = {"true": "hotel", "false": "guest house"}
_JUNK = ("", "none", "yes", "no", "true", "false")
_DAY = re.compile(r"[a-z]+?day")
_CLOCK = re.compile(r"(\d\d?):?(\d\d)")
_UNTOKENISE = (
    (re.compile(r"\bchild -s\b"), "children"),
    (re.compile(r" -(s|ly|er)\b"), r"\1"),
    (re.compile(r"(?<=\w) (s|ll|re|ve)(?= |$)"), r"'\1"),
    (re.compile(r"\b(i|you|we|they|that|it) ([dm])(?= |$)"), r"\1'\2"),
    (re.compile(r"(?<=n) t(?= |$)"), "'t"),
    (re.compile(r" +([.,?!:;])"), r"\1"),
)


def read_multiwoz(folder: Path, split: str) -> Corpus:
    """The value lists come from the training labels, whichever split is read."""
    tables = folder / "2.1-star"
    ontology = _ontology(load_json(folder / "schema-2.2.json"), tables / "train.tsv")
    labels = _Labels(ontology)
    dialogues = tuple(_dialogue(name, rows, labels) for name, rows in _dialogue_rows(tables / f"{split}.tsv"))
    return Corpus(ontology, dialogues)


def untokenise(text: str) -> str:
    for pattern, replacement in _UNTOKENISE:
        text = pattern.sub(replacement, text)
    return text.strip()


class _Labels:
    """Turns a row's cells into a state, with each listed value in its listed spelling."""

    def __init__(self, ontology: Ontology) -> None:
        self._slots = {_column(slot): slot for slot in ontology.slots.values()}
        self._value = cache(self._clean)

    def state(self, row: Row) -> dict[str, str]:
        values = {slot.id: self._value(column, row[column]) for column, slot in self._slots.items()}
        return {slot: value for slot, value in values.items() if value}

    def _clean(self, column: str, cell: str) -> str | None:
        slot, value = self._slots[column], _first(cell)
        if value == "do not care":
            return DONTCARE
        if slot.type == "boolean":
            return value if value in ("true", "false") else None
        if slot.type == "categorical":
            # Some alternatives have lost their bar, as in "cheapmoderate".
            value = _HOTEL_TYPES.get(value, value)
            return next((item.value for item in slot.values if value.startswith(item.forms)), None)
        if value in _JUNK:
            return None
        if slot.type == "date" and (day := _DAY.match(value)):
            return day[0]
        if slot.type == "time" and (clock := _CLOCK.fullmatch(value)):
            return f"{clock[1]:0>2}:{clock[2]}"
        return next((item.value for item in slot.values if _key(item.value) == _key(value)), value)


def _dialogue(name: str, rows: Iterable[Row], labels: _Labels) -> Dialogue:
    turns = []
    for row in rows:
        if system := untokenise(row["System Response"]):
            turns.append(Message("system", system))
        turns.append(Message("user", untokenise(row["User Utterance"]), state=labels.state(row)))
    topic = next((slot.partition("-")[0] for turn in turns for slot in turn.state or ()), None)
    return Dialogue(tuple(turns), name.removesuffix(".json"), topic=topic)


def _dialogue_rows(path: Path) -> Iterator[tuple[str, Iterable[Row]]]:
    with path.open(encoding="utf-8", newline="") as file:
        rows = csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE)
        yield from groupby(rows, itemgetter("# Dialogue ID"))


def _ontology(schema: list[Any], training: Path) -> Ontology:
    cells: defaultdict[str, Counter[str]] = defaultdict(Counter)
    for _, rows in _dialogue_rows(training):
        # A value counts once a dialogue, however many turns hold it.
        for column, cell in dict.fromkeys(item for row in rows for item in row.items() if "-" in item[0]):
            cells[column][_first(cell)] += 1
    domains = []
    for service in schema:
        # The schema writes "hotel-bookday" where the table has "hotel-book day".
        described = {entry["name"]: entry["description"] for entry in service["slots"]}
        slots = tuple(
            _slot(column, described[key], said)
            for column, said in cells.items()
            if (key := column.replace(" ", "")) in described
        )
        if slots:
            domains.append(Domain(service["service_name"], service["description"], slots))
    return Ontology(tuple(domains))


def _slot(column: str, description: str, said: Counter[str]) -> Slot:
    domain, _, name = column.replace(" ", "_").partition("-")
    slot = Slot(domain, name, _TYPES.get(name, "entity"), description)
    if slot.id in _CHOICES:
        return replace(slot, type="categorical", values=_CHOICES[slot.id])
    if slot.type != "entity":
        return slot
    # What only one dialogue holds is mostly a slip in the labels.
    kept = Counter({v: count for v, count in said.items() if count > 1 and v not in (*_JUNK, "do not care")})
    return replace(slot, values=commonest_values(kept, _key))


def _column(slot: Slot) -> str:
    return slot.id.replace("_", " ")


def _first(cell: str) -> str:
    """A few labels give alternatives ("4|5"), and a slot holds one value."""
    return cell.partition("|")[0].strip()


def _key(value: str) -> str:
    return loose_key(value.removeprefix("the "))
