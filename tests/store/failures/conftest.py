"""Pieces of work to cut short, and what must hold of the store afterwards."""

import multiprocessing
import os
import shutil
import signal
import sys
from dataclasses import dataclass, replace
from functools import partial
from itertools import count
from pathlib import Path

import pytest
from sqlalchemy import Engine, event

from ontology_store import OntologyStore
from ontology_store.editing import draft
from ontology_store.index import load_faiss
from ontology_store.schema import Ontology, Slot, Value

FRUIT = "shop-fruit"
BY_HAND = (
    *(f"INSERT INTO slot_values (slot, value) VALUES ('{FRUIT}', '{v}')" for v in (" fig ", "kiwi", "FIG")),
    "DELETE FROM slot_values WHERE value = 'cherry'",
    "INSERT INTO slots (domain, name) VALUES ('gym', 'level')",
)
_PATIENCE = 120


def _replace(store):
    (shop,) = (domain for domain in store.export().domains if domain.name == "shop")
    fruit = replace(shop.slots[0], values=(Value("Cox", id="f1"), *map(Value, ("cherry", "fig", "kiwi"))))
    bag = Slot("shop", "bag", values=(Value("paper"), Value("net")))
    return store.import_ontology(Ontology((replace(shop, slots=(fruit, bag)),)), replace=True)


WORK = {
    "edit": ((), lambda store: store.rename_value(FRUIT, "apple", "Cox")),
    "import": ((), _replace),
    "reindex": (BY_HAND, lambda store: store.reindex()),
}


@pytest.fixture(autouse=True)
def _small_edits_are_staged(monkeypatch):
    """So that a few values take the path of a large import."""
    monkeypatch.setattr(draft, "_MOST_AT_ONCE", 5)


@pytest.fixture
def opened(location, encoder):
    return lambda **options: OntologyStore(location, encoder=encoder, **options)


@pytest.fixture
def wipe(location, sql):
    def run():
        if "://" in location:
            sql("DROP SCHEMA public CASCADE; CREATE SCHEMA public")
        for file in [] if "://" in location else Path(location).parent.glob("dst.db*"):
            shutil.rmtree(file) if file.is_dir() else file.unlink()

    return run


@pytest.fixture
def seen(opened):
    """What a new tracker finds: the ontology, its history, and each list by key and by meaning."""

    def look():
        with opened(create=False) as store:
            now = store.snapshot()
            (vector,) = now.vectors(["apple"])
            nearest = {slot: now.values(slot).nearest(vector, 9) for slot in now.slots}
            keys = now.lists_with(["apple", "cox", "cherry", "fig", "net"])
            return store.export(), [revision.summary for revision in store.history()], keys, nearest

    return look


@dataclass
class Trial:
    """One piece of work, with the store as it is before that, and after an undisturbed run."""

    reset: object
    work: object
    opened: object
    seen: object
    sql: object

    def __post_init__(self):
        self.reset()
        self.before = self.seen()
        self.run()
        self.after, self.rows = self.seen(), self._rows()
        assert self.before != self.after

    def run(self):
        with self.opened() as store:
            self.work(store)

    def check(self):
        """Says whether the work was published. Either way, finishing it leaves no trace of the failure."""
        found = self.seen()
        assert found in (self.before, self.after)
        with self.opened() as store:
            if found == self.before:
                self.work(store)
            assert store.reindex().edit.changes == ()
        assert (self.seen(), self._rows()) == (self.after, self.rows)
        return found == self.after

    def _rows(self):
        return self.sql(
            "SELECT slot, value, synonyms FROM slot_values UNION ALL "
            "SELECT slot, 'staged', '' FROM stagings UNION ALL "
            "SELECT slot, text, CASE WHEN removed > 0 THEN 'gone' END FROM form_versions ORDER BY 1, 2, 3"
        )


@pytest.fixture(params=WORK)
def trial(request, wipe, opened, seen, sql, shop):
    by_hand, work = WORK[request.param]

    def reset():
        wipe()
        with opened() as store:
            store.import_ontology(shop)
        for statement in by_hand:
            sql(statement)

    return Trial(reset, work, opened, seen, sql)


@pytest.fixture
def fork():
    """Runs each function in a process of its own, all at once, and gives their exit codes.

    Forked, as a fresh interpreter would cost a second a time. Threads do not survive that, so the encoder
    must have met every text already, and no store may be open.
    """

    def child(work):
        load_faiss().omp_set_num_threads(1)
        work()

    def run(*works):
        load_faiss()
        children = [multiprocessing.get_context("fork").Process(target=child, args=[w]) for w in works]
        for each in children:
            each.start()
        for each in children:
            each.join(_PATIENCE)
        codes = [each.exitcode for each in children]
        for each in children:
            each.kill()
        return codes

    return run


def _at_turning_points(act, every):
    """Before each commit, each renaming of a file, and every so many writes in SQL; and at the end."""
    writes = count(1)

    def on_statement(connection, cursor, statement, *_):
        if not statement.lstrip().startswith(("SELECT", "PRAGMA")) and next(writes) % every == 0:
            act()

    event.listen(Engine, "before_cursor_execute", on_statement)
    event.listen(Engine, "commit", lambda _: act())
    event.listen(Engine, "engine_disposed", lambda _: act())
    sys.addaudithook(lambda name, _: name == "os.rename" and act())


@pytest.fixture
def killed(fork):
    """Runs the work again and again, with SIGKILL at its first turning point, its second, and so on."""

    def until(number, work, every):
        points = count()
        _at_turning_points(lambda: next(points) == number and os.kill(os.getpid(), signal.SIGKILL), every)
        work()

    def runs(work, reset=lambda: None, every=1):
        for number in count():
            reset()
            (code,) = fork(partial(until, number, work, every))
            assert code in (0, -signal.SIGKILL)
            if code == 0:
                return
            yield

    return runs
