from functools import partial

import pytest

from tracker import Tracker

NOW = "2027-03-10T09:00:00"


@pytest.fixture
def tracker(store):
    return Tracker(store)


@pytest.fixture
def say(tracker):
    """One turn on a Wednesday morning, on the starter ontology with `korean` added."""
    return partial(tracker.update, now=NOW)
