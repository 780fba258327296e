"""Labelled turns in the network's terms, worked out once before the first step."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from ontology_store.errors import InvalidInputError
from tracker.models.joint.features import Heard, hear
from tracker.models.joint.tags import Tagged, lower_words, tagged_values
from tracker.models.joint.vocabulary import Vocabulary
from tracker.training.joint.labels import Labelled
from tracker.training.labels import UNKNOWN

# Rarer words are left unknown, or the tagger would learn that every unknown word is a value.
_FEWEST_USES = 2


@dataclass(frozen=True, slots=True)
class Lesson:
    labels: Labelled
    heard: Heard
    tags: list[int]
    """One for each word."""
    tagged: list[Tagged]
    intent: int
    acts: tuple[float, ...]


def gather_vocabulary(turns: Sequence[Labelled]) -> Vocabulary:
    words = Counter(word for item in turns for word in lower_words(item.turn.user))
    slots = {slot for item in turns for slot in (*(item.state or ()), *dict(item.marks or ()))}
    if not slots:
        raise InvalidInputError('No user turn has a value in its "state", so there is nothing to learn.')
    return Vocabulary(
        words=tuple(sorted(word for word, count in words.items() if count >= _FEWEST_USES)),
        slots=tuple(sorted(slots)),
        intents=tuple(sorted({item.intent for item in turns if item.intent})),
        user_acts=tuple(sorted({act for item in turns for act in item.acts or ()})),
        system_acts=tuple(sorted({act.act for item in turns for act in item.turn.acts})),
    )


def lesson(labels: Labelled, vocabulary: Vocabulary) -> Lesson:
    tags = labels.tags(vocabulary.slot_ids)
    return Lesson(
        labels,
        hear(labels.turn, vocabulary),
        [UNKNOWN] * len(tags) if labels.marks is None else tags,
        tagged_values(labels.turn, tags, vocabulary.slots),
        vocabulary.intents.index(labels.intent) if labels.intent in vocabulary.intents else UNKNOWN,
        tuple(float(act in (labels.acts or ())) for act in vocabulary.user_acts),
    )
