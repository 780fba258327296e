"""What the readers of public corpora share: loading, ontologies, value lists and numbers."""

import json
import re
from collections import Counter
from collections.abc import Callable, Iterable
from dataclasses import replace
from pathlib import Path
from typing import Any

from ontology_store.schema import DONTCARE, Ontology, Slot, Value
from ontology_store.text import identity_key
from tracker.dialogue import Message, domain_of

MOST_LISTED = 400
NUMBER = re.compile(r"-?\d+(\.\d+)?")

# MultiWOZ and WOZ describe the same town.
AREAS = (Value("centre", ("center",)), Value("north"), Value("south"), Value("east"), Value("west"))
PRICE_RANGES = (Value("cheap"), Value("moderate"), Value("expensive"))


def load_json(path: Path) -> Any:
    return json.loads(path.read_bytes())


def first_choice(cell: str) -> str:
    """A few labels give alternatives ("4|5"), and a slot holds one value."""
    return cell.partition("|")[0].strip()


def opening_domain(turns: Iterable[Message]) -> str | None:
    """That of the first slot to be filled."""
    return next((domain_of(slot) for turn in turns for slot in turn.state or ()), None)


def with_slots(ontology: Ontology, change: Callable[[Slot], Slot]) -> Ontology:
    return Ontology(tuple(replace(d, slots=tuple(map(change, d.slots))) for d in ontology.domains))


def commonest_values(said: Counter[str], key: Callable[[str], str] = identity_key) -> tuple[Value, ...]:
    """The values said most often, each in its commonest spelling. Spellings with one `key` are one value."""
    spellings: dict[str, str] = {}
    counts: Counter[str] = Counter()
    for spelling, count in said.most_common():
        if spelling != DONTCARE:
            counts[spellings.setdefault(key(spelling), spelling)] += count
    return tuple(Value(value) for value, _ in counts.most_common(MOST_LISTED))
