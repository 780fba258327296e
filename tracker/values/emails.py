"""Email addresses, typed or dictated."""

import re

from tracker.values.digits import read_group
from tracker.values.numerals import CARDINALS
from tracker.values.words import wordset

_MARKS = {"dot": ".", "period": ".", "underscore": "_", "dash": "-", "hyphen": "-", "plus": "+"}
_MARK = rf"(?:[._+'-]|\ (?:{'|'.join(_MARKS)})\ )"
_DOT = r"(?:\.|\ (?:dot|period)\ )"
_LABEL = r"(?:[^\W_]\ (?!dot\ )){0,20}[^\W_]++(?:(?:-|\ (?:dash|hyphen)\ )[^\W_]++){0,4}"
_NUMBER = rf"(?:\d++|{'|'.join(CARDINALS)}|oh|double)"
_AT = re.compile(
    rf"(?:\ ?@\ ?|\ at\ ){_LABEL}(?:{_DOT}{_LABEL}){{0,4}}{_DOT}[a-z]{{2,}}+(?!\w|@)", re.IGNORECASE
)
_PART = rf"(?:[^\W_]\ (?=[^\W_]\b)){{0,30}}[^\W_]++(?:\ {_NUMBER}\b){{0,8}}+"
_TYPED_NAME = re.compile(r"(?<![\w.%+-])\w[\w.%+'-]*+$")
_SPOKEN_NAME = re.compile(rf"(?<![\w'’]){_PART}(?:{_MARK}{_PART}){{0,8}}+$", re.IGNORECASE)
_LONGEST_NAME = 120
_FILLERS = wordset("it it's its is my email e-mail address to use that's the at")


def find_emails(text: str) -> list[tuple[int, int]]:
    spans: list[tuple[int, int]] = []
    if "@" not in text and " at " not in text.lower():
        return spans
    for domain in _AT.finditer(text):
        # In "write to me at jo.smith at example.com" the first "at" is a preposition.
        if domain[0].lower().startswith(" at ") and _AT.match(text, domain.end()):
            continue
        pattern = _TYPED_NAME if domain[0].startswith("@") else _SPOKEN_NAME
        first = max(spans[-1][1] if spans else 0, domain.start() - _LONGEST_NAME)
        if name := pattern.search(text, first, domain.start()):
            spans.append((name.start(), domain.end()))
    return spans


def _joined(text: str) -> str:
    items = (*text.split(), "", "", "", "")
    parts, index = [], 0
    while word := items[index]:
        group = read_group(items, index) if len(word) > 1 and word.isalpha() else None
        index, part = group or (index + 1, _MARKS.get(word, word))
        parts.append(part)
    return "".join(parts)


def write_email(text: str) -> str | None:
    text = " ".join(text.lower().split())
    spans = find_emails(text)
    if not spans:
        return None
    start, end = spans[0]
    if "@" in text[start:end] and " " not in text[start:end]:
        return text[start:end]
    # A dictated name may be several plain words, which only the span that was asked about can show.
    lead = text[:start].split()
    if len(lead) <= 2 and all(word.isalpha() and word not in _FILLERS for word in lead):
        start = 0
    name, _, domain = text[start:end].rpartition("@" if "@" in text[start:end] else " at ")
    return f"{_joined(name)}@{_joined(domain)}"
