"""Texts that are probably one thing spelt in different ways.

Stricter than the tracker's near spellings, which only propose: here no scorer follows to turn them down.
"""

import re
from collections.abc import Hashable, Iterable, Iterator
from itertools import combinations
from typing import TypeVar

from rapidfuzz.distance import OSA

from ontology_store.catalogue.slips import shortenings
from ontology_store.encoder import Encoder
from ontology_store.lookup import Snapshot
from ontology_store.text import identity_key, loose_key

T = TypeVar("T", bound=Hashable)

# Punctuation that makes another thing: "A+", "C#", "$$", "-5", "2.5", "1/2", "6'".
_SIGN = re.compile(r"""([+#*%<>=$€£¥★]|(?<=\d)(?:['"]|[-–.,:/ ](?=\d))|(?<!\w)[-.](?=\d)|(?<=\w)[-−–]$)""")
# A shorter word is a label or a size: "Zone A", "Calculus II", "XL".
_SHORTEST_WORD = 4
# "colour" and "color" are above it, and "mail" and "email" below.
_SAME_MEANING = 0.9
# "glasses" and "shorts" are further than this from their singulars.
_SAME_IN_PLURAL = 0.8
# Shorter rare words, and those that start differently, are often both right: "Nanning", "microeconomics".
_SHORTEST_MISSPELT = 9
# With a letter doubled or two swapped, a slip is the likelier.
_SHORTEST_JUMBLED = 7
_SAME_START = 2


def spelling_key(text: str) -> str:
    """The same for texts that differ only in case, accents, spacing, plain punctuation or a leading "the"."""
    plain = identity_key(text).removeprefix("the ")
    return "".join(part if place % 2 else loose_key(part) for place, part in enumerate(_SIGN.split(plain)))


def same_spellings(texts: Iterable[str]) -> Iterator[tuple[str, str]]:
    """Enough pairs to join all the texts that share a `spelling_key`."""
    same = bucketed((spelling_key(text), text) for text in texts)
    return ((first, other) for first, *others in same for other in others)


def respellings(
    texts: Iterable[str], ontology: Snapshot, encoder: Encoder, loosely: bool = False
) -> Iterator[tuple[str, str]]:
    """Pairs that differ in one word, by a plural, a variant spelling or a likely misspelling.

    `loosely` takes shorter words for misspelt too, which suits what users type in a hurry.
    """
    for bucket in bucketed((key, (word, text)) for text in texts for key, word in _slip_keys(text)):
        for (word, text), (other_word, other) in combinations(bucket, 2):
            if word in _singulars(other_word) or other_word in _singulars(word):
                if _cosine(ontology, word, other_word) >= _SAME_IN_PLURAL:
                    yield text, other
            elif OSA.distance(word, other_word) == 1 and (
                _is_misspelling(word, other_word, encoder, loosely)
                or _cosine(ontology, word, other_word) >= _SAME_MEANING
            ):
                yield text, other


def _slip_keys(text: str) -> Iterator[tuple[tuple[str, ...], str]]:
    """Keys that two texts share if just one word is a slip apart, each with that word."""
    words = identity_key(text).split()
    for place, word in enumerate(words):
        if len(word) >= _SHORTEST_WORD and word.isalpha():
            before, after = " ".join(words[:place]), " ".join(words[place + 1 :])
            yield from (((before, stem, after), word) for stem in shortenings(word) | _singulars(word))


def _singulars(word: str) -> set[str]:
    return {word.removesuffix("s"), word.removesuffix("es"), re.sub("ies$", "y", word)} - {word}


def _cosine(ontology: Snapshot, word: str, other: str) -> float:
    """Of the words alone, since two texts that share all their other words are always close."""
    vectors = ontology.vectors([word, other])
    return float(vectors[0] @ vectors[1])


def _is_misspelling(word: str, other: str, encoder: Encoder, loosely: bool) -> bool:
    """Meaning is no guide to a word that the encoder does not know, so its letters decide."""
    length = max(len(word), len(other))
    is_likely = length >= (_SHORTEST_JUMBLED if set(word) == set(other) else _SHORTEST_MISSPELT)
    return (
        (is_likely or (loosely and length > _SHORTEST_WORD))
        and word[:_SAME_START] == other[:_SAME_START]
        and not is_common(f"{word} {other}", encoder)
    )


def is_common(text: str, encoder: Encoder) -> bool:
    """Whether each word is whole in the encoder's vocabulary, which a misspelt one hardly ever is."""
    return all(encoder.tokenizer.token_to_id(word) is not None for word in identity_key(text).split())


def bucketed(keyed: Iterable[tuple[Hashable, T]]) -> list[list[T]]:
    """The items of each key that has several."""
    buckets: dict[Hashable, list[T]] = {}
    for key, item in keyed:
        buckets.setdefault(key, []).append(item)
    return [bucket for bucket in buckets.values() if len(bucket) > 1]


def connected(items: Iterable[T], pairs: Iterable[tuple[T, T]]) -> list[list[T]]:
    """The groups that the pairs join, each in the order of `items`."""
    groups: dict[T, list[T]] = {}
    for pair in pairs:
        small, large = sorted((groups.setdefault(item, [item]) for item in pair), key=len)
        if small is not large:
            large += small
            groups.update(dict.fromkeys(small, large))
    return bucketed((id(groups[item]), item) for item in items if item in groups)
