"""A Rasa 2 or 3 project. Its slots are global, so it becomes one domain."""

from ontology_store.files.foreign.rasa.project import is_domain, parse_domain, read_project

__all__ = ["is_domain", "parse_domain", "read_project"]
