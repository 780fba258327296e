from datetime import date, datetime, timedelta
from itertools import pairwise

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from ontology_store.schema import Slot
from tracker.values import find_typed, resolve_typed, written_value

KINDS = ("number", "date", "time", "digits", "code", "email")

seeded = settings(derandomize=True, deadline=None, max_examples=150)
NOW = datetime(2027, 3, 10, 9)
SLOTS = [Slot("d", "s", kind) for kind in ("number", "date", "time")]
SLOTS += [Slot("d", "s", "text", format=kind) for kind in ("digits", "code", "email")]
SLOTS += [Slot("d", unit, "number") for unit in ("days", "minutes", "kg", "cm")]
SMALL = (
    "zero one two three four five six seven eight nine ten "
    "eleven twelve thirteen fourteen fifteen sixteen seventeen eighteen nineteen"
)
TENS = "twenty thirty forty fifty sixty seventy eighty ninety"
VOCABULARY = (
    "0 1 7 12 31 99 0000 1930 2027 9999 3rd 0th 1/0 0/0 3/4 7:30 1.5 1e99 9999-12-31 ½ ٣ ² İ ſ - + $ @ , "
    ". ( ) 's a an the of in on at to and or from after before ago past half quarter point minus no oh "
    "double one twenty hundred thousand million dozen k first fifth last next this end day week month "
    "year hour minutes may Friday tomorrow easter new christmas noon pm morning night dinner between dot "
    "dash as b alpha pounds h m foot few another me later Fridays "
)
salads = st.lists(
    st.tuples(st.sampled_from(VOCABULARY.split()), st.sampled_from([" ", " ", ""])), max_size=12
)
texts = salads.map(lambda pairs: "".join(word + gap for word, gap in pairs)) | st.text(max_size=40)


def spell(number):
    for size, name in ((10**6, "million"), (1000, "thousand"), (100, "hundred")):
        if number >= size:
            count, rest = divmod(number, size)
            return f"{spell(count)} {name}" + (f" {'and ' * (rest < 100)}{spell(rest)}" if rest else "")
    if number < 20:
        return SMALL.split()[number]
    return TENS.split()[number // 10 - 2] + (f"-{spell(number % 10)}" if number % 10 else "")


def nth(day):
    return f"{day}{'th' if 10 < day < 14 else {1: 'st', 2: 'nd', 3: 'rd'}.get(day % 10, 'th')}"


def check(read, kind, said, expected, **options):
    text = f"it is {said}, thanks"
    assert said in [text[start:end] for start, end in find_typed(text, kind)]
    assert read(kind, f"it is [{said}], thanks", **options) == expected


@seeded
@given(st.integers(0, 2000) | st.integers(0, 10**9 - 1), st.integers(1, 9))
def test_numbers_read_back(read, number, tenths):
    for said in (str(number), f"{number:,}", spell(number), spell(number).replace(" and", "")):
        check(read, "number", said, str(number))
    for said in (f"{number:,}.{tenths}0", f"{spell(number)} point {spell(tenths)}"):
        check(read, "number", said, f"{number}.{tenths}")
        check(read, "number", f"minus {said}", f"-{number}.{tenths}")


@seeded
@given(st.dates(date(1950, 1, 1), date(2090, 1, 1)), st.integers(0, 360))
def test_dates_read_back(read, day, distance):
    for said in (f"{day}", f"{day:%B} {day.day}, {day.year}", f"{day:%a %d %b %Y}"):
        check(read, "date", said, str(day))
    for direction, sign in (("future", -1), ("past", 1)):
        now = datetime(day.year, day.month, day.day) + timedelta(sign * distance)
        shift = f"in {spell(distance)} days" if direction == "future" else f"{distance} days ago"
        for said in (f"the {nth(day.day)} of {day:%B}", f"{day:%A, %B} {nth(day.day)}", shift):
            check(read, "date", said, str(day), now=now, direction=direction)


@seeded
@given(st.integers(0, 23), st.integers(0, 59))
def test_times_read_back(read, hour, minute):
    face, half = hour % 12 or 12, "am" if hour < 12 else "pm"
    spoken = f"{'oh ' * (minute < 10)}{spell(minute)}" if minute else "o'clock"
    styles = [f"{face}:{minute:02} {half}", f"{face}.{minute:02}{half}", f"{spell(face)} {spoken} {half}"]
    if hour != 12 or minute:
        styles += [f"{hour:02}:{minute:02}", f"{hour:02}{minute:02}"]
    if minute:
        styles.append(f"{spell(minute)} past {face} {half}")
    if minute > 30 and face != 11:
        styles.append(f"{60 - minute} minutes to {face % 12 + 1} {half}")
    for said in styles:
        check(read, "time", said, f"{hour:02}:{minute:02}")


@seeded
@given(st.text("0123456789", min_size=3, max_size=16), st.text("BCDFKMXZ", min_size=1, max_size=3))
def test_digits_and_codes_read_back(read, digits, letters):
    aloud = " ".join(spell(int(digit)) for digit in digits)
    for said in (digits, " ".join(digits), aloud, aloud.replace("zero", "oh")):
        check(read, "digits", said, digits)
    for said in (letters.lower() + digits, f"{' '.join(letters.lower())} {aloud}"):
        check(read, "code", said, letters + digits)


@settings(seeded, max_examples=600)
@given(texts, st.integers(0, 40), st.integers(0, 40))
@example("1e99 hundred 3/4", 0, 40)
@example("1e-99", 0, 40)
def test_any_text_is_safe_and_any_value_is_stable(text, start, length):
    for spans in (find_typed(text, kind) for kind in KINDS):
        assert all(0 <= first < last <= len(text) for first, last in spans)
        assert all(earlier[1] <= later[0] for earlier, later in pairwise(spans))
    for slot in SLOTS:
        for answer in (resolve_typed(slot, text, start, start + length, NOW), written_value(slot, text, NOW)):
            assert answer.value is None or answer.reason is None
            if answer.value and slot.type in ("number", "date", "time"):
                assert written_value(slot, answer.value, NOW).value == answer.value


@pytest.mark.parametrize(
    "unit", ["9", "9 ", "1,", "one ", "a ", "a.", "a at ", "a@b.co ", "not ", "hundred ", " "]
)
def test_long_texts_are_read(unit):
    text = unit * (10_000 // len(unit))
    assert all(end <= len(text) for kind in KINDS for _, end in find_typed(text, kind))
    for slot in SLOTS:
        answer = written_value(slot, text, NOW)
        assert answer.value is None or answer.reason is None
