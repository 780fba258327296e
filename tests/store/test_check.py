import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from ontology_store import OntologyStore
from ontology_store.checking import check_ontology
from ontology_store.errors import InvalidInputError
from ontology_store.lookalikes import connected, spelling_key
from ontology_store.schema import Domain, Intent, Ontology, Slot, Value


def checked(*slots, intents=(), others=(), ignore=()):
    with OntologyStore(":memory:") as store:
        store.import_ontology(Ontology((Domain("shop", "Order goods", slots, intents), *others)))
        return check_ontology(store, ignore)


def slot(name, description, type="entity", values=(), **options):
    listed = tuple(value if isinstance(value, Value) else Value(value) for value in values)
    return Slot("shop", name, type, description, values=listed, **options)


def item(*values):
    return slot("item", "thing to buy", values=values)


def test_the_starter_is_clean():
    assert check_ontology(OntologyStore.starter()) == []


def test_values_that_only_look_alike_are_left_alone():
    values = (
        "A+, A-, A, AB+, C, C#, C++, $, $$, 2.5, 25, -5, 5, 1/2, 12, 1-2, <18, >18, 18+, Room 101, Room 102, "
        "S, M, L, XL, XXL, XXXL, small, x-small, x-large, xx-large, xxx-large, Zone A, Zone B, Type II, "
        "Type III, Iceland, Ireland, Austria, Australia, Gambia, Zambia, male, female, hotel, hostel, glass, "
        "glasses, microeconomics, macroeconomics, Nanjing, Nanning, York, New York, Tuesday, Thursday, 😀, 😞"
    )
    assert checked(item(*values.split(", "))) == []


def test_values_spelt_in_two_ways_are_grouped():
    groups = [
        ("Café Rouge", "cafe rouge", "The Cafe-Rouge"),
        ("wi-fi", "wifi"),
        ("fish & chips", "fish and chips"),
        ("tomato", "tomatoes"),
        ("mozzarella", "mozarella"),
        ("vegetarian pizza", "vegeterian pizza"),
        ("light grey", "light gray"),
    ]
    found = checked(item(*(value for group in groups for value in group)))
    assert [(finding.kind, finding.values) for finding in found] == [("near-duplicate", g) for g in groups]


def test_a_long_list_is_compared_by_keys_alone(monkeypatch):
    monkeypatch.setattr("ontology_store.checking.lists.LONGEST_IN_MEMORY", 3)
    (finding,) = checked(item("Zhengzhou", "Zhangzhou", "Bogota", "Bogotá"))
    assert finding.values == ("Bogota", "Bogotá")


def test_a_synonym_may_belong_to_one_value_only():
    shared, shadowed = checked(
        item(
            Value("cola", ("soft drink",)),
            Value("lemonade", ("Soft-Drink",)),
            Value("coffee", ("espresso",)),
            "espresso",
            Value("wifi", ("wi-fi", "wi fi")),
        ),
        slot("gift", "present for a friend", values_from="shop-item"),
    )
    assert (shared.kind, shared.names, shared.values) == (
        "shared-synonym",
        ("shop-item",),
        ("cola", "lemonade"),
    )
    assert shared.fix.endswith("dst ontology remove-synonym shop-item lemonade Soft-Drink")
    assert shadowed.fix.endswith("dst ontology remove-synonym shop-item coffee espresso")


@pytest.mark.parametrize(
    "slots",
    [
        (slot("from", "a city"), slot("to", "The city.")),
        (slot("phone1", "", "text"), slot("phone_2", "", "text"), slot("phone3", "")),
        (slot("guests", "number of guests", "number"), slot("party", "number of the guests", "number")),
        (
            slot("ship_date", "day that it is shipped", "date"),
            slot("shipping_date", "day it is shipped", "date"),
        ),
        (slot("pickup", "pickup time", "time"), slot("collection", "time of the pickup", "time")),
        (slot("colour", "colour of the box"), slot("color", "color of the box")),
        (slot("a", "size", "categorical", ["big"]), slot("b", "size", values_from="shop-a")),
    ],
)
def test_slots_worded_alike_make_one_finding(slots):
    (finding,) = checked(*slots, ignore=["no-description"])
    assert (finding.kind, finding.names) == ("alike", tuple(each.id for each in slots))


def test_slots_that_something_sets_apart_are_left_alone():
    found = checked(
        slot("from", "city that the parcel is sent from"),
        slot("to", "city that the parcel is sent to"),
        slot("first_name", "customer's first name", "text"),
        slot("last_name", "customer's last name", "text"),
        slot("out", "trip from home to work", "time"),
        slot("back", "trip from work to home", "time"),
        slot("n20", "number of 20 ft boxes", "number"),
        slot("n40", "number of 40 ft boxes", "number"),
        slot("date", "of the delivery", "date"),
        slot("time", "of the delivery", "time"),
        slot("colour", "option", "categorical", ["red", "blue"]),
        slot("size", "option", "categorical", ["small", "large"]),
        others=[Domain("post", "Send a letter", (Slot("post", "date", "date", "of the delivery"),))],
    )
    assert found == []


def test_every_other_kind_is_found_and_the_worst_comes_first():
    found = checked(
        slot("note", "", "text"),
        slot("deliveryDate", "day of delivery"),
        slot("time", "part of the day", values=["morning"]),
        slot("size", "size of the box", "categorical"),
        intents=(Intent("shop", "buy", "Buy it"), Intent("shop", "get", "Buy it"), Intent("shop", "cancel")),
        others=[Domain("store", "Order goods"), Domain("bank")],
    )
    assert [(finding.kind, *finding.names) for finding in found] == [
        ("no-values", "shop-size"),
        ("alike", "shop", "store"),
        ("alike", "shop-buy", "shop-get"),
        ("untyped", "shop-deliveryDate"),
        ("no-description", "shop-cancel"),
        ("no-description", "shop-note"),
        ("no-description", "bank"),
    ]


def test_a_finding_can_be_accepted():
    slots = slot("note", "", "text"), slot("count", "", "number")
    assert [finding.names for finding in checked(*slots, ignore=["no-description:shop-note"])] == [
        ("shop-count",)
    ]
    with pytest.raises(InvalidInputError, match="Did you mean no-description"):
        checked(*slots, ignore=["no-descriptions"])


def test_an_empty_store_does_not_pass():
    with pytest.raises(InvalidInputError, match="no slots"):
        checked()


@settings(derandomize=True, max_examples=100)
@given(st.text("abcé019+-./ ", min_size=1))
def test_case_and_spacing_do_not_change_a_spelling_key(text):
    assert spelling_key(f" {text.upper().replace(' ', '  ')} ") == spelling_key(text)


@settings(derandomize=True, max_examples=100)
@given(st.lists(st.tuples(st.integers(0, 9), st.integers(0, 9))))
def test_groups_are_what_the_pairs_join(pairs):
    groups = [{number} for number in range(10)]
    for pair in pairs:
        joined = set().union(*(group for group in groups if group & set(pair)))
        groups = [group for group in groups if not group & joined] + [joined]
    assert connected(range(10), pairs) == sorted(sorted(group) for group in groups if len(group) > 1)
