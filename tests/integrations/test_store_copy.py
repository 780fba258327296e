from contextlib import closing

from sqlalchemy import func, select

from ontology_store import OntologyStore
from ontology_store.sql import tables
from ontology_store.sql.database import Database
from ontology_store.sql.engine import locate
from tracker.integrations.store_copy import copy_store


def vector_count(location):
    with closing(Database(locate(location), False, 1)) as database, database.read() as connection:
        return connection.scalar(select(func.count()).select_from(tables.vectors))


def test_a_copy_is_the_revision_that_was_asked_for(location, tmp_path, monkeypatch):
    monkeypatch.setattr("tracker.integrations.store_copy._PAGE", 50)
    monkeypatch.setattr("ontology_store.value_lists.LONGEST_IN_MEMORY", 10)
    with OntologyStore(location) as store:
        store.add_value("restaurant-food", "korean")
        pinned, ontology = store.snapshot(), store.export()
        query = pinned.vectors(["kimchi"])[0]
        nearest = pinned.values("restaurant-food").nearest(query, 5)
        store.rename_value("restaurant-food", "korean", "seoul food")
        store.remove_domain("taxi")
        store.add_slot("gym-class")
    copy_store(location, pinned.contents.head, file := tmp_path / "copy.db")
    with OntologyStore(file, create=False) as copy:
        assert (copy.snapshot().revision, copy.export()) == (2, ontology)
        assert copy.snapshot().values("restaurant-food").nearest(query, 5) == nearest
    assert vector_count(file) == vector_count(location)
    assert len(list(tmp_path.glob("copy.db.index/*.long/*/manifest.json"))) == 1
