"""A type for a slot that its file calls plain text. A wrong type loses values, so only clear names count."""

import re
from dataclasses import replace

from ontology_store.schema import Slot, SlotType, TextFormat
from ontology_store.text import spoken_name

# The last word of a name says what it is: "date_format" is no date. "date_of_birth" is read up to its "of".
_BY_NAME: tuple[tuple[str, SlotType, TextFormat | None], ...] = (
    (r"(date|dob|birthday|birthdate)( of .*| from| to)?", "date", None),
    (r"time( of (?!day|year).*)?", "time", None),
    (r"e ?mail( address)?", "text", "email"),
    (r"(tele)?phone( number)?|(mobile|account|card) number|zip( ?code)?", "text", "digits"),
    (
        r"post(al)? ?code|(order|booking|reference|confirmation|flight|tracking) (id|number|code)",
        "text",
        "code",
    ),
    (r"(number|num) of .*|num .*|amount( of money)?|count|quantity|age", "number", None),
    (r"(first|last|full) ?name|surname|person|address|comments?|message|notes?|feedback", "text", None),
)
_PAST = re.compile(r"birth|\b(dob|born)\b")
_ISO_DATE = re.compile(r"\bYYYY-MM-DD(?![T ]HH)", re.IGNORECASE)


def guess_type(slot: Slot, name: str = "") -> Slot:
    """By `name`, or else the slot's own. One that lists values stays as it is."""
    if slot.type != "entity" or slot.values:
        return slot
    words = spoken_name(name or slot.name).replace("-", " ")
    for pattern, kind, text_format in _BY_NAME:
        if re.fullmatch(f"(.* )?({pattern})", words):
            return with_direction(replace(slot, type=kind, format=text_format))
    return with_direction(replace(slot, type="date")) if _ISO_DATE.search(slot.description) else slot


def with_direction(slot: Slot) -> Slot:
    is_past = slot.type == "date" and _PAST.search(spoken_name(slot.name))
    return replace(slot, direction="past") if is_past else slot
