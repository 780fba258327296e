"""MultiWOZ's slots: descriptions from 2.2's schema, and value lists from 2.1's training labels alone."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path

from ontology_store.schema import Domain, Ontology, Slot, SlotType, Value
from tracker.corpora.labels import AREAS, PRICE_RANGES, commonest_values, first_choice, load_json
from tracker.corpora.multiwoz.states import JUNK, NO_PREFERENCE, name_key
from tracker.corpora.multiwoz.tables import STAR, dialogue_rows, slot_key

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


def read_ontology(folder: Path, untrained: Iterable[str] = ()) -> Ontology:
    """`untrained` names slots that the training table lacks, which so have no values."""
    schema = load_json(folder / "schema-2.2.json")
    cells = _training_cells(folder / STAR / "train.tsv") | {column: Counter[str]() for column in untrained}
    domains = []
    for service in schema:
        described = {entry["name"]: entry["description"] for entry in service["slots"]}
        slots = tuple(
            _slot(column, described[key], said)
            for column, said in cells.items()
            if (key := slot_key(column)) in described
        )
        if slots:
            domains.append(Domain(service["service_name"], service["description"], slots))
    return Ontology(tuple(domains))


def _training_cells(path: Path) -> dict[str, Counter[str]]:
    cells: defaultdict[str, Counter[str]] = defaultdict(Counter)
    for _, rows in dialogue_rows(path):
        # A value counts once a dialogue, however many turns hold it.
        for column, cell in dict.fromkeys(item for row in rows for item in row.items() if "-" in item[0]):
            cells[column][first_choice(cell)] += 1
    return cells


def _slot(column: str, description: str, said: Counter[str]) -> Slot:
    domain, _, name = column.replace(" ", "_").partition("-")
    slot = Slot(domain, name, _TYPES.get(name, "entity"), description)
    if slot.id in _CHOICES:
        return replace(slot, type="categorical", values=_CHOICES[slot.id])
    if slot.type != "entity":
        return slot
    # What only one dialogue holds is mostly a slip in the labels.
    kept = Counter({v: count for v, count in said.items() if count > 1 and v not in (*JUNK, *NO_PREFERENCE)})
    return replace(slot, values=commonest_values(kept, name_key))
