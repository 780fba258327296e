import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from benchmarks.swapped_values import Renamer, swap_dialogue, swap_ontology, swaps_cleanly
from ontology_store.schema import Domain, Ontology, Slot, Value
from tracker.dialogue import Dialogue, Message

NAMES = ["rosas guest house", "rice boat", "rice house", "curry prince", "ask", "good luck", "cityroomz"]
rename = Renamer(NAMES)


def dialogue(text, name):
    return Dialogue((Message("user", text, state={"hotel-name": name, "hotel-food": "curry"}),))


def test_head_words_and_endings_stay_and_short_forms_follow():
    word = rename("rosa")
    assert word != "rosa"
    assert rename("rosas guest house") == f"{word}s guest house"
    assert rename("is rosa's full?") == f"is {word}'s full?"


@pytest.mark.parametrize("text", ["may i ask the price?", "good luck!", "rice and curry on a boat"])
def test_ordinary_words_are_not_hit(text):
    assert rename(text) == text


def test_an_ordinary_word_is_swapped_within_a_name():
    name = rename("rice boat")
    assert not {"rice", "boat"} & set(name.split())
    assert rename("rice at the rice boat") == f"rice at the {name}"


def test_a_slip_stays_a_slip():
    word = rename("cityroomz")
    assert rename("cityromz") == word + word[-1]


def test_the_ontology_the_text_and_the_labels_agree():
    food = Slot("hotel", "food", values=(Value("curry prince"),))
    ontology = Ontology((Domain("hotel", slots=(Slot("hotel", "name", values=food.values), food)),))
    slots = swap_ontology(ontology, rename).slots
    (turn,) = swap_dialogue(dialogue("curry at curry prince", "curry prince"), rename).turns
    name = slots["hotel-name"].values[0].value
    assert name != "curry prince"
    assert (turn.text, turn.state) == (f"curry at {name}", {"hotel-name": name, "hotel-food": "curry"})
    assert slots["hotel-food"] == food


def test_a_missed_spelling_is_noticed():
    assert swaps_cleanly(dialogue("book cityromz", "cityroomz"), rename)
    assert swaps_cleanly(dialogue("any will do", "dontcare"), rename)
    assert not swaps_cleanly(dialogue("book city roomz", "cityroomz"), rename)


@settings(derandomize=True, max_examples=20, deadline=None)
@given(st.integers(0, 1000))
def test_names_stay_distinct_whatever_the_seed_and_the_order(seed):
    swapped = list(map(Renamer(NAMES, seed), NAMES))
    assert len(set(swapped)) == len(NAMES)
    assert swapped == list(map(Renamer(NAMES[::-1], seed), NAMES))
