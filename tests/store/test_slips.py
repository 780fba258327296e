import pytest

from ontology_store import OntologyStore
from ontology_store.errors import InvalidInputError, UnknownNameError


@pytest.mark.parametrize(
    ("edit", "note"),
    [
        (lambda s: s.add_value("shop-fruit", "fig, kiwi", "a,b"), "(1 more like this.)"),
        (lambda s: s.add_synonym("shop-fruit", "apple", "cox, gala"), '"cox, gala" is listed whole'),
        (lambda s: s.add_synonym("shop-extra", "apple", "banana"), '"banana" is also a value of shop-fruit'),
        (lambda s: s.add_slot("shop-size", type="categorical"), "shop-size is categorical and lists nothing"),
        (lambda s: s.add_slot("shop-shop-size"), "repeats its domain"),
        (lambda s: s.add_intent("shop-shop-sell"), "repeats its domain"),
    ],
)
def test_a_likely_slip_is_made_with_one_note(store, edit, note):
    made = edit(store)
    assert (made.revision, len(made.notes)) == (2, 1)
    assert note in made.notes[0]
    assert edit(store).notes == ()


def test_sound_edits_have_no_notes(store):
    assert store.edit_slot("shop-extra", type="categorical").notes == ()
    assert store.add_value("shop-fruit", "fig", synonyms=["figs"]).notes == ()
    assert store.rename_value("shop-fruit", "apple", "pippin").notes == ()
    assert OntologyStore(":memory:").add_value("restaurant-food", "korean").notes == ()


@pytest.mark.parametrize(
    ("method", "more"), [("remove_value", ()), ("rename_value", ("cox",)), ("add_synonym", ("cox",))]
)
def test_a_synonym_given_as_a_value_is_traced(store, method, more):
    with pytest.raises(UnknownNameError, match='"Pippin" is a synonym of "apple"'):
        getattr(store, method)("shop-fruit", "Pippin", *more)


def test_options_that_the_values_do_not_suit_are_blamed(store):
    with pytest.raises(InvalidInputError, match=r'^With these options: .* cannot list "apple"'):
        store.edit_slot("shop-fruit", type="number")
