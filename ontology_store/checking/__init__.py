"""Finding what in an ontology will hurt accuracy."""

from ontology_store.checking.check import check_ontology
from ontology_store.checking.findings import KINDS, Finding

__all__ = ["KINDS", "Finding", "check_ontology"]
