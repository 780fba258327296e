import pytest

NUMBERS = {
    "4": "4",
    "2.50": "2.5",
    ".5": "0.5",
    "100": "100",
    "1e-05": "0.00001",
    "twenty-five": "25",
    "a hundred and five": "105",
    "two thousand and twelve": "2012",
    "a couple": "2",
    "a pair": "2",
    "a dozen": "12",
    "half a dozen": "6",
    "two dozen": "24",
    "a couple of hundred": "200",
    "two and a half": "2.5",
    "half": "0.5",
    "1/2": "0.5",
    "1 1/2": "1.5",
    "2½": "2.5",
    "three quarters": "0.75",
    "an hour and a half": "1.5",
    "one point five": "1.5",
    "point oh five": "0.05",
    "1,250.50": "1250.5",
    "1,50,000": "150000",
    "2,5": "2.5",
    "$2k": "2000",
    "£3m": "3000000",
    "3m": "3",
    "40 mil": "40",
    "1.5 million": "1500000",
    "half a million": "500000",
    "two grand": "2000",
    "twelve hundred": "1200",
    "three fifty": "350",
    "nineteen sixty five": "1965",
    "twelve pounds fifty": "12.5",
    "minus five": "-5",
    "-5": "-5",
    "5 degrees below zero": "-5",
    "10 000": "10000",
    "-0": "0",
    "single": "1",
    "double": "2",
    "triple": "3",
    "once": "1",
    "twice": "2",
    "none": "0",
    "zero": "0",
    "no": "0",
    "no one": "0",
    "just me": "1",
    "third": "3",
    "3rd": "3",
    "twenty first": "21",
    "x2": "2",
    "around £12": "12",
    "12 kilos": "12",
    "500mg": "500",
    "minus [five] degrees": "-5",
    "$[2]k": "2000",
    "[two] twelve inch pizzas": "2",
    "3-[5]": "5",
    "3 to 5": "range",
    "3-5": "range",
    "$30 to $50": "range",
    "between two hundred and three hundred": "range",
    "from [3] to 5": "3",
    "3 or 4": "several 3 4",
    "1.234,5": "ambiguous 1234.5 1.2345",
    "twelve fifty": "ambiguous 1250 12.5",
    "a": "",
    "lots": "",
    "no idea": "",
    "wait a second": "",
}
BOUNDS = {
    "at least [4] stars": "at_least 4",
    "[4] stars or more": "at_least 4",
    "[4]+": "at_least 4",
    "over $[50]": "at_least 50",
    "not less than [3]": "at_least 3",
    "at most [4]": "at_most 4",
    "up to [6]": "at_most 6",
    "[under £50]": "at_most 50",
    "no more than [2]": "at_most 2",
    "I don't want to spend more than [80]": "at_most 80",
    "[50] max": "at_most 50",
    "no, under [50]": "at_most 50",
    "[2] rooms at least four stars": "2",
    "thunder [5]": "5",
}
LIMITED = {
    "1": "1",
    "twenty": "20",
    "21": "out_of_range 21",
    "none": "out_of_range 0",
    "twelve fifty": "12.5",
}


@pytest.mark.parametrize(("said", "expected"), NUMBERS.items())
def test_numbers(read, said, expected):
    assert read("number", said) == expected


@pytest.mark.parametrize(("said", "expected"), BOUNDS.items())
def test_bounds_in_words(read, said, expected):
    assert read("number", said) == expected


@pytest.mark.parametrize(("said", "expected"), LIMITED.items())
def test_limits_of_the_slot(read, said, expected):
    assert read("number", said, min=1, max=20) == expected
