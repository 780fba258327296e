import pytest

from tracker.values import find_typed

SPANS = [
    ("number", "12 kilos and 500mg for £3.50", ["12", "500", "3.50"]),
    ("number", "two three", ["two", "three"]),
    ("number", "two 12 inch and two twelve inch", ["two", "12", "two", "twelve"]),
    ("number", "a room for an adult, wait a second", []),
    ("number", "half a dozen, or two and a half", ["half a dozen", "two and a half"]),
    ("number", "no thanks, no stops", ["no"]),
    ("date", "on the 14th, next Friday or in two weeks", ["the 14th", "next Friday", "in two weeks"]),
    ("date", "it came 3 days ago", ["3 days ago"]),
    ("date", "we may need a second one, I sat in the sun", []),
    ("date", "May I book for sat in May", ["sat", "May"]),
    ("date", "tomorrow's train, tomorrow morning", ["tomorrow", "tomorrow"]),
    ("date", "Friday 7.10 for 3 days", ["Friday"]),
    ("time", "at 7, half past six or 7 in the evening", ["7", "half past six", "7 in the evening"]),
    ("time", "1930 or 730 but not 45", ["1930", "730"]),
    ("time", "good morning, 3 to 5 p.m.", ["3", "5 p.m."]),
    (
        "digits",
        "call +44 20 7946 0958 or oh seven double seven",
        ["+44 20 7946 0958", "oh seven double seven"],
    ),
    ("code", "ref AB-1234, um k p seven two i think", ["AB-1234", "k p seven two"]),
    ("code", "I need a 12 inch at 7pm on the 3rd", []),
    ("email", "reach me at jo dot smith at gmail dot com today", ["jo dot smith at gmail dot com"]),
    ("email", "a@b.org, c.d@e.co.uk.", ["a@b.org", "c.d@e.co.uk"]),
    ("email", "meet at noon. Thanks", []),
]


@pytest.mark.parametrize(("kind", "text", "expected"), SPANS)
def test_spans_hold_the_value_alone(kind, text, expected):
    assert [text[start:end] for start, end in find_typed(text, kind)] == expected
