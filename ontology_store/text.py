"""The keys under which words are compared."""

import re
import unicodedata
from functools import lru_cache

_NOT_ALPHANUMERIC = re.compile(r"[\W_]+")
_NAME_BREAK = re.compile(r"(?<=[a-z0-9])(?=[A-Z])|[_\s]+")


def identity_key(text: str) -> str:
    """Two values are one if this is equal: they differ only in case, spacing or Unicode form."""
    return " ".join(unicodedata.normalize("NFKC", unicodedata.normalize("NFKC", text).casefold()).split())


@lru_cache(maxsize=1 << 16)
def loose_key(text: str) -> str:
    """The text without accents, punctuation or spaces. Several values may share it ("A+", "A-")."""
    decomposed = unicodedata.normalize("NFKD", text.casefold().replace("&", "and"))
    return _NOT_ALPHANUMERIC.sub("", decomposed) or identity_key(text)


def spoken_name(name: str) -> str:
    """An identifier as words: `pickupDate` and `pickup_date` both give "pickup date"."""
    return _NAME_BREAK.sub(" ", name).strip().lower()
