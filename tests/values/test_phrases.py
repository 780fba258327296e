"""Phrases that are longer than the spans found in them. It is Wednesday 10 March 2027, 09:00."""

import pytest

DATES = {
    "2 [Fridays] from now": "2027-03-19",
    "in two Fridays": "2027-03-19",
    "three [Mondays] ago": "2027-02-22",
    "for 2 [Friday] back on Sunday": "2027-03-12",
    "I fell 2 days ago [today] it hurts": "2027-03-10",
    "5 May 10": "2027-05-05",
    "the second Tuesday": "",
    "the second Tuesday of May": "2027-05-11",
    "[Friday] in two weeks": "2027-03-26",
    "Friday [2 weeks ago]": "2027-02-26",
    "[Friday] for two weeks": "2027-03-12",
    "a week ago [Friday]": "2027-03-05",
    "[a week ago] yesterday": "2027-03-02",
    "a week next Friday": "2027-03-26",
    "for a week [next Friday]": "2027-03-19",
    "[Friday] fortnight": "2027-03-26",
    "[tomorrow] week": "2027-03-18",
    "next week's [Friday]": "2027-03-19",
    "the [Friday] after Easter": "2027-04-02",
    "the Monday before [Christmas]": "2027-12-20",
    "first Monday after the 15th": "2027-03-22",
    "the [Friday] after that": "",
    "[Friday] after work": "2027-03-12",
    "[Friday] before 11.05": "2027-03-12",
    "two days later": "",
    "[3 days] before the wedding": "",
    "[in 2 weeks] and 3 days": "2027-03-27",
    "[in 2 weeks] for 3 days": "2027-03-24",
    "a year and a half ago": "2025-09-10",
    "[in a week] and a half": "range",
    "in 2-3 weeks": "range",
    "last [Christmas]": "2026-12-25",
    "the night before [Christmas]": "2027-12-24",
    "Chinese [new year]": "",
    "the week of the 15th": "range",
    "[12-Mar]-28": "2028-03-12",
    "3 Mar 26": "2026-03-03",
    "[3 May] 12 people": "2027-05-03",
    "the 15th of the month after next": "2027-05-15",
}
TIMES = {
    "[in 1h]30": "10:30",
    "in 1 hour [20]": "10:20",
    "[in an hour] and a quarter": "10:15",
    "an hour before 7": "18:00",
    "half an hour after 6pm": "18:30",
    "for 2 hours after [6pm]": "after 18:00",
    "an hour later": "",
    "[2] hours before the flight": "",
    "in [2] days": "",
    "in [2]-3 hours": "range",
    "ten of five": "16:50",
    "[twenty] past": "",
    "[8h30] before work": "08:30",
}
NUMBERS = {
    "[2 thousand] 500": "2500",
    "1 million [200 thousand]": "1200000",
    "[5 hundred] and 20": "520",
    "[2 thousand] and 3 rooms": "2000",
    "between [2 hundred] and 3 hundred": "200",
    "a million and a half": "1500000",
    "a dozen and a half": "18",
    "[2k]5": "2500",
    "$[2]b": "2000000000",
    "[12] 500 euros": "12500",
    "[1]'000": "1000",
    "[2] 500 mg tablets": "2",
    "[2] 100 dollar cards": "2",
    "a dollar [fifty]": "1.5",
    "[three] fifths": "0.6",
    "one and a third": "1.333333",
    "a [third] person": "3",
    "a few [hundred]": "range",
    "me and 3 friends": "4",
    "me and [2] children": "2",
    "me and my wife": "2",
}
CASES = {"date": DATES, "time": TIMES, "number": NUMBERS}


@pytest.mark.parametrize(
    ("kind", "said", "expected"), [(kind, *case) for kind, cases in CASES.items() for case in cases.items()]
)
def test_a_span_is_read_as_its_whole_phrase(read, kind, said, expected):
    assert read(kind, said) == expected
