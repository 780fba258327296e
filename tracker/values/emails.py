"""Email addresses, typed or dictated."""

import re

from tracker.values.digits import read_group
from tracker.values.numerals import CARDINALS
from tracker.values.words import wordset

_MARKS = {"dot": ".", "period": ".", "underscore": "_", "dash": "-", "hyphen": "-", "plus": "+"}
_MARK = rf"(?:[._+-]|(?<=\bo)'|\ (?:{'|'.join(_MARKS)})\ )"
_DOT = r"(?:\.|\ (?:dot|period)\ )"
_LABEL = r"(?:[^\W_]\ (?!dot\ )){0,20}[^\W_]++(?:(?:-|\ (?:dash|hyphen)\ )[^\W_]++){0,4}"
_NUMBER = rf"(?:\d++|{'|'.join(CARDINALS)}|oh|double)"
# A dictated host may be two words, as in "fast mail dot com".
_HOST = rf"(?:(?!at\ |dot\ )[a-z]++\ (?=(?!at\ |dot\ )[a-z]++\ dot\ ))?{_LABEL}"
_AT = re.compile(
    rf"(?:\ ?@\ ?|\ at\ ){_HOST}(?:{_DOT}{_LABEL}){{0,4}}{_DOT}[a-z]{{2,}}+(?!\w|@)", re.IGNORECASE
)
_INITIALS = r"(?:[^\W_]\ (?=[^\W_]\b)){0,30}(?:[b-hj-z]\ (?!at\ |dot\ ))?"
_PART = rf"{_INITIALS}[^\W_]++(?:\ {_NUMBER}\b|\ [b-hj-z]\b){{0,8}}+"
_TYPED_NAME = re.compile(r"(?<![\w.%+-])\w[\w.%+'-]*+$")
_SPOKEN_NAME = re.compile(
    rf"(?<![\w'’])(?!(?:is|its|to|at|use|email|address)\ ){_PART}(?:{_MARK}{_PART}){{0,8}}+$", re.IGNORECASE
)
_LONGEST_NAME = 120
_FILLERS = wordset("it it's its is my email e-mail address to use that's the at")


def find_emails(text: str) -> list[tuple[int, int]]:
    spans: list[tuple[int, int]] = []
    if "@" not in text and " at " not in text.lower():
        return spans
    # From the right, as in "write to me at jo dot smith at example dot com" the first "at" is a preposition.
    for domain in reversed(list(_AT.finditer(text))):
        if spans and domain.end() > spans[-1][0]:
            continue
        pattern = _TYPED_NAME if domain[0].startswith("@") else _SPOKEN_NAME
        if name := pattern.search(text, max(0, domain.start() - _LONGEST_NAME), domain.start()):
            spans.append((name.start(), domain.end()))
    return spans[::-1]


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
