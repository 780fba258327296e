from datetime import datetime

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from ontology_store.schema import Slot
from tracker.values import find_typed, resolve_typed, written_value
from tracker.values.units import slot_scale

NOW = datetime(2027, 3, 10, 9)
SLOT_UNITS = [
    ("stayNights", "", "days"),
    ("night_count", "", "days"),
    ("weight_kg", "in pounds", "kilograms"),
    ("dose", "amount per day (mg)", "milligrams"),
    ("hours_per_week", "", "hours"),
    ("duration_min", "", "minutes"),
    ("length_m", "", "metres"),
    ("age", "Age in years", "years"),
    ("weight", "in pounds", "pounds"),
    ("size", "in fluid ounces", "floz"),
    ("speed", "Mbps", "megabits"),
    ("budget", "in pounds", None),
    ("price", "price per night", None),
    ("sessions", "sessions a week", None),
    ("visits", "visits in the last 30 days", None),
    ("min_price", "", None),
    ("age_min", "minimum age", None),
    ("second_driver_age", "", None),
    ("check_in", "people checking in", None),
    ("birth_year", "the year of birth", None),
    ("area", "in square feet", None),
    ("weight", "in kg or lb", None),
]
SAID = {
    "days": {
        "14": "14",
        "[two] weeks": "14",
        "a [2]-week stay": "14",
        "a week": "7",
        "for a [week]": "7",
        "two [weeks]": "14",
        "a fortnight": "14",
        "[a couple] of weeks": "14",
        "a month": "30",
        "[3] nights": "3",
        "[48] hours": "2",
        "[2] weeks and 3 days": "17",
        "[2] weeks, 3 days a week": "14",
        "[1] week, 7 nights": "7",
        "[3] days 2 nights": "3",
        "[twice] a week": "2",
        "[3] a week": "3",
        "the [3rd] week": "3",
        "at least [2] weeks": "at_least 14",
        "[2]+ weeks": "at_least 14",
        "[2] weeks or less": "at_most 14",
        "2 or 3 weeks": "several 14 21",
        "2-3 weeks": "range",
        "[2] to 3 weeks": "14",
        "a few weeks": "range",
        "weeks": "",
        "next week": "",
    },
    "minutes": {
        "[half] an hour": "30",
        "half [an hour]": "30",
        "three quarters of an hour": "45",
        "two thirds of an hour": "40",
        "an hour and a half": "90",
        "an hour and [a half]": "90",
        "hour and a half": "90",
        "1 hour [20]": "80",
        "[2]h30": "150",
        "1h 5m": "65",
        "[2] hours 4 of us": "120",
        "[2] hours 10 people": "120",
    },
    "hours": {"[90] mins": "1.5", "[20] minutes": "0.333", "two and a half hours": "2.5"},
    "weeks": {"[2] months": "8", "a year": "52", "[10] days": "1.43"},
    "months": {"a year and a half": "18", "[6]m": "6"},
    "years": {"[18] months old": "1.5"},
    "age_min": {"[18] years": "18"},
    "kg": {"[500] g": "0.5", "half a kilo": "0.5", "[150] pounds": "68.04", "[2] litres": "2"},
    "lbs": {"[11] stone 4": "158", "8 pounds 12": "8.75"},
    "cm": {"5 foot [10]": "177.8", "[5]'10\"": "177.8", "1m80": "180", "[30] in total": "30"},
    "inches": {"[5] ft 10 in": "70"},
    "ml": {"[1.5]l": "1500", "a pint": "ambiguous 473.18 568.26"},
    "pints": {"a gallon": "8"},
    "gb": {"[2] TB": "2000"},
    "mbps": {"[1] gig": "1000"},
    "count": {"[two] weeks": "2", "a week": ""},
}


@pytest.mark.parametrize(("name", "description", "expected"), SLOT_UNITS)
def test_the_unit_of_a_slot(name, description, expected):
    scale = slot_scale(name, description)
    assert (scale and scale.unit.name) == expected


@pytest.mark.parametrize(
    ("name", "said", "expected"), [(name, *case) for name, cases in SAID.items() for case in cases.items()]
)
def test_amounts_come_in_the_unit_of_the_slot(read, name, said, expected):
    assert read("number", said, name=name) == expected


def test_limits_apply_after_conversion(read):
    assert read("number", "[500] g", name="kg", max=30) == "0.5"
    assert read("number", "[3] weeks", name="days", max=14) == "out_of_range 21"


@settings(derandomize=True, deadline=None, max_examples=50)
@given(st.integers(1, 12), st.integers(10, 59), st.sampled_from(["{}h{}", "{} hours {}", "{} hr and {} min"]))
def test_every_span_of_a_compound_gives_the_whole(hours, minutes, style):
    slot, text = Slot("d", "minutes", "number"), f"for {style.format(hours, minutes)}, thanks"
    spans = find_typed(text, "number")
    total = str(hours * 60 + minutes)
    assert {resolve_typed(slot, text, *span, NOW).value for span in spans} == {total}
    assert written_value(slot, total, NOW).value == total
