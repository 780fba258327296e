"""What the network is told of a domain, intent, slot or value list, apart from any turn."""

from collections.abc import Mapping
from dataclasses import dataclass
from threading import Lock
from weakref import WeakKeyDictionary

import numpy as np

from ontology_store.lookup import Snapshot, ValueList, Vectors
from ontology_store.schema import Domain, Intent, Slot
from ontology_store.text import content_words, spoken_name
from tracker.models.hybrid.lexicon import Lexicon, Pieces

Topic = Domain | Intent

# A slot's probes are vectors that each token is compared with, in these groups:
# its whole text, its name, the words of both, and the first of its values.
PROBE_GROUPS = (1, 1, 10, 12)

_SAMPLED_VALUES = 24
_MAX_KEPT = 20_000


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
        self._by_texts: dict[tuple[str, ...], Profile] = {}
        self._lists: WeakKeyDictionary[ValueList, Profile] = WeakKeyDictionary()
        self._domains: tuple[Mapping[str, Domain], Vectors] | None = None
        self._lock = Lock()
        self._no_values = Profile(np.zeros((PROBE_GROUPS[3], dimension), np.float32), ((),))

    def of_domains(self, ontology: Snapshot) -> Vectors:
        """The probes of all the domains, each summed."""
        known = self._domains
        if known is None or known[0] is not ontology.domains:
            summed = [
                self.of_topic(ontology, domain).probes.sum(axis=0) for domain in ontology.domains.values()
            ]
            known = self._domains = ontology.domains, np.stack(summed)
        return known[1]

    def of_topic(self, ontology: Snapshot, topic: Topic) -> Profile:
        """Its own text, and what goes with it: a domain's slots, or an intent's domain."""
        is_domain = isinstance(topic, Domain)
        parts = topic.slots if isinstance(topic, Domain) else [ontology.domains[topic.domain]]
        texts = [part.text for part in parts]
        key = ("domain" if is_domain else "intent", topic.text, *texts)
        if profile := self._by_texts.get(key):
            return profile
        vectors = ontology.vectors([topic.text, *texts])
        total = vectors[1:].sum(axis=0) if texts else vectors[0]
        pieces = self._lexicon.pieces(topic.text), self._lexicon.pieces_of_all(texts if is_domain else ())
        return self._keep(key, Profile(np.stack([vectors[0], total / np.linalg.norm(total)]), pieces))

    def of_slot(self, ontology: Snapshot, slot: Slot) -> Profile:
        """Probes of the first three groups; pieces of the name, and of the whole text."""
        key = ("slot", slot.name, slot.description)
        if profile := self._by_texts.get(key):
            return profile
        name = spoken_name(slot.name)
        vectors = ontology.vectors(
            [slot.text, name, *(content_words(slot.text)[: PROBE_GROUPS[2]] or [name])]
        )
        probes = np.concatenate([vectors[:2], _filled(vectors[2:], PROBE_GROUPS[2])])
        return self._keep(key, Profile(probes, (self._lexicon.pieces(name), self._lexicon.pieces(slot.text))))

    def _keep(self, key: tuple[str, ...], profile: Profile) -> Profile:
        if len(self._by_texts) >= _MAX_KEPT:
            self._by_texts.clear()
        self._by_texts[key] = profile
        return profile

    def of_values(self, ontology: Snapshot, values: ValueList) -> Profile:
        """Probes of the last group; pieces of the first values and their synonyms."""
        if not len(values):
            return self._no_values
        with self._lock:
            profile = self._lists.get(values)
        if profile is None:
            head = values.head(_SAMPLED_VALUES)
            # A dialogue's own values are not encoded before spelling has failed.
            vectors = ontology.vectors([value.value for value in values.encoded.head(PROBE_GROUPS[3])])
            pieces = self._lexicon.pieces_of_all(form for value in head for form in value.forms)
            profile = Profile(_filled(vectors, PROBE_GROUPS[3]), (pieces,))
            with self._lock:
                self._lists[values] = profile
        return profile
