"""From labels to states. Those to learn from are repaired; those to be scored by are only respelt."""

import re
from functools import cache

from ontology_store.schema import DONTCARE, Ontology, Slot
from ontology_store.text import loose_key
from tracker.corpora.labels import first_choice
from tracker.corpora.multiwoz.tables import Row, slot_key

NO_PREFERENCE = ("do not care", DONTCARE)
_UNSET = ("", "none")
JUNK = (*_UNSET, "yes", "no", "true", "false")

_TRUTHS = {"yes": "true", "no": "false"}
_HOTEL_TYPES = {"true": "hotel", "false": "guest house"}
_DAY = re.compile(r"[a-z]+?day")
_CLOCK = re.compile(r"(\d\d?):?(\d\d)")


class Labels:
    def __init__(self, ontology: Ontology, repair: bool) -> None:
        self._slots = {slot_key(name): slot for name, slot in ontology.slots.items()}
        clean = _repaired if repair else _respelt
        self._value = cache(lambda key, cell: clean(self._slots[key], cell))

    def state(self, row: Row) -> dict[str, str]:
        """The slots come in the ontology's order, whatever the file's."""
        cells = {slot_key(column): cell for column, cell in row.items()}
        values = {slot.id: self._value(key, cells.get(key, "")) for key, slot in self._slots.items()}
        return {slot: value for slot, value in values.items() if value}


def name_key(value: str) -> str:
    return loose_key(value.removeprefix("the "))


def _respelt(slot: Slot, cell: str) -> str | None:
    """A label that no slot can hold stays as it is, so every tracker misses it."""
    value = cell.strip()
    if value in _UNSET:
        return None
    if value in NO_PREFERENCE:
        return DONTCARE
    if slot.type == "boolean":
        return _TRUTHS.get(value, value)
    if slot.id == "hotel-type":
        value = _HOTEL_TYPES.get(value, value)
    if slot.type == "time" and (clock := _CLOCK.fullmatch(value)):
        return f"{clock[1]:0>2}:{clock[2]}"
    key = loose_key(value)
    return next((item.value for item in slot.values if key in map(loose_key, item.forms)), value)


def _repaired(slot: Slot, cell: str) -> str | None:
    """The nearest value that the slot can hold, since a model can be taught no other."""
    value = _respelt(slot, first_choice(cell))
    if value is None or value == DONTCARE:
        return value
    if slot.type == "boolean":
        return value if value in _TRUTHS.values() else None
    if slot.type == "categorical":
        # Some alternatives have lost their bar, as in "cheapmoderate".
        return next((item.value for item in slot.values if value.startswith(item.forms)), None)
    if value in JUNK:
        return None
    if slot.type == "date" and (day := _DAY.match(value)):
        return day[0]
    return next((item.value for item in slot.values if name_key(item.value) == name_key(value)), value)
