"""Leaves out single turns whose labels look wrong. An unlabelled value would teach a model to miss values."""

import math
import re
from collections import Counter
from collections.abc import Iterator, Sequence

from tracker.dialogue import Message

_WORD = re.compile(r"\w+")
# A word that is labelled this often elsewhere was probably overlooked where it is not.
_USUALLY_A_VALUE = 0.4
# A word that is labelled this seldom was probably swept into the span that it begins or ends.
_SELDOM_A_VALUE = 0.25
_MOST_ALIKE = 8


def unlabelled(turn: Message) -> str:
    """The turn's text, with `#` in place of each labelled character."""
    text = turn.text.lower()
    for mention in turn.mentions or ():
        text = text[: mention.start] + "#" * (mention.end - mention.start) + text[mention.end :]
    return text


def _value_words(turn: Message) -> Iterator[list[str]]:
    return (_WORD.findall(turn.text[m.start : m.end].lower()) for m in turn.mentions or ())


class WordHabits:
    """How often each word of one domain's turns is labelled as part of a value."""

    def __init__(self, turns: Sequence[Message]) -> None:
        self._inside = Counter(word for turn in turns for words in _value_words(turn) for word in words)
        self._outside = Counter(word for turn in turns for word in _WORD.findall(unlabelled(turn)))

    def _share(self, word: str) -> float:
        return self._inside[word] / max(1, self._inside[word] + self._outside[word])

    def agree_with(self, turn: Message) -> bool:
        """Whether one of the turns labels its words as the others do."""
        edges = (word for words in _value_words(turn) for word in words[:1] + words[-1:])
        return all(self._share(word) > _SELDOM_A_VALUE for word in edges) and all(
            self._share(word) < _USUALLY_A_VALUE for word in _WORD.findall(unlabelled(turn))
        )

    def has_stray_word(self, turn: Message) -> bool:
        """Whether a word that no other turn leaves unlabelled, so perhaps a name, is unlabelled here."""
        return any(self._outside[word] <= 1 for word in _WORD.findall(unlabelled(turn)))


def varied(turns: Sequence[Message]) -> list[Message]:
    """Each text once, and only the first few turns that differ in nothing but their values."""
    kept: dict[str, Message] = {}
    alike: Counter[tuple[str, ...]] = Counter()
    for turn in turns:
        pattern = (re.sub("#+", "#", unlabelled(turn)), *(m.slot for m in turn.mentions or ()))
        if turn.text.lower() not in kept and alike[pattern] < _MOST_ALIKE:
            kept[turn.text.lower()] = turn
            alike[pattern] += 1
    return list(kept.values())


def mostly_with_values(turns: Sequence[Message]) -> list[Message]:
    """Thins the turns that give no value, evenly, to at most one for every two that do."""
    empty = [n for n, turn in enumerate(turns) if not turn.mentions]
    wanted = min(len(empty), math.ceil((len(turns) - len(empty)) / 2))
    kept = {empty[n * len(empty) // wanted] for n in range(wanted)}
    return [turn for n, turn in enumerate(turns) if turn.mentions or n in kept]
