"""The path of every edit: work it out, encode what it adds, then take the lock and publish."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import closing, contextmanager
from functools import cache
from itertools import islice
from pathlib import Path
from threading import Lock

from sqlalchemy import Connection

from ontology_store.changes import Edit, Progress, no_progress
from ontology_store.editing import importing
from ontology_store.editing.bulk import BulkEdit
from ontology_store.editing.cautions import cautions
from ontology_store.editing.draft import Draft, Plan
from ontology_store.errors import StoreError, UnknownNameError
from ontology_store.files.document import parse_ontology
from ontology_store.files.trees import parse_yaml
from ontology_store.names import printable
from ontology_store.schema import Ontology
from ontology_store.sql import plain, staging
from ontology_store.sql.database import Database, read_head
from ontology_store.sql.engine import IN_MEMORY, locate
from ontology_store.sql.published import Contents, read_contents
from ontology_store.sql.publishing import publish
from ontology_store.value_lists import ListSource, is_long
from ontology_store.vectors import texts_of

Step = Callable[[Draft], object]

_STARTER = Path(__file__).parents[1] / "starter.yaml"
_LONGEST_SUMMARY = 200
_ATTEMPTS = 3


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


def _drafted(connection: Connection, known: Contents | None, *steps: Step) -> Draft:
    draft = Draft(connection, read_contents(connection, known))
    for step in steps:
        step(draft)
    return draft


def _commit(connection: Connection, plan: Plan, summary: str) -> None:
    if plan.changes:
        publish(connection, plan.contents, plan.changes, summary)
        plain.mirror(connection, plan.changes)


def publish_starter(connection: Connection) -> None:
    _commit(connection, _drafted(connection, None, _seed).plan(), "starter ontology")


def _preview_on_starter(step: Step) -> Edit:
    """What the step itself would change, which the starter's own additions would bury."""
    with (
        closing(Database(locate(IN_MEMORY), create=True, timeout=0)) as scratch,
        scratch.write() as connection,
    ):
        publish_starter(connection)
        draft = _drafted(connection, None, step)
        changes = draft.plan().changes
        return Edit(
            0, changes, notes=("The store would start from the starter ontology.", *cautions(draft, changes))
        )


