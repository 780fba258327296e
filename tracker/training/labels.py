"""What the architectures share in reading labelled dialogues."""

from datetime import datetime

from ontology_store.lookup import Snapshot
from tracker.context import Held
from tracker.slot_values import take_value

UNKNOWN = -100
"""A target that is not labelled. Torch's losses pass over this number."""

SOME_DAY = datetime(2024, 5, 15, 9)
"""Corpora leave dates as said, and any fixed day serves to tell equal ones from unequal ones."""


def held_label(ontology: Snapshot, slot: str, label: str, now: datetime) -> Held:
    """The label as a tracker would hold it. One that the slot cannot take stays as it is."""
    return Held(take_value(ontology.slots[slot], ontology.values(slot), label, now).value or label, label)
