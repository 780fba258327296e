"""References that mix letters and digits, typed or spelt aloud."""

import re
from typing import Literal, NamedTuple

from tracker.values.digits import REPEATS, read_group
from tracker.values.numerals import CARDINALS, Items
from tracker.values.words import Words, wordset

_NATO = (
    "alpha alfa bravo charlie delta echo foxtrot golf hotel india juliet juliett kilo lima mike november "
    "oscar papa quebec romeo sierra tango uniform victor whiskey whisky xray x-ray yankee zulu"
)
# Only those names of letters that are not everyday words as well.
_LETTER_NAMES = {word: word[0] for word in f"{_NATO} ay bee cee dee gee jay kay pee tee vee zed zee".split()}
_LETTER_NAMES |= {
    "eff": "f",
    "aitch": "h",
    "el": "l",
    "ell": "l",
    "em": "m",
    "en": "n",
    "ess": "s",
    "ex": "x",
}
_MARKS = {"dash": "-", "hyphen": "-", "slash": "/", "underscore": "_", "dot": ".", "space": " "}
_SHORT_WORDS = wordset(
    "am an as at be by do go he hi if in is it me my no of oh ok on or pm so to up us we ya um uh er ah eh "
    "mr mrs dr st try why dry fly pls thx hmm gym kg km ml mg cm mm lb lbs ft hr hrs"
)
_FILLERS = wordset(
    "it it's its is the my code number no ref reference id that's thats please thanks um uh and"
)
_SPOKEN = frozenset({*_LETTER_NAMES, *CARDINALS, *REPEATS})
_CHUNK = re.compile(r"[^\W_]+(?:[-/_'’.][^\W_]+)*")
_LETTERS = re.compile(r"[A-Z]{2,5}|[A-Z]+(?:-[A-Z]+)+|[a-z]{2}|[b-df-hj-np-tv-xz]{3,4}")
_NOT_CODE = re.compile(r"\d+(?:st|nd|rd|th)|\d\d?(?:\.?\d\d)?(?i:[ap]\.?m|ish)")
_MIXED = re.compile(r"[A-Z]\d|\d[A-Z]")
_DIGIT = re.compile(r"\d")
_PADDING = ("",) * 4


class _Piece(NamedTuple):
    start: int
    end: int
    written: str
    kind: Literal["typed", "spoken", "mark", "word"]


def _spoken(items: Items, index: int) -> tuple[int, str] | None:
    word = items[index]
    if len(word) == 1 and word.isalpha():
        if items[index + 1] in ("as", "like", "for"):
            example = index + 2 + (items[index + 2] == "in")
            if items[example].startswith(word):
                return example + 1, word
        return None
    if word in _LETTER_NAMES:
        return index + 1, _LETTER_NAMES[word]
    letter = items[index + 1]
    if word in REPEATS and (letter in _LETTER_NAMES or (len(letter) == 1 and letter.isalpha())):
        return index + 2, _LETTER_NAMES.get(letter, letter) * REPEATS[word]
    return read_group(items, index) if word.isalpha() else None


def _pieces(text: str) -> list[_Piece]:
    chunks = list(_CHUNK.finditer(text))
    items = (*(chunk[0].lower() for chunk in chunks), *_PADDING)
    pieces, index = [], 0
    while index < len(chunks):
        chunk, word = chunks[index], items[index]
        spoken = _spoken(items, index) if word in _SPOKEN or len(word) == 1 or word == "oh" else None
        if spoken:
            pieces.append(_Piece(chunk.start(), chunks[spoken[0] - 1].end(), spoken[1].upper(), "spoken"))
        elif word in _MARKS:
            pieces.append(_Piece(*chunk.span(), _MARKS[word], "mark"))
        else:
            pieces.append(_Piece(*chunk.span(), chunk[0].upper(), "typed" if _is_typed(chunk[0]) else "word"))
        index = spoken[0] if spoken else index + 1
    return pieces


def _is_typed(chunk: str) -> bool:
    if not chunk.isalpha() and _DIGIT.search(chunk):
        return not _NOT_CODE.fullmatch(chunk)
    return len(chunk) == 1 or (chunk not in _SHORT_WORDS and bool(_LETTERS.fullmatch(chunk)))


def _is_aloud(piece: _Piece) -> bool:
    return piece.kind != "typed" or len(piece.written) == 1


def _runs(text: str, pieces: list[_Piece]) -> list[list[_Piece]]:
    runs: list[list[_Piece]] = []
    last = None
    for piece in pieces:
        if piece.kind == "word":
            continue
        gap = text[last.end : piece.start] if last else ""
        # A count after a finished code, as in "MM410 two seats", is not more of it.
        if last and piece.kind == "spoken" and piece.written.isdecimal() and _MIXED.search(last.written):
            gap = ""
        if last and (gap in (" ", " - ") or (gap == ", " and _is_aloud(last) and _is_aloud(piece))):
            runs[-1].append(piece)
        else:
            runs.append([piece])
        last = piece
    return [run for run in (_trimmed(text, run) for run in runs) if _is_code(run)]


def _trimmed(text: str, run: list[_Piece]) -> list[_Piece]:
    """Without the article in "a 12 inch", a closing "I", or a mark with nothing beyond it."""
    if len(run) > 1 and text[run[0].start : run[0].end] in ("a", "I", "i"):
        spelt = len(run) > 2 and _is_aloud(run[1])
        run = run if spelt else run[1:]
    if len(run) > 1 and text[run[-1].start : run[-1].end] in ("a", "I", "i"):
        goes_on = text[run[-1].end : run[-1].end + 2].strip().isalpha()
        run = run[:-1] if goes_on and (run[-1].written == "I" or not _is_aloud(run[-2])) else run
    inner = [index for index, piece in enumerate(run) if piece.kind != "mark"]
    return run[inner[0] : inner[-1] + 1] if inner else []


def _is_code(run: list[_Piece]) -> bool:
    written = "".join(piece.written for piece in run)
    if not any(map(str.isalpha, written)):
        return False
    return bool(_DIGIT.search(written)) or (len(run) > 2 and all(map(_is_aloud, run)))


def find_codes(words: Words) -> list[tuple[int, int]]:
    # Any code has a digit, or at least three letters spelt one by one.
    spelt = sum((len(word) == 1 and word.isalpha()) or word in _LETTER_NAMES for word in words.items)
    if spelt < 3 and not words.figures and CARDINALS.keys().isdisjoint(words.items):
        return []
    return [(run[0].start, run[-1].end) for run in _runs(words.text, _pieces(words.text))]


def write_code(text: str) -> str | None:
    pieces = _pieces(text)
    inner = [
        index
        for index, piece in enumerate(pieces)
        if text[piece.start : piece.end].replace("’", "'").lower() not in _FILLERS
        or (text[piece.start : piece.end].isupper() and len(piece.written) < 4)
    ]
    pieces = pieces[inner[0] : inner[-1] + 1] if inner else []
    words = [piece.written for piece in pieces if piece.kind == "word"]
    has_digit = any(_DIGIT.search(piece.written) for piece in pieces)
    # One plain word may be part of a code ("spring 25", "ab12 ace"); more are talk round it.
    if len(words) > 1 or (words and len(pieces) > 1 and not has_digit):
        pieces = max(_runs(text, pieces), key=lambda run: run[-1].end - run[0].start, default=[])
    if not pieces:
        return None
    if any(piece.kind in ("spoken", "mark") for piece in pieces) or all(
        len(piece.written) == 1 for piece in pieces
    ):
        return "".join(piece.written for piece in pieces)
    return " ".join(text[pieces[0].start : pieces[-1].end].upper().split())
