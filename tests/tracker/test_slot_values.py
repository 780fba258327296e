from datetime import datetime

import pytest

from ontology_store.encoder import default_encoder
from ontology_store.memory import MemorySnapshot, MemoryValues
from ontology_store.schema import Domain, Ontology, Slot, Value
from tracker.context import Context
from tracker.models.base import Turn
from tracker.models.hybrid.scene import Scene, Stage
from tracker.slot_values import listed_form, take_value

NOW = datetime(2027, 3, 10, 9)


def listing(*values):
    return MemoryValues(map(Value, values), default_encoder().encode)


@pytest.mark.parametrize(
    ("listed", "said", "found"),
    [
        (["A+", "A-", "B+"], "a-", "A-"),
        (["A+", "A-", "B+"], "B-", None),
        (["C++"], "C#", None),
        (["C"], "C#", None),
        (["25"], "2.5", None),
        (["2.5"], "25", None),
        (["St. Mary's"], "st marys", "St. Mary's"),
        (["Zürich"], "zurich", "Zürich"),
        (["gluten-free"], "gluten free", "gluten-free"),
        (["काल"], "कल", None),
        (["北京"], "北京", "北京"),
    ],
)
def test_a_spelling_finds_only_the_value_that_it_means(listed, said, found):
    values = listing(*listed)
    form = listed_form(values, said)
    assert (form and form.value) == found
    slot = Slot("d", "s", values=tuple(map(Value, listed)))
    ontology = MemorySnapshot(Ontology((Domain("d", slots=(slot,)),)), default_encoder().encode)
    scene = Scene(Stage(default_encoder()), Turn(ontology, Context(), "", f"make it {said} please", NOW))
    hits = [form.value for hit in scene.hits.find(slot.id) if hit.similarity == 1 for form in hit.forms]
    assert hits == ([found] if found else [])


@pytest.mark.parametrize(
    ("slot", "text", "value"),
    [
        (Slot("d", "s", "text", format="code"), "ALPHA", "ALPHA"),
        (Slot("d", "s", "text", format="code"), "alpha one", "A1"),
        (Slot("d", "s", "time"), "12:15", "12:15"),
        (Slot("d", "s", "time", hours=("17:00", "23:00")), "10:30", None),
        (Slot("d", "s", "number"), "-5", "-5"),
        (Slot("d", "s", dontcare=False), "dontcare", None),
    ],
)
def test_a_value_in_its_written_form_means_just_that(slot, text, value):
    assert take_value(slot, listing("5"), text, NOW).value == value
