"""The ontology store's front door. Its methods mirror the `dst ontology` commands."""

import os
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from dataclasses import replace as copy_with
from pathlib import Path
from threading import Lock
from typing import Self

from ontology_store.changes import Edit, Progress, Revision, no_progress
from ontology_store.editing import importing
from ontology_store.editing.cautions import stripped_values
from ontology_store.editing.draft import Draft
from ontology_store.editing.editor import Editor, publish_starter
from ontology_store.editing.list_draft import ListDraft
from ontology_store.encoder import Encoder, default_encoder
from ontology_store.errors import InvalidInputError
from ontology_store.files.document import Document
from ontology_store.schema import Ontology, Value
from ontology_store.search import Match, search
from ontology_store.snapshot import StoreSnapshot
from ontology_store.sql.database import Create, Database, read_head
from ontology_store.sql.engine import IN_MEMORY, locate
from ontology_store.sql.past import never_held
from ontology_store.sql.published import read_contents, read_history, read_ontology
from ontology_store.validation import MAX_DESCRIPTION, clean_text, with_options
from ontology_store.value_lists import ListSource
from ontology_store.vectors import VectorStore

PathLike = str | os.PathLike[str]


@dataclass(frozen=True, slots=True)
class Reindexed:
    edit: Edit
    """The edits in plain SQL that were found and published."""
    encoded: int
    indexes: int


