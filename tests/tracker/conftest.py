from functools import partial

import pytest

from ontology_store import OntologyStore
from tracker import Tracker

NOW = "2027-03-10T09:00:00"


@pytest.fixture
def store(tmp_path):
    with OntologyStore(tmp_path / "dst.db") as opened:
        opened.add_value("restaurant-food", "korean")
        yield opened


@pytest.fixture
def tracker(store):
    return Tracker(store)


@pytest.fixture
def say(tracker):
    """One turn on a Wednesday morning, on the starter ontology with `korean` added."""
    return partial(tracker.update, now=NOW)
