"""Other people's names as names that the store takes."""

import re
import unicodedata
from functools import lru_cache

from ontology_store.names import MAX_NAME

_BREAK = re.compile(r"\W+")


@lru_cache(maxsize=1 << 10)
def as_name(text: str) -> str:
    """Signs and spaces become underscores. A hyphen does too, as the encoder reads only those as spaces."""
    words = _BREAK.split(unicodedata.normalize("NFC", text[: 2 * MAX_NAME]))
    return "_".join(filter(None, words))[:MAX_NAME]
