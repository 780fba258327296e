"""Slots that another framework keeps under its own names, and that its own code may write between turns."""

import re
from collections.abc import Iterable, Mapping, Sequence
from datetime import datetime
from typing import Any

from ontology_store.lookup import Snapshot
from ontology_store.schema import DONTCARE, Slot
from tracker.context_data import load_context
from tracker.dialogue import MAX_TEXT
from tracker.slot_values import take_value


def name_key(name: str) -> str:
    """`hotel-price_range`, `hotel_pricerange` and `hotel price range` name one slot."""
    return re.sub(r"[\W_]", "", name).casefold()


def domains_of(slots: Iterable[Slot]) -> list[str]:
    return sorted({slot.domain for slot in slots})


def host_writes(
    ontology: Snapshot, context: Mapping[str, Any] | None, host: Mapping[str, Sequence[str]]
) -> dict[str, Any]:
    """The `set` and `clear` that bring the context into line with the values that the host has, by slot.

    What a slot cannot hold only clears it. An error would come again at every turn, and stop the dialogue.
    """
    state = load_context(context).state
    written: dict[str, list[str]] = {}
    for name, texts in host.items():
        held = [item.value for item in state.get(name, ())]
        if list(texts) != held and (values := _as_held(ontology, ontology.slots[name], texts)) != held:
            written[name] = values
    writes = {
        "set": {name: values for name, values in written.items() if values},
        "clear": [name for name, values in written.items() if not values],
    }
    return {key: write for key, write in writes.items() if write}


def _as_held(ontology: Snapshot, slot: Slot, texts: Sequence[str]) -> list[str]:
    texts = [text for text in texts if len(text) <= MAX_TEXT]
    taken = (take_value(slot, ontology.values(slot.id), text, datetime.now()).value for text in texts)
    values = list(dict.fromkeys(filter(None, taken)))
    return values if len(values) == 1 or (slot.multiple and DONTCARE not in values) else []
