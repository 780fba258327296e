"""What the network is told of a slot or a value list, apart from any turn. Computed once and kept."""

from dataclasses import dataclass
from threading import Lock
from weakref import WeakKeyDictionary

import numpy as np

from ontology_store.lookup import Snapshot, ValueList, Vectors
from ontology_store.schema import Slot
from ontology_store.text import content_words, spoken_name
from tracker.models.hybrid.lexicon import Lexicon, Pieces

# A slot's probes are vectors that each token is compared with, in these groups:
# its whole text, its name, the words of both, and the first of its values.
PROBE_GROUPS = (1, 1, 10, 12)

_SAMPLED_VALUES = 24
_MAX_SLOTS = 20_000


@dataclass(frozen=True, slots=True)
class Profile:
    probes: Vectors
    pieces: tuple[Pieces, ...]


def _filled(vectors: Vectors, size: int) -> Vectors:
    """Exactly `size` rows. Repeats leave a maximum as it was."""
    return np.resize(vectors, (size, vectors.shape[1]))


class Profiles:
    def __init__(self, lexicon: Lexicon, dimension: int) -> None:
        self._lexicon = lexicon
        self._slots: dict[tuple[str, str], Profile] = {}
        self._lists: WeakKeyDictionary[ValueList, Profile] = WeakKeyDictionary()
        self._lock = Lock()
        self._no_values = Profile(np.zeros((PROBE_GROUPS[3], dimension), np.float32), ((),))

    def of_slot(self, ontology: Snapshot, slot: Slot) -> Profile:
        """Probes of the first three groups; pieces of the name, and of the whole text."""
        profile = self._slots.get((slot.name, slot.description))
        if profile is None:
            name = spoken_name(slot.name)
            words = content_words(slot.text)[: PROBE_GROUPS[2]] or [name]
            vectors = ontology.vectors([slot.text, name, *words])
            probes = np.concatenate([vectors[:2], _filled(vectors[2:], PROBE_GROUPS[2])])
            profile = Profile(probes, (self._lexicon.pieces(name), self._lexicon.pieces(slot.text)))
            if len(self._slots) >= _MAX_SLOTS:
                self._slots.clear()
            self._slots[slot.name, slot.description] = profile
        return profile

    def of_values(self, ontology: Snapshot, values: ValueList) -> Profile:
        """Probes of the last group; pieces of the first values and their synonyms."""
        if not len(values):
            return self._no_values
        with self._lock:
            profile = self._lists.get(values)
        if profile is None:
            head = values.head(_SAMPLED_VALUES)
            vectors = ontology.vectors([value.value for value in head[: PROBE_GROUPS[3]]])
            pieces = self._lexicon.pieces_of_all(form for value in head for form in value.forms)
            profile = Profile(_filled(vectors, PROBE_GROUPS[3]), (pieces,))
            with self._lock:
                self._lists[values] = profile
        return profile
