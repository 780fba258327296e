import pytest

DIGITS = {
    "oh seven double seven": "0777",
    "twenty three forty": "2340",
    "+44 20 7946 0958": "+442079460958",
    "+44 (0)20 7946 0958": "+442079460958",
    "(212) 555-0100": "2125550100",
    "12-34-56": "123456",
    "one eight hundred five five five": "1800555",
    "plus four four, triple two": "+44222",
    "it's 007": "007",
    "I forget": "",
}
CODES = {
    "ab12 cde": "AB12 CDE",
    "XK-4471-b": "XK-4471-B",
    "GL7 4RD": "GL7 4RD",
    "the code is save20": "SAVE20",
    "bigscreen": "BIGSCREEN",
    "a b one two": "AB12",
    "A B 1 2": "AB12",
    "alpha bravo double seven": "AB77",
    "B as in boy, D for dog, nine": "BD9",
    "k dash four oh two": "K-402",
    "el ess six": "LS6",
    "double f two": "FF2",
    "I do not know": "",
}
EMAILS = {
    "Jo.Smith+x@Example.co.uk": "jo.smith+x@example.co.uk",
    "jo dot smith at gmail dot com": "jo.smith@gmail.com",
    "j underscore lee eighty two at fast mail dot org": "j_lee82@fastmail.org",
    "it's j s m at example dot com": "jsm@example.com",
    "mary ann at example.com": "maryann@example.com",
    "write to me at jo.smith.jr@example.com.": "jo.smith.jr@example.com",
    "at home": "",
}


@pytest.mark.parametrize(("said", "expected"), DIGITS.items())
def test_digits(read, said, expected):
    assert read("digits", said) == expected


@pytest.mark.parametrize(("said", "expected"), CODES.items())
def test_codes(read, said, expected):
    assert read("code", said) == expected


@pytest.mark.parametrize(("said", "expected"), EMAILS.items())
def test_emails(read, said, expected):
    assert read("email", said) == expected
