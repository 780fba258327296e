"""A catalogue of any size from GeoNames, and typing slips in its names."""

import gzip
import json
import re
from collections.abc import Iterator
from itertools import islice
from pathlib import Path
from random import Random
from string import ascii_lowercase

from ontology_store.text import identity_key

# Other names come in every script, of which the encoder knows few.
_LATIN = re.compile(r"[A-Za-zÀ-ž][A-Za-zÀ-ž .'-]{3,59}")


def read_names(geonames: Path, count: int) -> list[str]:
    """Distinct names: places from the largest down, then their other names, then pairs of places."""
    with gzip.open(geonames, "rt", encoding="utf-8") as file:
        places = sorted(map(json.loads, file), key=lambda place: -place["population"])
    own = [place["name"] for place in places]
    other = (name for place in places for name in place["alternatenames"] if _LATIN.fullmatch(name))
    return list(islice(_distinct(iter(own), other, _pairs(own)), count))


def _pairs(names: list[str]) -> Iterator[str]:
    random = Random(0)
    while True:
        yield " ".join(random.sample(names, 2))


def _distinct(*sources: Iterator[str]) -> Iterator[str]:
    seen = set()
    for source in sources:
        for name in source:
            if (key := identity_key(name)) not in seen:
                seen.add(key)
                yield name


def with_typo(name: str, random: Random) -> str:
    """One letter put in, left out, replaced, or swapped with the next."""
    while True:
        at, letter = random.randrange(len(name)), random.choice(ascii_lowercase)
        start, end = name[:at], name[at + 1 :]
        typed = random.choice(
            (
                start + letter + name[at:],
                start + end,
                start + letter + end,
                start + end[:1] + name[at] + end[1:],
            )
        )
        if name[at].isalnum() and typed and identity_key(typed) != identity_key(name):
            return typed
