"""Whole numbers and ordinals, in words or figures: the parts of every other grammar."""

from tracker.values.words import Read

Items = tuple[str, ...]

_SMALL = (
    "zero one two three four five six seven eight nine ten "
    "eleven twelve thirteen fourteen fifteen sixteen seventeen eighteen nineteen"
)
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety"
_SMALL_ORDINALS = (
    "first second third fourth fifth sixth seventh eighth ninth tenth eleventh twelfth "
    "thirteenth fourteenth fifteenth sixteenth seventeenth eighteenth nineteenth"
)
TENS = dict(zip(_TENS.split(), range(20, 100, 10), strict=True))
CARDINALS = {word: value for value, word in enumerate(_SMALL.split())} | TENS
ORDINALS = {word: value for value, word in enumerate(_SMALL_ORDINALS.split(), 1)}
ORDINALS |= {word[:-1] + "ieth": value for word, value in TENS.items()}
SCALES = {
    "thousand": 10**3,
    "grand": 10**3,
    "lakh": 10**5,
    "million": 10**6,
    "crore": 10**7,
    "billion": 10**9,
}
ZEROS = ("oh", "o", "zero", "nought")


def figure(word: str, digits: int = 4) -> int | None:
    """The value of a plain run of at most so many digits."""
    return int(word) if len(word) <= digits and word.isdecimal() else None


def read_tens(items: Items, index: int) -> Read[int]:
    """0 to 99 in words."""
    value = CARDINALS.get(items[index])
    if value is None:
        return None
    if value >= 20 and 0 < (unit := CARDINALS.get(items[index + 1], 0)) < 10:
        return index + 2, value + unit
    return index + 1, value


def read_small(items: Items, index: int) -> Read[int]:
    """0 to 99 in words or figures."""
    value = figure(items[index], 2)
    return read_tens(items, index) if value is None else (index + 1, value)


def read_pair(items: Items, index: int) -> Read[int]:
    """The second half of a time or year as it is spoken: "oh five", "forty five"."""
    if items[index] in ZEROS and 0 < (unit := CARDINALS.get(items[index + 1], 0)) < 10:
        return index + 2, unit
    tens = read_tens(items, index)
    return tens if tens and tens[1] >= 10 else None


def _read_hundreds(items: Items, index: int) -> Read[int]:
    if items[index] == "a" and (items[index + 1] == "hundred" or items[index + 1] in SCALES):
        head: Read[int] = (index + 1, 1)
    elif items[index] in ("hundred", "thousand"):
        head = (index, 1)
    else:
        head = read_tens(items, index)
    if not head or items[head[0]] != "hundred":
        return head
    end, value = head[0] + 1, head[1] * 100
    rest = read_tens(items, end + (items[end] == "and"))
    # In "between two hundred and three hundred" the second number is its own.
    return (rest[0], value + rest[1]) if rest and rest[1] and items[rest[0]] != "hundred" else (end, value)


def read_cardinal(items: Items, index: int) -> Read[int]:
    """A whole number in words."""
    total, ceiling, end = 0, 10**12, index
    while group := _read_hundreds(items, index):
        scale = SCALES.get(items[group[0]], 1)
        if group[1] * scale >= ceiling or (total and not group[1]):
            break
        total, ceiling, end = total + group[1] * scale, scale, group[0] + (scale > 1)
        if scale == 1 or items[end] in ("hundred", "thousand"):
            break
        index = end + (items[end] == "and")
    return (end, total) if ceiling < 10**12 else None


def read_ordinal(items: Items, index: int) -> Read[int]:
    word = items[index]
    if word in ORDINALS:
        return index + 1, ORDINALS[word]
    if word in TENS and (unit := ORDINALS.get(items[index + 1], 10)) < 10:
        return index + 2, TENS[word] + unit
    if word.endswith(("st", "nd", "rd", "th")) and (value := figure(word[:-2])) is not None:
        return index + 1, value
    return None
