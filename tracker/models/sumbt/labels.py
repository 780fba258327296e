"""The set that a slot's label is chosen from, and the texts that BERT_sv encodes for it."""

from ontology_store.schema import DONTCARE, Slot
from ontology_store.text import spoken_name
from tracker.models.sumbt.options import Label

NONE: Label = ()

_TEXTS: dict[Label, str] = {NONE: "none", (DONTCARE,): "do not care"}


def slot_text(slot: Slot) -> str:
    return f"{spoken_name(slot.domain)} - {spoken_name(slot.name)}"


def label_text(label: Label) -> str:
    return _TEXTS.get(label) or ", ".join(label)


def standing_labels(slot: Slot) -> list[Label]:
    """Those that a slot can hold whatever is listed."""
    booleans: list[Label] = [("true",), ("false",)] if slot.type == "boolean" else []
    return [NONE, *([(DONTCARE,)] if slot.dontcare else []), *booleans]
