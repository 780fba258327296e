from concurrent.futures import ThreadPoolExecutor

import pytest

from ontology_store import OntologyStore
from ontology_store.errors import InvalidInputError, UnknownNameError
from ontology_store.schema import Domain, Ontology, Slot, Value
from ontology_store.validation import clean_value


def fruit(store):
    return store.export().slots["shop-fruit"].values


def only(*values, **options):
    return Ontology((Domain("shop", slots=(Slot("shop", "fruit", values=values, **options),)),))


def test_an_import_comes_back_as_it_went_in(store, shop):
    assert store.export() == shop


def test_each_edit_is_one_revision(store, listed):
    assert store.add_value("shop-fruit", "fig", " kiwi ").revision == 2
    assert store.remove_value("shop-fruit", "BANANA").revision == 3
    assert listed() == ["apple", "cherry", "fig", "kiwi"]
    assert [(r.number, r.summary, r.added, r.removed) for r in store.history(2)] == [
        (3, "remove-value shop-fruit BANANA", 0, 1),
        (2, "add-value shop-fruit fig,  kiwi ", 2, 0),
    ]


@pytest.mark.parametrize("again", ["banana", "  BANANA ", "Ｂａｎａｎａ"])
def test_adding_a_value_again_changes_nothing(store, again):
    edit = store.add_value("shop-fruit", again)
    assert (edit.revision, edit.changes) == (1, ())


def test_punctuation_tells_values_apart(store):
    store.add_value("shop-fruit", "A+", "A-")
    assert [form.value for form in store.snapshot().values("shop-fruit").by_key(["a"])["a"]] == ["A+", "A-"]


def test_a_renamed_value_keeps_its_synonyms_id_and_place(store):
    store.rename_value("shop-fruit", "apple", "Cox")
    assert fruit(store)[0] == Value("Cox", ("pippin",), "f1")


def test_synonyms(store):
    store.add_synonym("shop-fruit", "APPLE", "cox", "Pippin", "apple")
    store.add_value("shop-fruit", "apple", synonyms=["gala"])
    store.remove_synonym("shop-fruit", "apple", "PIPPIN")
    assert fruit(store)[0] == Value("apple", ("cox", "gala"), "f1")


def test_an_edit_of_a_shared_list_reaches_both_slots(store, listed):
    store.add_value("shop-extra", "fig")
    assert listed("shop-fruit") == listed("shop-extra") == ["apple", "Banana", "cherry", "fig"]


def test_slots_domains_and_intents(store):
    store.add_slot("gym-start", type="time", hours="6-22:30")
    store.add_domain("gym", "Book a class")
    store.add_intent("gym-join")
    gym = store.snapshot().domains["gym"]
    assert (gym.description, gym.intents[0].id) == ("Book a class", "gym-join")
    assert gym.slots == (Slot("gym", "start", "time", hours=("06:00", "22:30")),)
    store.remove_domain("shop")
    assert store.export() == Ontology((gym,))


def test_a_new_type_drops_the_options_of_the_old(store):
    store.edit_slot("shop-count", max=None)
    assert store.snapshot().slots["shop-count"] == Slot("shop", "count", "number", "how many pieces", min=1)
    store.edit_slot("shop-count", type="text")
    assert store.snapshot().slots["shop-count"] == Slot("shop", "count", "text", "how many pieces")


def test_a_slot_added_again_after_removal_is_empty(store, listed):
    store.remove_slot("shop-extra")
    store.remove_slot("shop-fruit")
    store.add_slot("shop-fruit")
    assert listed() == []


@pytest.mark.parametrize(
    ("edit", "message"),
    [
        (lambda s: s.add_value("shop-count", "3", "abc"), 'number slot and cannot list "abc"'),
        (lambda s: s.add_value("shop-count", "11"), "outside the min and max"),
        (lambda s: s.add_value("shop-fruit", "fig", "DontCare"), "no preference"),
        (lambda s: s.add_value("shop-fruit", "fig", " \u200b"), "empty"),
        (lambda s: s.add_value("shop-fruit", "a\x1b[2J"), r'"a\\x1b\[2J" holds a control character'),
        (lambda s: s.add_value("shop-fruit", "\udcff"), "control character"),
        (lambda s: s.add_value("shop-fruit", "x" * 201), "over 200 characters"),
        (lambda s: s.add_value("shop-fruit", 4), "is not text"),
        (lambda s: s.add_value("shop-fruit", "fig", "kiwi", synonyms=["x"]), "belongs to one value"),
        (lambda s: s.rename_value("shop-fruit", "apple", "banana"), 'already lists "banana"'),
        (lambda s: s.add_slot("size"), "has no domain"),
        (lambda s: s.add_slot("shop-a/b"), "cannot name a slot"),
        (lambda s: s.add_slot("Shop-size"), "only in case"),
        (lambda s: s.add_slot("shop-size", type="integer"), "Choose from: categorical"),
        (lambda s: s.add_slot("shop-size", typ="number"), "Did you mean type"),
        (lambda s: s.add_slot("shop-size", min=1), "min is for number slots"),
        (lambda s: s.add_slot("shop-when", type="time", hours="9-25"), "24-hour clock"),
        (lambda s: s.add_slot("shop-fruit", type="text"), "edit-slot"),
        (lambda s: s.add_slot("shop-third", values_from="extra"), "takes its own from shop-fruit"),
        (lambda s: s.add_slot("shop-size", type="number", values_from="fruit"), "Give them one type"),
        (lambda s: s.add_domain("fast-food"), "Call it fast_food"),
        (lambda s: s.edit_slot("shop-count", min=11), r"min \(11\) is above max \(10\)"),
        (lambda s: s.edit_slot("shop-count", max="nan"), "max cannot be"),
        (lambda s: s.edit_slot("shop-fruit", type="date"), 'date slot and cannot list "apple"'),
        (lambda s: s.edit_slot("shop-fruit", values_from="shop-extra"), "takes its own from"),
        (lambda s: s.edit_slot("shop-count", values_from="shop-count"), "takes its own from"),
        (lambda s: s.remove_slot("shop-fruit"), "shop-extra shares the values of shop-fruit"),
        (lambda s: s.import_ontology(only(Value("fig", id="x"), Value("kiwi", id="x"))), "same id"),
        (lambda s: s.import_ontology(only(Value("fig", id="x"), Value("Fig", id="y"))), "two ids"),
        (lambda s: s.import_ontology(only(Value("cherry", id="f1"))), "already lists"),
    ],
)
def test_an_invalid_edit_changes_nothing(store, shop, sql, edit, message):
    vectors = sql("SELECT count(*) FROM vectors")
    with pytest.raises(InvalidInputError, match=message):
        edit(store)
    assert (store.export(), len(store.history()), sql("SELECT count(*) FROM vectors")) == (shop, 1, vectors)


