"""A value that comes as a whole string, from a bot, a label or an earlier turn, as one slot takes it."""

import re
from datetime import datetime

from ontology_store.lookup import Form, ValueList
from ontology_store.schema import DONTCARE, Slot, SlotType
from ontology_store.text import identity_key, loose_key
from tracker.values import written_value
from tracker.values.resolution import Resolution

GRAMMAR_TYPES: tuple[SlotType, ...] = ("number", "date", "time")
_SIGNS = re.compile(r"^-(?=\d)|(?<=\d)\.(?=\d)|(?<=[\w+])[+#-](?=[+#]*$)")


def grammar_of(slot: Slot) -> str | None:
    """The type or text format whose grammar reads the slot's values, if one does."""
    return slot.type if slot.type in GRAMMAR_TYPES else slot.format


def signs_agree(said: str, listed: str) -> bool:
    """A loose key drops punctuation, but "B-" is not "B+", "C#" is not "C", and 2.5 is not 25."""
    own, other = _SIGNS.findall(said), _SIGNS.findall(listed)
    is_pause = own == ["-"] and not other and said.endswith("-")
    is_left_out = not own and "." not in other and not listed.startswith("-")
    return own == other or is_pause or is_left_out


def listed_form(values: ValueList, text: str) -> Form | None:
    """The value that the text spells, if need be without accents and punctuation, where just one fits."""
    key, identity = loose_key(text), identity_key(text)
    forms = [form for form in values.by_key([key]).get(key, ()) if signs_agree(text, form.text)]
    typed = [form for form in forms if identity_key(form.text) == identity]
    fitting = [form for form in typed if form.text == form.value] or typed or forms
    return fitting[0] if len({form.value for form in fitting}) == 1 else None


def take_value(slot: Slot, values: ValueList, text: str, now: datetime) -> Resolution:
    """With no value in the result, the slot cannot hold the text."""
    if identity_key(text) == DONTCARE:
        return Resolution(DONTCARE if slot.dontcare else None)
    if form := listed_form(values, text):
        return Resolution(form.value)
    if slot.type == "boolean":
        return Resolution(identity_key(text) if identity_key(text) in ("true", "false") else None)
    if grammar_of(slot):
        return written_value(slot, text, now)
    return Resolution(reason="unlisted") if slot.type == "categorical" else Resolution(text.strip() or None)