class Editor:
    def __init__(self, source: ListSource) -> None:
        self._source = source
        self._database = source.database
        self._known: Contents | None = None
        self._bulk = Lock()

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
            self._known = known = read_contents(connection, self._known)
            seeding = _seeds(known.head.revision, about)
            if seeding and dry_run:
                return _preview_on_starter(step)
            try:
                draft = _drafted(connection, known, *((_seed, step) if seeding else (step,)))
                plan = draft.plan()
            except UnknownNameError:
                if known.head.revision == 0 and about:
                    # This fails too, but its error can offer the starter's name for a mistyped domain.
                    _drafted(connection, known, _seed, step).plan()
                raise
            notes = cautions(draft, plan.changes)
        # Or all the values that it read would stay in memory until the edit is published.
        del draft
        if dry_run or not (plan.changes or seeding):
            return Edit(plan.contents.head.revision, plan.changes, notes=notes)
        self._encode(plan, progress)
        publish = self._publish_in_stages if plan.is_large else self._publish_at_once
        edit = publish(plan, step, printable(summary[:_LONGEST_SUMMARY]), seeding, progress)
        return Edit(edit.revision, edit.changes, edit.seeded, notes + edit.notes)

    def _publish_at_once(
        self, plan: Plan, step: Step, summary: str, seeding: bool, progress: Progress
    ) -> Edit:
        with self._database.write() as connection:
            seeded = seeding and _start_from_starter(connection)
            if read_head(connection) != plan.contents.head:
                plan = _drafted(connection, plan.contents, step).plan()
            _commit(connection, plan, summary)
            revision = read_head(connection).revision
        with _noting_failure() as notes:
            self._keep_up(plan.contents, plan.new_positions, progress)
        return Edit(revision, plan.changes, seeded, tuple(notes))

    def _publish_in_stages(
        self, plan: Plan, step: Step, summary: str, seeding: bool, progress: Progress
    ) -> Edit:
        def plans() -> Iterator[Plan]:
            if not seeding:
                yield plan
            while True:
                with self._database.read() as connection:
                    again = _drafted(connection, plan.contents, step).plan()
                self._encode(again, progress)
                yield again

        with self.in_bulk(progress):
            with self._database.write() as connection:
                seeded = seeding and _start_from_starter(connection)
            edit = self._publish_first(plans(), summary, progress, mirror=True)
            with _noting_failure() as notes:
                # Others' edits may have taken a list away from the files that were written ahead.
                self._keep_up(plan.contents, plan.new_positions, progress)
                staging.settle(self._database, progress)
        return Edit(edit.revision, edit.changes, seeded, tuple(notes))

    def _keep_up(self, before: Contents, slots: Iterable[str], progress: Progress) -> None:
        """Write the files of these lists anew where that is due, so that no turn has to."""
        with self._database.read() as connection:
            self._known = now = read_contents(connection, self._known)
        for stored in filter(is_long, map(now.list_of, slots)):
            shelf = self._source.shelf(stored.slot)
            # A machine that has no files for a list that was long may never search it.
            if not (shelf.is_empty and is_long(before.list_of(stored.slot))):
                shelf.prepare(stored, progress, wait=False)

    def publish_plain_edits(self, progress: Progress) -> tuple[Edit, int]:
        """Within `in_bulk`: publish what the plain tables say, and store and count missing vectors."""
        encoded = []

        def plans() -> Iterator[Plan]:
            while True:
                with self._database.read_one_moment() as connection:
                    contents, rows = read_contents(connection, self._known), plain.read_rows(connection)
                with self._database.read() as connection:
                    draft = Draft(connection, contents)
                    importing.replace(draft, plain.parse(rows, draft.published))
                    plan, ontology = draft.plan(), draft.ontology()
                encoded.append(self._source.vectors.store(_all_texts(ontology), progress))
                plain.tidy(self._database, rows, ontology)
                yield plan

        return self._publish_first(plans(), "edits in plain SQL", progress, mirror=False), sum(encoded)

    @contextmanager
    def in_bulk(self, progress: Progress) -> Iterator[None]:
        """No other bulk edit runs meanwhile, and none is left half done."""
        with self._bulk, staging.bulk_lock(self._database):
            staging.settle(self._database, progress)
            yield

    def _publish_first(self, plans: Iterator[Plan], summary: str, progress: Progress, mirror: bool) -> Edit:
        """Publish the first plan that no other edit gets in the way of."""
        for plan in islice(plans, _ATTEMPTS):
            if not plan.changes:
                return Edit(plan.contents.head.revision, ())
            if revision := BulkEdit(plan, self._source, progress).publish(summary, mirror):
                return Edit(revision, plan.changes)
            staging.settle(self._database, progress)
        raise StoreError(
            "Others kept editing the same values, so nothing was published. Retry when they stop."
        )

    def _encode(self, plan: Plan, progress: Progress) -> None:
        self._source.vectors.store(
            (text for c in plan.changes if c.after for text in texts_of(c.after)), progress
        )


@contextmanager
def _noting_failure() -> Iterator[list[str]]:
    """For work after publishing. An error would tell the caller that the edit changed nothing."""
    notes: list[str] = []
    try:
        yield notes
    except StoreError as error:
        notes.append(f"The edit is published, but needs dst reindex to finish, because of this: {error}")


def _start_from_starter(connection: Connection) -> bool:
    """Unless another edit has come first."""
    if is_empty := read_head(connection).revision == 0:
        publish_starter(connection)
    return is_empty


def _all_texts(ontology: Ontology) -> Iterable[str]:
    values = (value for slot in ontology.slots.values() for value in slot.values)
    return (text for items in (ontology.parts, values) for item in items for text in texts_of(item))
