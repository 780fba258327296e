"""Whether the store has ever held what a file says, so that writing over the file would lose nothing."""

from collections.abc import Iterator, Sequence

from sqlalchemy import Connection, select

from ontology_store.files.document import Document
from ontology_store.names import quoted
from ontology_store.schema import Ontology, Part, Slot, Value
from ontology_store.sql.batching import batches
from ontology_store.sql.published import read_all_parts
from ontology_store.sql.tables import form_versions
from ontology_store.text import identity_key, loose_key
from ontology_store.validation import stated_options

_forms = form_versions.c


def never_held(connection: Connection, document: Document, now: Ontology) -> Iterator[str]:
    """The names, options, values and synonyms that are in no revision, each as a message puts it."""
    known = {fact for part in read_all_parts(connection) for fact in _facts(part)}
    for part in document.ontology.parts:
        yield from (words for words, option in _facts(part) if (words, option) not in known)
    slots = now.slots
    lists = {name: slot.values for name, slot in document.ontology.slots.items()}
    for name, values in {**lists, **document.lists}.items():
        owner = slots[slots[name].values_from or name] if name in slots else None
        listed = {text for value in owner.values for text in value.forms} if owner else set()
        for text in _never_listed(connection, [name, owner.id] if owner else [name], values, listed):
            yield f"{quoted(text)} in {name}"


def _facts(part: Part) -> Iterator[tuple[str, object]]:
    subject = f"the {type(part).__name__.lower()} {part.id}"
    yield subject, None
    options = stated_options(part) if isinstance(part, Slot) else {"description": part.description}
    for key, option in options.items():
        # A file may name a shared list without its domain.
        if option != "" and key != "values_from":
            yield f"its {key} for {subject}", option


def _never_listed(
    connection: Connection, slots: Sequence[str], values: Sequence[Value], listed: set[str]
) -> Iterator[str]:
    """SQL is asked only about what is not `listed` now, which of a long list is little."""
    query = select(_forms.text).where(_forms.slot.in_(slots))
    for texts in batches(text for value in values for text in value.forms if text not in listed):
        found = connection.scalars(query.where(_forms.loose_key.in_(list(map(loose_key, texts)))))
        once = set(map(identity_key, found))
        yield from (text for text in texts if identity_key(text) not in once)
