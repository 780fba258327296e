"""What a value or a slot may be. Files, commands, Python calls and plain SQL all pass through here."""

import math
import re
import unicodedata
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import fields, replace
from datetime import date
from typing import Any, get_args

from ontology_store.errors import InvalidInputError, UnknownNameError
from ontology_store.names import CONTROL, quoted, suggestion
from ontology_store.schema import DONTCARE, Direction, Slot, SlotType, TextFormat, Value
from ontology_store.text import identity_key

MAX_VALUE = 200
MAX_DESCRIPTION = 2000
MAX_SYNONYMS = 1000

SLOT_DEFAULTS: Mapping[str, Any] = {
    field.name: field.default for field in fields(Slot) if field.name not in ("domain", "name", "values")
}
WRITTEN_AS = {"number": "4 or 2.5", "date": "2027-03-12", "time": "19:30", "boolean": "true or false"}

_ONLY_FOR = {"min": "number", "max": "number", "direction": "date", "hours": "time", "format": "text"}
_WRITTEN = {
    "number": re.compile(r"-?[0-9]+(\.[0-9]+)?"),
    "date": re.compile(r"[0-9]{4}-[0-9]{2}-[0-9]{2}"),
    "time": re.compile(r"([01][0-9]|2[0-3]):[0-5][0-9]"),
    "boolean": re.compile("true|false"),
}
_HOUR = re.compile(r"([01]?[0-9]|2[0-3])(?::([0-5][0-9]))?")
_FLAGS = dict.fromkeys(("true", "yes", "on", "1"), True) | dict.fromkeys(("false", "no", "off", "0"), False)
_BLANK = re.compile(r"[\s\u200b-\u200f\u2060\ufeff]*")


@contextmanager
def at(place: object) -> Iterator[None]:
    """Put the place in front of any complaint about the input."""
    try:
        yield
    except (InvalidInputError, UnknownNameError) as error:
        raise type(error)(f"{place}: {error}") from None


def clean_text(kind: str, text: object, limit: int = MAX_VALUE) -> str:
    if not isinstance(text, str):
        raise InvalidInputError(f"The {kind} {quoted(text)} is not text. Put it in quotes.")
    text = text.strip()
    if _BLANK.fullmatch(text):
        raise InvalidInputError(f"The {kind} is empty. Write it, or leave it out.")
    if len(text) > limit:
        raise InvalidInputError(f"The {kind} {quoted(text)} is over {limit} characters. Shorten it.")
    if CONTROL.search(text):
        raise InvalidInputError(f"The {kind} {quoted(text)} holds a control character. Remove it.")
    # A spreadsheet's no-break space, or an accent saved apart from its letter, looks like any other.
    return " ".join(unicodedata.normalize("NFC", text).split())


def clean_description(text: object) -> str:
    """On one line, as a description is often wrapped in a file."""
    line = " ".join(text.split()) if isinstance(text, str) else text
    return "" if line in ("", None) else clean_text("description", line, MAX_DESCRIPTION)


def clean_value(value: Value) -> Value:
    """Trimmed, and without synonyms that repeat the value or each other."""
    forms: dict[str, str] = {}
    for rank, form in enumerate(value.forms):
        text = clean_text("synonym" if rank else "value", form)
        forms.setdefault(identity_key(text), text)
    if DONTCARE in forms:
        raise InvalidInputError(f'"{DONTCARE}" stands for "no preference" in every slot. Leave it out.')
    own, *synonyms = forms.values()
    if len(synonyms) > MAX_SYNONYMS:
        raise InvalidInputError(f"{quoted(own)} has over {MAX_SYNONYMS} synonyms. Remove some.")
    return Value(own, tuple(synonyms), None if value.id is None else clean_text("id", value.id))


def check_values_fit(slot: Slot, values: Iterable[Value]) -> None:
    for value in values:
        text = value.value
        if slot.values_from:
            raise InvalidInputError(
                f"{slot.id} shares the values of {slot.values_from}, so it cannot list {quoted(text)} "
                "itself. Move its values there, or remove them."
            )
        if slot.type in _WRITTEN and not _is_written_as(slot.type, text):
            raise InvalidInputError(
                f"{slot.id} is a {slot.type} slot and cannot list {quoted(text)}. "
                f"Write it like {WRITTEN_AS[slot.type]}, or choose another type."
            )
        if slot.type == "number" and not within_bounds(slot, float(text)):
            raise InvalidInputError(f"{text} is outside the min and max of {slot.id}. Change it or them.")


