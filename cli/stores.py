"""Which store a command works on, and what happens when it does not exist."""

import os
from typing import TYPE_CHECKING

from cli.output import notice

if TYPE_CHECKING:
    from ontology_store import OntologyStore
    from ontology_store.encoder import Encoder

DEFAULT = "dst.db"


def location_of(db: str | None) -> str:
    return DEFAULT if db is None else db


def announce_starter(store: "OntologyStore") -> None:
    notice(f"Started {store.name} from the starter ontology (restaurant, hotel, taxi).")


def uses_starter(db: str | None) -> bool:
    """The default store counts from its first edit, so one that failed leaves all as it was."""
    from ontology_store.sql.database import is_blank
    from ontology_store.sql.engine import locate

    return db is None and (not os.path.lexists(DEFAULT) or is_blank(locate(DEFAULT)))


def open_for_reading(db: str | None, encoder: "Encoder | None" = None) -> "OntologyStore":
    """Creates nothing. A named store must exist; without the default one, this is the starter ontology."""
    from ontology_store import OntologyStore

    if uses_starter(db):
        cause = f"Nothing is in {DEFAULT} yet" if os.path.lexists(DEFAULT) else f"No {DEFAULT} here"
        notice(f"{cause}, so this uses the starter ontology. For your own: dst ontology import FILE")
        return OntologyStore.starter(encoder)
    return OntologyStore(location_of(db), create=False, encoder=encoder)


def open_for_tracking(db: str | None, model: str | None) -> "OntologyStore":
    from tracker import encoder_of

    store = open_for_reading(db, encoder_of(model))
    if not store.snapshot().slots:
        notice(f"{store.name} has no slots to track. To fill it: dst ontology import FILE", "yellow")
    return store


def open_for_editing(db: str | None) -> "OntologyStore":
    """A missing store is created only by an edit that passes its checks."""
    from ontology_store import OntologyStore

    return OntologyStore(location_of(db), create="on_edit")
