"""Ways of giving a value that are common in real calls. It is Wednesday 10 March 2027, 09:00."""

from datetime import datetime

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tracker.values import find_typed

DATES = {
    "[Mon]., 31 Dec 2029": "2029-12-31",
    "Wed. Aug 4": "2027-08-04",
    "[Sunday], on August 15th": "2027-08-15",
    "[Friday] on the 3rd floor": "2027-03-12",
    "I leave [Friday]. May 5 is the return": "2027-03-12",
    "August 06,2028": "2028-08-06",
    "in 23 more days": "2027-04-02",
    "in about an hour": "2027-03-10",
    "not this Friday but [the one after]": "2027-03-19",
    "not [this Friday] but the one after": "2027-03-12",
    "not next Monday, [the one after that] please": "2027-03-22",
    "not on Friday, [the next one]": "2027-03-19",
    "not last Friday, [the one before]": "2027-02-26",
    "not Friday, [the one after] 5": "",
}
TIMES = {"half to 8 pm": "19:30", "45 after 5 PM": "17:45", "for 15 after [6]": "after 18:00"}
NUMBERS = {
    "[50] cents": "0.5",
    "[99]p": "0.99",
    "[720]p": "720",
    "[50] per cent": "50",
    "2 dollars and 50 cents": "2.5",
    "[5] below": "-5",
    "it's [ten] degrees below at night": "-10",
    "[5] below the limit": "5",
    "[5] below that": "5",
    "[1.5]m": "1.5",
    "my wife and I": "2",
    "my 3 friends and I": "4",
    "me and two other people": "3",
    "me and 3 classmates": "4",
    "myself plus two": "3",
    "me, my parents and 4 of our kids": "7",
    "2 adults 2 children and a baby": "5",
    "[2] adults and 1 child": "2",
    "a couple with our kid": "3",
    "two couples": "4",
    "4 people, 3 adults and 1 baby": "4",
    "2 adults and 1 dog": "2",
    "me and my friends": "",
}


@pytest.mark.parametrize(
    ("kind", "said", "expected"),
    [
        (kind, *case)
        for kind, cases in (("date", DATES), ("time", TIMES), ("number", NUMBERS))
        for case in cases.items()
    ],
)
def test_reading(read, kind, said, expected):
    assert read(kind, said) == expected


def test_the_slot_says_how_large_a_sum_is(read):
    assert read("number", "[1.5]m", name="budget") == "1500000"
    assert read("number", "[1.5]m", name="budget", description="in millions") == "1.5"
    assert read("number", "[1.5]m", name="width_cm") == "150"
    assert read("number", "[50] cents", name="tip_cents") == "50"


def test_a_time_from_now_may_fall_on_tomorrow(read):
    assert read("date", "in two hours", now=datetime(2027, 3, 10, 23)) == "2027-03-11"


def test_a_day_named_by_another_is_proposed():
    text = "not this Friday but the one after"
    assert [text[start:end] for start, end in find_typed(text, "date")] == [
        "this Friday",
        "the one after",
    ]


@settings(derandomize=True)
@given(
    st.permutations([("myself", 1), ("my son", 1), ("3 friends", 3), ("her parents", 2)]), st.integers(2, 4)
)
def test_a_party_adds_up_in_any_order(read, members, size):
    (*first, last), counts = zip(*members[:size], strict=True)
    assert read("number", f"{', '.join(first)} and {last}") == str(sum(counts))