def _is_written_as(kind: str, text: str) -> bool:
    try:
        return bool(_WRITTEN[kind].fullmatch(text) and (kind != "date" or date.fromisoformat(text)))
    except ValueError:
        return False


def within_bounds(slot: Slot, number: float) -> bool:
    return (slot.min is None or slot.min <= number) and (slot.max is None or number <= slot.max)


def stated_options(slot: Slot) -> dict[str, Any]:
    """The options that are not at their default."""
    return {key: getattr(slot, key) for key, usual in SLOT_DEFAULTS.items() if getattr(slot, key) != usual}


def clean_options(options: Mapping[str, object]) -> dict[str, Any]:
    """Each option by itself, from text or its own type. None or "" gives its default."""
    return {key: _option(key, given) for key, given in options.items()}


def with_options(slot: Slot, options: Mapping[str, object]) -> Slot:
    """The slot with these options, checked against each other. A new type drops the old one's."""
    with at(slot.id):
        changes = clean_options(options)
        kind = changes.get("type", slot.type)
        for key, needed in _ONLY_FOR.items():
            if kind != needed and changes.setdefault(key, SLOT_DEFAULTS[key]) != SLOT_DEFAULTS[key]:
                raise InvalidInputError(
                    f"{key} is for {needed} slots, and this one's type is {kind}. Drop it, or set the type."
                )
        if changes.get("values_from") and "-" not in changes["values_from"]:
            changes["values_from"] = f"{slot.domain}-{changes['values_from']}"
        slot = replace(slot, **changes)
        if slot.min is not None and slot.max is not None and slot.min > slot.max:
            raise InvalidInputError(f"min ({slot.min:g}) is above max ({slot.max:g}). Change one of them.")
    return slot


def _option(key: str, given: object) -> Any:
    if key not in SLOT_DEFAULTS:
        raise InvalidInputError(f"No slot option {quoted(key)}.{suggestion(key, SLOT_DEFAULTS)}")
    return SLOT_DEFAULTS[key] if given is None or given == "" else _READERS[key](key, given)


def _choice(literal: object) -> Callable[[str, object], str]:
    def read(key: str, given: object) -> str:
        if (text := str(given).strip().lower()) not in get_args(literal):
            raise InvalidInputError(f"No {key} {quoted(given)}. Choose from: {', '.join(get_args(literal))}.")
        return text

    return read


def _flag(key: str, given: object) -> bool:
    if (text := str(given).strip().lower()) not in _FLAGS:
        raise InvalidInputError(f"{key} cannot be {quoted(given)}. Write true or false.")
    return _FLAGS[text]


def _number(key: str, given: object) -> float:
    try:
        number = float(str(given))
    except ValueError:
        number = math.nan
    if not math.isfinite(number):
        raise InvalidInputError(f"{key} cannot be {quoted(given)}. Write it like {WRITTEN_AS['number']}.")
    return number


def _hours(key: str, given: object) -> tuple[str, str]:
    ends = given if isinstance(given, list | tuple) else re.split("[-–]", str(given))
    times = [_HOUR.fullmatch(re.sub("^24(:00)?$", "23:59", str(end).strip())) for end in ends]
    clock = [f"{int(time[1]):02}:{time[2] or '00'}" for time in times if time]
    if len(times) != 2 or len(set(clock)) != 2:
        raise InvalidInputError(
            f"{key} cannot be {quoted(given)}. Give a first and a last time on the 24-hour clock: 11:00-23:00"
        )
    return clock[0], clock[1]


_READERS: Mapping[str, Callable[[str, object], object]] = {
    "type": _choice(SlotType),
    "description": lambda _, given: clean_description(given),
    "multiple": _flag,
    "dontcare": _flag,
    "min": _number,
    "max": _number,
    "direction": _choice(Direction),
    "hours": _hours,
    "format": _choice(TextFormat),
    "values_from": lambda key, given: clean_text(key, given, MAX_DESCRIPTION),
}