@pytest.mark.parametrize(
    ("edit", "message"),
    [
        (
            lambda s: s.add_value("shop-frut", "x"),
            "Did you mean shop-fruit. To create it: .* add-slot shop-frut",
        ),
        (lambda s: s.add_value("fruit", "x"), "Did you mean shop-fruit"),
        (
            lambda s: s.remove_value("shop-fruit", "apple", "chery"),
            'No value "chery" .* Did you mean "cherry"',
        ),
        (lambda s: s.remove_value("shop-fruit", "\udcff"), "No value"),
        (lambda s: s.remove_synonym("shop-fruit", "apple", "pipin"), 'Did you mean "pippin"'),
        (lambda s: s.remove_intent("shop-by"), "Did you mean shop-buy"),
        (lambda s: s.add_intent("shp-sell"), 'No domain "shp". Did you mean shop'),
        (lambda s: s.add_slot("shop-more", values_from="shop-frit"), "values_from: No slot"),
        (lambda s: s.revert(9), "the latest is 1"),
        (lambda s: s.search("x", "shop-frut"), "Did you mean shop-fruit"),
    ],
)
def test_an_unknown_name_gets_the_nearest(store, shop, edit, message):
    with pytest.raises(UnknownNameError, match=message):
        edit(store)
    assert store.export() == shop


def test_a_merge_adds_and_takes_nothing_away(store, shop):
    store.import_ontology(only(Value("BANANA", ("plantain",)), Value("fig")))
    slot = store.export().slots["shop-fruit"]
    assert (slot.type, slot.description, len(store.export().slots)) == ("categorical", "kind of fruit", 3)
    assert slot.values[1:] == (Value("Banana", ("plantain",)), Value("cherry"), Value("fig"))


def test_replace_leaves_only_what_was_given(store):
    ontology = only(Value("apple"), Value("BANANA"))
    store.import_ontology(ontology, replace=True)
    assert store.export() == ontology


def test_ids_rename_values_and_can_swap_them(store):
    store.add_value("shop-fruit", Value("cherry", id="f3"))
    store.import_ontology(only(Value("cherry", id="f1"), Value("apple", id="f3")))
    assert fruit(store) == (Value("cherry", ("pippin",), "f1"), Value("Banana"), Value("apple", (), "f3"))


def test_a_dry_run_gives_the_difference_and_writes_nothing(store, shop):
    edit = store.import_ontology(only(Value("Cox", id="f1"), Value("fig")), dry_run=True)
    assert [(change.op, change.after.value) for change in edit.changes] == [("change", "Cox"), ("add", "fig")]
    assert (edit.revision, store.export()) == (1, shop)


def test_revert_publishes_the_old_content_and_can_be_reverted(store, shop):
    store.remove_domain("shop")
    store.add_slot("gym-level")
    later = store.export()
    assert (store.revert(1).revision, store.export()) == (4, shop)
    assert (store.revert(3).revision, store.export()) == (5, later)
    assert store.revert(3).changes == ()


def test_edits_made_at_once_all_land(store, location, listed):
    def add(number):
        with OntologyStore(location) as other:
            return other.add_value("shop-fruit", f"fruit {number}", "fig").revision

    with ThreadPoolExecutor(4) as pool:
        assert sorted(pool.map(add, range(8))) == list(range(2, 10))
    assert sorted(listed()[3:]) == ["fig", *(f"fruit {number}" for number in range(8))]


def test_the_first_edit_of_a_starter_slot_brings_the_starter(path):
    store = OntologyStore(path)
    assert not store.snapshot().slots
    edit = store.add_value("restaurant-food", "korean")
    assert (edit.seeded, edit.revision, [change.after for change in edit.changes]) == (
        True,
        2,
        [Value("korean")],
    )
    store.revert(1)
    assert store.export() == OntologyStore.starter().export()


def test_other_first_edits_start_empty(path):
    store = OntologyStore(path)
    with pytest.raises(UnknownNameError, match="Did you mean restaurant-food"):
        store.add_value("resturant-food", "korean")
    store.add_slot("pizza-size")
    assert list(store.snapshot().slots) == ["pizza-size"]
    with pytest.raises(UnknownNameError):
        store.add_value("restaurant-food", "korean")


def test_an_accent_saved_apart_is_stored_with_its_letter():
    assert clean_value(Value("cafe\u0301")).value == "caf\u00e9"
