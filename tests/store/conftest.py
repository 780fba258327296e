import shutil
import sqlite3
import subprocess
import sys
from contextlib import closing
from random import Random

import numpy as np
import psycopg
import pytest

from ontology_store import OntologyStore
from ontology_store.encoder import Encoder, default_encoder
from ontology_store.schema import Domain, Intent, Ontology, Slot, Value

SHOP = Ontology(
    (
        Domain(
            "shop",
            "Order fruit",
            (
                Slot(
                    "shop",
                    "fruit",
                    "categorical",
                    "kind of fruit",
                    values=(Value("apple", ("pippin",), "f1"), Value("Banana"), Value("cherry")),
                ),
                Slot("shop", "extra", values_from="shop-fruit"),
                Slot("shop", "count", "number", "how many pieces", min=1, max=10),
            ),
            (Intent("shop", "buy", "Buy fruit"),),
        ),
    )
)


@pytest.fixture
def path(tmp_path):
    return tmp_path / "dst.db"


@pytest.fixture
def shop():
    return SHOP


@pytest.fixture
def store(location):
    with OntologyStore(location) as opened:
        opened.import_ontology(SHOP)
        yield opened


@pytest.fixture
def listed(store):
    return lambda slot="shop-fruit": [value.value for value in store.snapshot().values(slot).head(100)]


@pytest.fixture
def sql(location):
    """Runs a statement as a user would, outside the store."""

    def run(statement, *parameters):
        connect, mark = (psycopg.connect, "%s") if "://" in location else (sqlite3.connect, "?")
        with closing(connect(location)) as connection, connection:
            cursor = connection.execute(statement.replace("?", mark), parameters)
            return cursor.fetchall() if cursor.description else []

    return run


@pytest.fixture
def python(location):
    """Runs code in another process, where `path` names the store, and gives what it printed."""

    def run(code):
        start = f"import sys\nfrom ontology_store import OntologyStore\npath = {location!r}\n"
        done = subprocess.run(
            [sys.executable, "-c", start + code], capture_output=True, text=True, check=False
        )
        assert done.returncode == 0, done.stderr
        return done.stdout.strip()

    return run


@pytest.fixture(scope="session")
def towns():
    """Just enough distinct names to make a list long."""
    random, syllables = (
        Random(0),
        [first + last for first in "bdfghklmnrstv" for last in ("a", "en", "or", "il")],
    )
    names = dict.fromkeys("".join(random.choices(syllables, k=4)).title() for _ in range(2200))
    return list(names)[:2100]


class RememberingEncoder(Encoder):
    """The real encoder, which works each text out only once for all the tests."""

    def __init__(self):
        super().__init__(default_encoder().folder)
        self._known = {}

    def encode(self, texts):
        new = [text for text in texts if text not in self._known]
        self._known.update(zip(new, default_encoder().encode(new), strict=True))
        return np.array([self._known[text] for text in texts])


@pytest.fixture(scope="session")
def encoder():
    return RememberingEncoder()


@pytest.fixture(scope="session")
def long_store(tmp_path_factory, towns, encoder):
    folder = tmp_path_factory.mktemp("long")
    with OntologyStore(folder / "dst.db", encoder=encoder) as store:
        store.add_slot("trip-city")
        store.add_value("trip-city", Value("Köln", ("Cologne",), "c1"), "Paris", "Parks", "Pairs", *towns)
    return folder


@pytest.fixture
def reopen(long_store, path, encoder):
    """Opens the test's own copy of a store with a long list."""
    shutil.copytree(long_store, path.parent, dirs_exist_ok=True)
    return lambda **options: OntologyStore(path, encoder=encoder, **options)


@pytest.fixture
def segments(path):
    return lambda: set(path.parent.glob("dst.db.index/*.long/*/"))


@pytest.fixture(autouse=True)
def _own_cache(monkeypatch, tmp_path_factory):
    """Where the indexes of a store on a server go."""
    monkeypatch.setenv("DST_CACHE", str(tmp_path_factory.mktemp("cache")))
