"""The keys under which words are compared."""

import re
import unicodedata
from functools import lru_cache

_NOT_ALPHANUMERIC = re.compile(r"[\W_]")
_NAME_BREAK = re.compile(r"(?<=[a-z0-9])(?=[A-Z])|[_\s]+")
_WORD = re.compile(r"[^\W_]+")
_STOP_WORDS = frozenset(
    _WORD.findall(
        "a an and any are as at be being by do does for has have how if in is it its many much of on or s "
        "should that the their they this user was what when whether which will with would"
    )
)


@lru_cache(maxsize=1 << 12)
def identity_key(text: str) -> str:
    """Two values are one if this is equal: they differ only in case, spacing or Unicode form."""
    return " ".join(unicodedata.normalize("NFKC", unicodedata.normalize("NFKC", text).casefold()).split())


@lru_cache(maxsize=1 << 16)
def loose_key(text: str) -> str:
    """The text without accents, punctuation or spaces. Several values may share it ("A+", "A-")."""
    decomposed = unicodedata.normalize("NFKD", text.casefold().replace("&", "and"))
    return _NOT_ALPHANUMERIC.sub(_keep_vowel_sign, decomposed) or identity_key(text)


def _keep_vowel_sign(match: re.Match[str]) -> str:
    """Beyond the Latin accents, a combining mark is part of the spelling, as in Hindi."""
    return match[0] if "\u036f" < match[0] < "\ufe00" and unicodedata.category(match[0])[0] == "M" else ""


def spoken_name(name: str) -> str:
    """An identifier as words: `pickupDate` and `pickup_date` both give "pickup date"."""
    return _NAME_BREAK.sub(" ", name).strip().lower()


def content_words(text: str) -> list[str]:
    """The distinct lower-cased words of a name or description, less those that any description might hold."""
    return list(dict.fromkeys(word for word in _WORD.findall(text.lower()) if word not in _STOP_WORDS))
