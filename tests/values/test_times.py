"""It is 09:00."""

import pytest

TIMES = {
    "7": "19:00",
    "8": "08:00",
    "12": "12:00",
    "07:00": "07:00",
    "19": "19:00",
    "7.30": "19:30",
    "730": "19:30",
    "1930": "19:30",
    "19h30": "19:30",
    "0700 hours": "07:00",
    "7 15": "19:15",
    "around 11ish": "11:00",
    "sevenish": "19:00",
    "4 people at 7": "19:00",
    "7am": "07:00",
    "8 p.m.": "20:00",
    "12 am": "00:00",
    "12pm": "12:00",
    "noon": "12:00",
    "midnight": "00:00",
    "12 midnight": "00:00",
    "2 at night": "02:00",
    "11 at night": "23:00",
    "5 o'clock in the evening": "17:00",
    "morning 6:30": "06:30",
    "quarter to eight": "07:45",
    "quarter to one": "12:45",
    "quarter to 12 in the morning": "11:45",
    "ten to midnight": "23:50",
    "ten past 4": "16:10",
    "ten to five": "16:50",
    "20 minutes past 6": "18:20",
    "half six": "18:30",
    "seven thirty": "19:30",
    "seven oh five": "19:05",
    "nineteen hundred": "19:00",
    "oh seven thirty": "07:30",
    "now": "09:00",
    "in 20 minutes": "09:20",
    "in an hour": "10:00",
    "in half an hour": "09:30",
    "in an hour and a half": "10:30",
    "two hours ago": "07:00",
    "the afternoon": "range",
    "3 to 5": "range",
    "3-5pm": "range",
    "between 2 and 4": "range",
    "from ten to five": "range",
    "7 or 8 pm": "several 19:00 20:00",
    "25:00": "",
    "7:75": "",
    "later": "",
}
IN_MESSAGES = {
    "tomorrow morning at [7]": "07:00",
    "tonight at [8]": "20:00",
    "at [9] tomorrow evening": "21:00",
    "dinner at [8]": "20:00",
    "[8] pm": "20:00",
    "Morning, [7] please": "07:00",
    "Good morning, a table at [7]": "19:00",
    "Morning! I need a cab at [6]": "18:00",
    "$90 a night, arriving at [9]": "09:00",
    "with breakfast, arriving at [7]": "19:00",
    "out at 9 in the morning and back at [5]": "17:00",
    "tomorrow morning at 9, back at [5]": "17:00",
    "for 2 in [the evening]": "range",
    "from [8] to 10 pm": "20:00",
    "from [9] to 5 pm": "09:00",
    "10pm till [2]": "02:00",
    "move it from 7pm to [4]": "16:00",
    "after [three]": "after 15:00",
    "[after three]": "after 15:00",
    "[3] or later": "after 15:00",
    "not before [10]": "after 10:00",
    "I'm not free until after [3]": "after 15:00",
    "before [noon]": "before 12:00",
    "by [6]": "before 18:00",
    "no later than [5]": "before 17:00",
    "[5] at the latest": "before 17:00",
    "stop by at [5]": "17:00",
}
LATE = {
    "9": "21:00",
    "1": "01:00",
    "12": "00:00",
    "9 am": "out_of_range 09:00",
    "3": "out_of_range 15:00",
}


@pytest.mark.parametrize(("said", "expected"), TIMES.items())
def test_times(read, said, expected):
    assert read("time", said) == expected


@pytest.mark.parametrize(("said", "expected"), IN_MESSAGES.items())
def test_words_round_the_span(read, said, expected):
    assert read("time", said) == expected


@pytest.mark.parametrize(("said", "expected"), LATE.items())
def test_hours_that_pass_midnight(read, said, expected):
    assert read("time", said, hours=("17:00", "02:00")) == expected


def test_a_bare_hour_stays_near_the_held_time(read):
    assert read("time", "make it [8]", near="19:00") == "20:00"
    assert read("time", "make it [7]", near="08:00") == "07:00"
    assert read("time", "make it [8]", near="dontcare") == "08:00"


def test_words_and_hours_come_before_the_held_time(read):
    assert read("time", "[8] in the morning", near="19:00") == "08:00"
    assert read("time", "make it [8]", near="17:00", hours=("06:00", "18:00")) == "08:00"


def test_hours_may_end_at_midnight(read):
    assert read("time", "midnight", hours=("18:00", "24:00")) == "00:00"
