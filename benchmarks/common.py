"""The options and the steps that the benchmarks of accuracy share."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Annotated

import typer

from ontology_store import OntologyStore
from ontology_store.schema import Ontology
from tracker import encoder_of

YARDSTICK = Path(__file__).parents[1] / "data" / "yardstick"

Limit = Annotated[int | None, typer.Option(min=1, help="Score a seeded sample of this many dialogues.")]
Errors = Annotated[int, typer.Option(min=0, help="Show up to this many errors of each row.")]


@contextmanager
def store_of(ontology: Ontology, model: Path | None = None) -> Iterator[OntologyStore]:
    """In memory, and with the encoder that the model needs."""
    with OntologyStore(":memory:", encoder=encoder_of(model)) as store:
        store.import_ontology(ontology)
        yield store
