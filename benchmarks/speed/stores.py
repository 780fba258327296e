"""The stores that are measured. Each is built once, and used again by later runs."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import cycle, islice
from pathlib import Path

from benchmarks.speed.commands import Cost, run
from ontology_store import OntologyStore
from ontology_store.schema import Ontology, Slot
from tracker.corpora import read_corpus
from tracker.corpora.labels import with_slots

ORIGIN, DESTINATION = PLACES = ("train-departure", "train-destination")

_WRITTEN = Path(__file__).parents[2] / "data" / "written"
_DOMAINS, _SLOTS = 100, 1000


def _without_places(ontology: Ontology) -> Ontology:
    """Both of the train's places take their values from one list, which is empty."""

    def emptied(slot: Slot) -> Slot:
        shared = ORIGIN if slot.id == DESTINATION else None
        return replace(slot, type="entity", values=(), values_from=shared) if slot.id in PLACES else slot

    return with_slots(ontology, emptied)


def sized_store(folder: Path, ontology: Ontology, names: Sequence[str]) -> tuple[Path, Cost | None]:
    """The ontology with these names for places, and what importing them cost if that was done now."""
    path = folder / f"places-{len(names)}.db"
    with OntologyStore(path) as store:
        if ORIGIN not in store.snapshot().slots:
            store.import_ontology(_without_places(ontology))
        if store.snapshot().count(ORIGIN) == len(names):
            return path, None
    (listing := path.with_suffix(".txt")).write_text("\n".join(names), encoding="utf-8")
    return path, run(path, "ontology", "import", str(listing), "--slot", ORIGIN, "--replace", quiet=False)


def wide_store(folder: Path, narrow: Path) -> Path:
    """The narrow store's ontology, and domains from the written dialogues with their slots repeated."""
    path = folder / f"slots-{_SLOTS}.db"
    with OntologyStore(path) as store, OntologyStore(narrow) as source:
        if not store.snapshot().slots:
            store.import_ontology(_widened(source.export()))
    return path


def _widened(ontology: Ontology) -> Ontology:
    written, taken = read_corpus("written", _WRITTEN).ontology, {domain.name for domain in ontology.domains}
    others = [d for d in written.domains if d.slots and d.name not in taken][: _DOMAINS - len(taken)]
    lists, missing = written.slots, _SLOTS - len(ontology.slots)
    domains = list(ontology.domains)
    for number, domain in enumerate(others):
        repeated = islice(cycle(domain.slots), len(range(number, missing, len(others))))
        slots = tuple(
            replace(
                slot,
                name=slot.name if place < len(domain.slots) else f"{slot.name}_{place}",
                values=lists[slot.values_from or slot.id].values,
                values_from=None,
            )
            for place, slot in enumerate(repeated)
        )
        domains.append(replace(domain, slots=slots))
    return Ontology(tuple(domains))
