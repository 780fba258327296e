"""Today is Wednesday 10 March 2027."""

import pytest

DATES = {
    "today": "2027-03-10",
    "tonight": "2027-03-10",
    "this evening": "2027-03-10",
    "tmrw": "2027-03-11",
    "2moro": "2027-03-11",
    "day after tomorrow": "2027-03-12",
    "last night": "2027-03-09",
    "the night before last": "2027-03-08",
    "Friday": "2027-03-12",
    "Wednesday": "2027-03-17",
    "this Wednesday": "2027-03-10",
    "this Monday": "2027-03-15",
    "next Friday": "2027-03-19",
    "next Monday": "2027-03-15",
    "last Friday": "2027-03-05",
    "last Wednesday": "2027-03-03",
    "on sat": "2027-03-13",
    "Firday": "2027-03-12",
    "munday": "2027-03-15",
    "Friday next week": "2027-03-19",
    "next week Tuesday": "2027-03-16",
    "a week on Friday": "2027-03-19",
    "Friday week": "2027-03-19",
    "the Friday after next": "2027-03-26",
    "the Saturday before last": "2027-02-27",
    "Friday the 12th": "2027-03-12",
    "Monday the 12th": "2027-04-12",
    "the 10th": "2027-03-10",
    "the 9th": "2027-04-09",
    "14": "2027-03-14",
    "the twenty-first": "2027-03-21",
    "the 11th of next month": "2027-04-11",
    "March 10": "2027-03-10",
    "March 9th": "2028-03-09",
    "3 Febuary": "2028-02-03",
    "Sept. 3, 2029": "2029-09-03",
    "12-Mar-2027": "2027-03-12",
    "29 February": "2028-02-29",
    "the third of May nineteen eighty four": "1984-05-03",
    "June 1 next year": "2028-06-01",
    "2027-03-12": "2027-03-12",
    "2027-03-12T19:30:00": "2027-03-12",
    "25/12/2027": "2027-12-25",
    "12/25/27": "2027-12-25",
    "04/04/2027": "2027-04-04",
    "13.06": "2027-06-13",
    "Saturday 03/04/2027": "2027-04-03",
    "in two weeks": "2027-03-24",
    "in a fortnight": "2027-03-24",
    "a fortnight": "2027-03-24",
    "in a week's time": "2027-03-17",
    "in a couple of days": "2027-03-12",
    "3 days ago": "2027-03-07",
    "a month from now": "2027-04-10",
    "a week today": "2027-03-17",
    "end of the month": "2027-03-31",
    "the last day of April": "2027-04-30",
    "the first Monday of May": "2027-05-03",
    "the last Friday in April": "2027-04-30",
    "Christmas Day": "2027-12-25",
    "xmas eve": "2027-12-24",
    "New Year's": "2028-01-01",
    "New Year’s Eve": "2027-12-31",
    "Halloween": "2027-10-31",
    "Valentine's Day": "2028-02-14",
    "Thanksgiving": "2027-11-25",
    "Easter Monday": "2027-03-29",
    "Good Friday": "2027-03-26",
    "Easter 2038": "2038-04-25",
    "next week": "range",
    "the weekend": "range",
    "in March": "range",
    "early June": "range",
    "in a few days": "range",
    "Monday to Friday": "range",
    "3-5 March": "range",
    "between the 3rd and the 5th": "range",
    "Friday or Saturday": "several 2027-03-12 2027-03-13",
    "03/04/2027": "ambiguous 2027-04-03 2027-03-04",
    "31 February": "out_of_range",
    "2027-13-01": "out_of_range",
    "in 99999 years": "out_of_range",
    "soon": "",
    "at 7": "",
}
IN_MESSAGES = {
    "next [Friday]": "2027-03-19",
    "by [Friday]": "before 2027-03-12",
    "come by [Friday]": "2027-03-12",
    "after [the 14th]": "after 2027-03-14",
    "[Friday] or later": "after 2027-03-12",
    "from [the 3rd] to the 5th of May": "2027-05-03",
    "May 28 to [the 3rd]": "2027-06-03",
    "move it from May 20 to [the 12th]": "2027-05-12",
    "ten days from [Aug 1]": "2027-08-01",
    "for 3 days from [Monday]": "2027-03-15",
    "we start [March 13]": "2027-03-13",
    "sounds good [Friday] then": "2027-03-12",
}
PAST = {
    "Friday": "2027-03-05",
    "Wednesday": "2027-03-03",
    "the 14th": "2027-02-14",
    "the 30th": "2027-01-30",
    "March 10": "2027-03-10",
    "June 1": "2026-06-01",
    "Christmas": "2026-12-25",
    "tomorrow": "2027-03-11",
}


@pytest.mark.parametrize(("said", "expected"), DATES.items())
def test_dates(read, said, expected):
    assert read("date", said) == expected


@pytest.mark.parametrize(("said", "expected"), IN_MESSAGES.items())
def test_words_round_the_span(read, said, expected):
    assert read("date", said) == expected


@pytest.mark.parametrize(("said", "expected"), PAST.items())
def test_a_slot_that_looks_back(read, said, expected):
    assert read("date", said, direction="past") == expected
