"""The ontology: its values, its SQL store and its index."""

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from ontology_store.store import OntologyStore

__all__ = ["OntologyStore"]


def __getattr__(name: str) -> object:
    # On demand, so that a process which needs only `schema` does not pay for SQLAlchemy.
    if name == "OntologyStore":
        from ontology_store.store import OntologyStore

        return OntologyStore
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
