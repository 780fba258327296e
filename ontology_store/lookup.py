"""What a tracker may ask of an ontology. The store and the in-memory ontology both provide it."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from typing import Protocol

import numpy as np
from numpy.typing import NDArray

from ontology_store.schema import Domain, Slot, Value

Vectors = NDArray[np.float32]


@dataclass(frozen=True, slots=True)
class Form:
    """One way to say a listed value: its own spelling or a synonym."""

    text: str
    value: str
    id: str | None = None


class ValueList(Protocol):
    """One slot's values. Each way of finding one only proposes; the caller judges."""

    def __len__(self) -> int: ...

    @property
    def encoded(self) -> "ValueList":
        """The part of the list whose vectors are at hand. That leaves out a dialogue's own values."""

    def head(self, limit: int) -> Sequence[Value]:
        """The first values, in listed order."""

    def by_key(self, keys: Collection[str]) -> Mapping[str, Sequence[Form]]:
        """The forms under each of these loose keys that has any."""

    def near_spelling(self, keys: Sequence[str]) -> Mapping[str, tuple[Form, float]]:
        """The form spelt most like each loose key that has a near one, and a similarity up to 1."""

    def nearest(self, vector: Vectors, limit: int) -> Sequence[Form]:
        """The nearest form of each of the `limit` values nearest in meaning, best first."""


class Snapshot(Protocol):
    """The ontology at one revision. It never changes, and may be shared between threads."""

    def __hash__(self) -> int: ...

    @property
    def revision(self) -> int: ...

    @property
    def domains(self) -> Mapping[str, Domain]: ...

    @property
    def slots(self) -> Mapping[str, Slot]: ...

    def values(self, slot: str) -> ValueList:
        """The slot's list, following `values_from`. The same object each time; empty if it has none."""

    def lists_with(self, keys: Collection[str]) -> Mapping[str, Mapping[str, Sequence[Form]]]:
        """`by_key` of every slot's list that holds any of the keys, by slot. Other lists cost nothing."""

    def vectors(self, texts: Sequence[str]) -> Vectors:
        """BERT_sv's unit vectors for any texts, one row each."""

    def nearest_slots(self, vector: Vectors, domain: str, limit: int) -> Sequence[Slot]:
        """The domain's slots whose `text` is nearest in meaning, best first."""