class OntologyStore:
    """An ontology in SQL. Safe to share between threads, and to open from many processes.

    Each edit is atomic, and makes one revision unless it changes nothing.
    """

    def __init__(
        self,
        location: PathLike = "dst.db",
        *,
        create: Create = True,
        encoder: Encoder | None = None,
        timeout: float = 15,
    ) -> None:
        """Open a SQLite file, a database URL or ":memory:".

        A missing store is created empty; `create=False` refuses, and `create="on_edit"` waits for an edit
        that passes its checks. `timeout` is the seconds to wait for another writer.
        """
        self._database = Database(locate(location), create, timeout)
        self.encoder = encoder or default_encoder()
        self.name = self._database.location.name
        self._source = ListSource(self._database, VectorStore(self._database, self.encoder))
        self._editor = Editor(self._source)
        self._snapshot: StoreSnapshot | None = None
        self._loading = Lock()

    @classmethod
    def starter(cls, encoder: Encoder | None = None) -> Self:
        """The starter ontology in memory. It touches no file, and encodes a text only when asked for it."""
        store = cls(IN_MEMORY, encoder=encoder)
        with store._database.write() as connection:
            publish_starter(connection)
        return store

    @property
    def exists(self) -> bool:
        """False while a store opened with `create="on_edit"` has no file."""
        return not self._database.location.is_missing

    def close(self) -> None:
        self._database.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def snapshot(self) -> StoreSnapshot:
        """The latest revision, whoever published it. While that is unchanged, this reads one row."""
        snapshot = self._snapshot
        with self._database.read() as connection:
            if snapshot is not None and snapshot.contents.head == read_head(connection):
                return snapshot
        with self._loading:
            snapshot = self._snapshot
            with self._database.read() as connection:
                contents = read_contents(connection, snapshot.contents if snapshot else None)
            if snapshot is None or snapshot.contents is not contents:
                self._snapshot = snapshot = StoreSnapshot(contents, self._source, snapshot)
            return snapshot

    def add_value(self, slot: str, *values: str | Value, synonyms: Sequence[str] = ()) -> Edit:
        given = [value if isinstance(value, Value) else Value(value) for value in values]
        if synonyms:
            if len(given) != 1:
                raise InvalidInputError("A synonym belongs to one value. Add that value by itself.")
            more = [synonyms] if isinstance(synonyms, str) else synonyms
            given = [copy_with(given[0], synonyms=(*given[0].synonyms, *more))]
        return self._edit_list("add-value", slot, [v.value for v in given], lambda draft: draft.merge(given))

    def remove_value(self, slot: str, *values: str) -> Edit:
        return self._edit_list("remove-value", slot, values, lambda draft: draft.remove(values))

    def rename_value(self, slot: str, old: str, new: str) -> Edit:
        """The value keeps its synonyms, its id and its place."""
        return self._edit_list("rename-value", slot, (old, new), lambda draft: draft.rename(old, new))

    def add_synonym(self, slot: str, value: str, *synonyms: str) -> Edit:
        return self._edit_list(
            "add-synonym", slot, (value, *synonyms), lambda d: d.add_synonyms(value, synonyms)
        )

    def remove_synonym(self, slot: str, value: str, *synonyms: str) -> Edit:
        words = (value, *synonyms)
        return self._edit_list("remove-synonym", slot, words, lambda d: d.remove_synonyms(value, synonyms))

    def _edit_list(
        self, verb: str, slot: str, words: Sequence[str], step: Callable[[ListDraft], None]
    ) -> Edit:
        summary = f"{verb} {slot} {', '.join(map(str, words))}"
        return self._editor.apply(lambda draft: step(draft.values(slot)), summary, [slot])

    def add_slot(self, slot: str, **options: object) -> Edit:
        """The options are those of a slot in a file: `type`, `description`, `min` and so on."""

        def step(draft: Draft) -> None:
            old = draft.slots.get(slot)
            # A slot that the starter brings in with this very edit is the user's to define.
            if old is not None and existed and with_options(old, options) != old:
                raise InvalidInputError(
                    f"{slot} exists, with other options. To change it: dst ontology edit-slot"
                )
            draft.put_slot(slot, options)

        existed = slot in self.snapshot().slots
        return self._editor.apply(step, f"add-slot {slot}", [slot])

    def edit_slot(self, slot: str, **options: object) -> Edit:
        """Options that are not given stay as they are; None restores a default."""
        return self._editor.apply(lambda d: d.put_slot(d.slot(slot).id, options), f"edit-slot {slot}", [slot])

    def remove_slot(self, slot: str) -> Edit:
        return self._editor.apply(lambda draft: draft.remove_slot(slot), f"remove-slot {slot}", [slot])

    def add_domain(self, domain: str, description: str = "") -> Edit:
        """For a domain that exists, this sets the description."""
        return self._editor.apply(lambda draft: draft.put_domain(domain, description), f"add-domain {domain}")

    def remove_domain(self, domain: str) -> Edit:
        return self._editor.apply(
            lambda draft: draft.remove_domain(domain), f"remove-domain {domain}", [domain]
        )

    def add_intent(self, intent: str, description: str = "") -> Edit:
        """For an intent that exists, this sets the description."""
        return self._editor.apply(
            lambda d: d.put_intent(intent, description), f"add-intent {intent}", [intent]
        )

    def remove_intent(self, intent: str) -> Edit:
        return self._editor.apply(
            lambda draft: draft.remove_intent(intent), f"remove-intent {intent}", [intent]
        )

    def revert(self, revision: int, progress: Progress = no_progress) -> Edit:
        """Publish a new revision with that one's content."""
        return self._editor.apply(
            lambda draft: draft.revert(revision), f"revert {revision}", progress=progress
        )

    def import_ontology(
        self,
        ontology: Ontology,
        *,
        replace: bool = False,
        dry_run: bool = False,
        progress: Progress = no_progress,
    ) -> Edit:
        return self._import(Document(ontology), "import", replace, dry_run, progress)

    def import_file(
        self,
        path: PathLike,
        *,
        slot: str | None = None,
        domain: str | None = None,
        columns: Mapping[str, str] | None = None,
        sheet: str | None = None,
        replace: bool = False,
        dry_run: bool = False,
        encoding: str = "utf-8",
        progress: Progress = no_progress,
    ) -> Edit:
        """Merge in a file or a Rasa project. The edit's `notes` say what could not be carried over.

        `replace` removes what the file lacks: from the store, or for a table from its slots. `columns`
        gives a table's own headings, as in `{"value": "Product", "id": "SKU"}`.
        """
        # On demand, so that a process which only tracks does not load every reader.
        from ontology_store.files.formats import read_file

        document = read_file(path, slot, encoding, domain=domain, columns=columns, sheet=sheet)
        return self._import(document, f"import {Path(path).absolute().name}", replace, dry_run, progress)

    def _import(
        self, document: Document, summary: str, replace: bool, dry_run: bool, progress: Progress
    ) -> Edit:
        lists = (*document.lists.values(), *(slot.values for slot in document.ontology.slots.values()))
        total = sum(map(len, lists))

        def step(draft: Draft) -> None:
            progress("Comparing", 0, total)
            importing.apply(draft, document, replace)
            progress("Comparing", total, total)

        edit = self._editor.apply(
            step,
            f"{summary} --replace" if replace else summary,
            [] if document.domain else list(document.lists),
            dry_run=dry_run,
            progress=progress,
        )
        stripped = stripped_values(edit.changes) if document.lists and replace else ()
        return copy_with(edit, notes=document.notes + stripped + edit.notes)

    def export(self, path: PathLike | None = None, *, slot: str | None = None) -> Ontology:
        """The whole ontology, also written to `path` if that is given. A table may be of one `slot`."""
        with self._database.read() as connection:
            ontology = read_ontology(connection, read_contents(connection))
            if path is not None:
                from ontology_store.files.exporting import write_file

                write_file(path, ontology, slot, lambda old: never_held(connection, old, ontology))
        return ontology

    def search(self, text: str, slot: str | None = None, limit: int = 10) -> list[Match]:
        return search(self.snapshot(), clean_text("search", text, MAX_DESCRIPTION), slot, limit)

    def history(self, limit: int | None = None) -> Sequence[Revision]:
        """Newest first."""
        with self._database.read() as connection:
            return read_history(connection, limit)

    def reindex(self, progress: Progress = no_progress) -> Reindexed:
        """Publish edits made in plain SQL, encode what has no vector, and rebuild every index."""
        with self._editor.in_bulk(progress):
            edit, encoded = self._editor.publish_plain_edits(progress)
            return Reindexed(edit, encoded, self.snapshot().rebuild_indexes(progress))
