import os
import sqlite3
import subprocess
import sys
import tempfile
import traceback
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from pathlib import Path

import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext
from alembic.script import ScriptDirectory
from sqlalchemy import create_engine

from ontology_store import OntologyStore
from ontology_store.encoder import Encoder
from ontology_store.errors import InvalidInputError, ModelError, StoreError
from ontology_store.sql import tables
from ontology_store.sql.database import migrations_folder
from ontology_store.sql.engine import locate


def test_a_missing_store_is_created_unless_that_is_refused(path):
    with pytest.raises(StoreError, match="No store at"):
        OntologyStore(path, create=False)
    assert not path.exists()
    OntologyStore(f"sqlite:///{path}").add_domain("gym")
    assert list(OntologyStore(path, create=False).snapshot().domains) == ["gym"]


def test_a_path_may_hold_what_a_url_would_escape(tmp_path):
    OntologyStore(tmp_path / "50% off?#é.db").close()
    assert [file.name for file in tmp_path.iterdir()] == ["50% off?#é.db"]


def test_creation_can_wait_for_an_edit_that_passes(path, tmp_path):
    with pytest.raises(InvalidInputError):
        OntologyStore(path, create="on_edit").add_value("restaurant-people", "abc")
    with pytest.raises(ModelError):
        OntologyStore(path, create="on_edit", encoder=Encoder(tmp_path)).add_domain("gym")
    assert not list(tmp_path.iterdir())
    OntologyStore(path, create="on_edit").add_domain("gym")
    assert OntologyStore(path, create=False).snapshot().revision == 1


def test_several_may_create_one_store_at_once(path):
    with ThreadPoolExecutor(6) as pool:
        list(
            pool.map(lambda number: OntologyStore(path, create="on_edit").add_domain(f"d{number}"), range(6))
        )
    assert len(OntologyStore(path).snapshot().domains) == 6


def test_a_store_from_a_newer_version(store, path, sql):
    sql("UPDATE store_version SET version_num = '0999'")
    with pytest.raises(StoreError, match=r"newer version of dst .* Upgrade"):
        OntologyStore(path)


def test_what_is_no_store_is_left_alone(path, tmp_path, sql):
    sql("CREATE TABLE orders (id)")
    (notes := tmp_path / "notes.txt").write_text("words " * 100)
    for file in (path, notes):
        before = file.read_bytes()
        with pytest.raises(StoreError, match="is not an ontology store"):
            OntologyStore(file)
        assert file.read_bytes() == before


def test_a_folder_and_a_missing_folder(tmp_path):
    with pytest.raises(StoreError, match="is a folder"):
        OntologyStore(tmp_path)
    with pytest.raises(StoreError, match="does not exist"):
        OntologyStore(tmp_path / "nowhere" / "dst.db")


def test_a_locked_store_can_be_read_but_not_edited(store, path):
    with closing(sqlite3.connect(path)) as other:
        other.execute("BEGIN IMMEDIATE")
        impatient = OntologyStore(path, timeout=0.05)
        assert impatient.search("apple")[0].value == "apple"
        with pytest.raises(StoreError, match="locked by another program"):
            impatient.remove_value("shop-fruit", "apple")


@pytest.mark.sqlite_only
def test_a_write_that_fails_midway_is_rolled_back(store, shop, sql):
    sql("CREATE TRIGGER refuse BEFORE INSERT ON slot_values BEGIN SELECT RAISE(ABORT, 'refused'); END")
    with pytest.raises(StoreError, match="refused"):
        store.rename_value("shop-fruit", "apple", "Cox")
    assert (store.export(), len(store.history()), sql("SELECT count(*) FROM slot_values")) == (
        shop,
        1,
        [(3,)],
    )


READ_ONLY = """
import os
from ontology_store.errors import StoreError
OntologyStore(path).search("loads what the next user may not be able to read")
if os.getuid() == 0:
    os.setuid(65534)
store = OntologyStore({copy!r})
print(store.search("what monkeys peel")[0].value)
try:
    store.remove_value("shop-fruit", "apple")
except StoreError as error:
    print(error)
"""


@pytest.mark.skipif(not hasattr(os, "getuid"), reason="needs POSIX permissions")
def test_a_read_only_store_can_be_searched(store, path, python):
    store.close()
    with tempfile.TemporaryDirectory() as folder:
        (copy := Path(folder, "copy.db")).write_bytes(path.read_bytes())
        copy.chmod(0o444)
        copy.parent.chmod(0o555)
        found, error = python(READ_ONLY.format(copy=str(copy))).splitlines()
        assert list(copy.parent.iterdir()) == [copy]
    assert found == "Banana"
    assert "cannot be written" in error


@pytest.mark.parametrize(
    "url",
    [
        "nodriver://ann:SECRET@/db",
        "nodriver://ann:x@SECRET@/db",
        "nodriver:///db?password=SECRET",
        "://a:SECRET",
    ],
)
def test_errors_hold_no_password(url):
    with pytest.raises(StoreError) as caught:
        OntologyStore(url)
    assert "SECRET" not in "".join(traceback.format_exception(caught.value))


def test_a_drivers_message_is_shown_without_the_password():
    error = locate("nodriver://ann:SECRET@/db").explain(sqlite3.Error("SECRET was refused"))
    assert "nodriver://***@/db: *** was refused" in str(error)


def test_the_migrations_give_the_tables_that_a_new_store_has(path, sql):
    assert ScriptDirectory(str(migrations_folder())).get_current_head() == tables.VERSION
    sql("CREATE TABLE store_version (version_num VARCHAR(32) PRIMARY KEY NOT NULL)")
    assert OntologyStore(path).add_slot("gym-level").revision == 1
    assert sql("SELECT * FROM store_version") == [(tables.VERSION,)]
    assert "AUTOINCREMENT" in sql("SELECT sql FROM sqlite_master WHERE name = 'form_versions'")[0][0]
    with create_engine(f"sqlite:///{path}").connect() as connection:
        assert compare_metadata(MigrationContext.configure(connection), tables.metadata) == []


def test_the_light_modules_import_nothing_heavy():
    code = (
        "import sys, cli.main, ontology_store.memory, ontology_store.files.formats\n"
        "print([name for name in ('faiss', 'sqlalchemy', 'onnxruntime') if name in sys.modules])"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "[]"
