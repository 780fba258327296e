"""The path of every edit: work it out, encode what it adds, then take the lock and publish."""

from collections.abc import Callable, Iterable, Sequence
from contextlib import closing
from functools import cache
from pathlib import Path

from sqlalchemy import Connection

from ontology_store.changes import Change, Edit, Part, Progress, no_progress
from ontology_store.editing import importing
from ontology_store.editing.cautions import cautions
from ontology_store.editing.draft import Draft
from ontology_store.errors import UnknownNameError
from ontology_store.files.document import parse_ontology
from ontology_store.files.trees import parse_yaml
from ontology_store.names import printable
from ontology_store.schema import Ontology, Value
from ontology_store.sql import plain
from ontology_store.sql.database import Database, read_head
from ontology_store.sql.engine import IN_MEMORY, locate
from ontology_store.sql.published import read_ontology
from ontology_store.sql.publishing import publish
from ontology_store.vectors import VectorStore, texts_of

Step = Callable[[Draft], object]

_STARTER = Path(__file__).parents[1] / "starter.yaml"
_LONGEST_SUMMARY = 200


@cache
def starter() -> Ontology:
    return parse_ontology(parse_yaml(_STARTER.read_text(encoding="utf-8"))).ontology


def _seeds(revision: int, names: Iterable[str]) -> bool:
    """The one rule for the starter: a store's first edit brings it in if it names a domain of the starter."""
    if revision > 0:
        return False
    domains = {domain.name for domain in starter().domains}
    return any(name.partition("-")[0] in domains for name in names)


def _seed(draft: Draft) -> None:
    importing.merge(draft, starter())


def _drafted(connection: Connection, *steps: Step) -> Draft:
    draft = Draft(connection)
    for step in steps:
        step(draft)
    return draft


def _plan(connection: Connection, *steps: Step) -> Sequence[Change]:
    return _drafted(connection, *steps).changes()


def _commit(connection: Connection, changes: Sequence[Change], summary: str) -> None:
    if changes:
        publish(connection, changes, printable(summary[:_LONGEST_SUMMARY]))
        plain.mirror(connection, changes)


def publish_starter(connection: Connection) -> None:
    _commit(connection, _plan(connection, _seed), "starter ontology")


def _preview_on_starter(step: Step) -> Edit:
    """What the step itself would change, which the starter's own additions would bury."""
    with (
        closing(Database(locate(IN_MEMORY), create=True, timeout=0)) as scratch,
        scratch.write() as connection,
    ):
        publish_starter(connection)
        draft = _drafted(connection, step)
        changes = draft.changes()
        return Edit(
            0, changes, notes=("The store would start from the starter ontology.", *cautions(draft, changes))
        )


def _replace_from_plain(draft: Draft) -> None:
    importing.replace(draft, plain.read_plain(draft.connection, draft.published))


class Editor:
    def __init__(self, database: Database, vectors: VectorStore) -> None:
        self._database = database
        self._vectors = vectors

    def apply(
        self,
        step: Step,
        summary: str,
        about: Sequence[str] = (),
        *,
        dry_run: bool = False,
        progress: Progress = no_progress,
    ) -> Edit:
        """`about` names the slots, intents or domains that the step expects to find."""
        with self._database.read() as connection:
            head = read_head(connection)
            seeding = _seeds(head.revision, about)
            if seeding and dry_run:
                return _preview_on_starter(step)
            try:
                draft = _drafted(connection, _seed, step) if seeding else _drafted(connection, step)
                changes: Sequence[Change] = draft.changes()
            except UnknownNameError:
                if head.revision == 0 and about:
                    # This fails too, but its error can offer the starter's name for a mistyped domain.
                    _plan(connection, _seed, step)
                raise
            notes = cautions(draft, changes)
        if dry_run or not (changes or seeding):
            return Edit(head.revision, tuple(changes), notes=notes)
        self._store_vectors(changes, progress)
        with self._database.write() as connection:
            if seeding or read_head(connection) != head:
                if seeding := _seeds(read_head(connection).revision, about):
                    publish_starter(connection)
                changes = _plan(connection, step)
            _commit(connection, changes, summary)
            return Edit(read_head(connection).revision, tuple(changes), seeding, notes)

    def publish_plain_edits(self, progress: Progress) -> tuple[Edit, int]:
        """Publish what the plain tables say, and store any vector that is missing. Also counts those."""
        with self._database.read() as connection:
            changes = _plan(connection, _replace_from_plain)
            ontology = read_ontology(connection, read_head(connection).revision)
        encoded = self._store_vectors(changes, progress) + self._vectors.store(_all_texts(ontology), progress)
        with self._database.write() as connection:
            # Again, as an edit in plain SQL does not show in the revision row.
            if changes := _plan(connection, _replace_from_plain):
                publish(connection, changes, "edits in plain SQL")
            revision = read_head(connection).revision
            plain.tidy(connection, read_ontology(connection, revision))
        return Edit(revision, tuple(changes)), encoded

    def _store_vectors(self, changes: Iterable[Change], progress: Progress) -> int:
        return self._vectors.store((text for c in changes if c.after for text in texts_of(c.after)), progress)


def _all_texts(ontology: Ontology) -> Iterable[str]:
    for domain in ontology.domains:
        items: list[Part | Value] = [domain, *domain.intents, *domain.slots]
        for item in items + [value for slot in domain.slots for value in slot.values]:
            yield from texts_of(item)
