"""The options and the steps that the benchmarks of accuracy share."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from random import Random
from typing import Annotated

import typer

from ontology_store import OntologyStore
from ontology_store.schema import Ontology
from tracker.dialogue import Dialogue, Message

YARDSTICK = Path(__file__).parents[1] / "data" / "yardstick"

Limit = Annotated[int | None, typer.Option(min=1, help="Score a seeded sample of this many dialogues.")]
Errors = Annotated[int, typer.Option(min=0, help="Show up to this many errors of each row.")]


def sample(dialogues: Sequence[Dialogue], limit: int | None) -> list[Dialogue]:
    return Random(0).sample(dialogues, len(dialogues))[:limit]


def with_system(dialogue: Dialogue, change: Callable[[Message], Message]) -> Dialogue:
    return replace(dialogue, turns=tuple(change(m) if m.speaker == "system" else m for m in dialogue.turns))


def words_alone(system: Message) -> Message:
    return replace(system, acts=None)


@contextmanager
def store_of(ontology: Ontology) -> Iterator[OntologyStore]:
    with OntologyStore(":memory:") as store:
        store.import_ontology(ontology)
        yield store
