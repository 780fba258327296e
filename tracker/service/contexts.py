"""A context that a client sent back, which may have been altered on the way."""

from collections.abc import Mapping
from dataclasses import replace
from datetime import datetime
from math import isfinite
from typing import Any

from ontology_store.errors import InvalidInputError
from ontology_store.lookup import Snapshot
from ontology_store.validation import at, clean_value
from tracker.context import Context
from tracker.context_data import load_context
from tracker.dialogue import MAX_TEXT
from tracker.directives import MAX_OWN_VALUES
from tracker.reconciling import reconcile

MAX_REMEMBERED = 10_000

_MAX_COUNT = 10**9


def checked_context(data: Mapping[str, Any] | None, ontology: Snapshot) -> Mapping[str, Any] | None:
    """Refused unless a turn could have made it. A value that its slot cannot hold goes, as after an edit."""
    if data is None:
        return None
    context = load_context(data)
    if not _is_sound(context):
        raise InvalidInputError("The context was altered or is too large. Pass the last one unchanged.")
    with at("The context"):
        for extra in context.values.values():
            for value in extra.values:
                clean_value(value)
    if context.revision != ontology.revision or _fits(context, ontology):
        return data
    # A tracker checks the state only where the revision differs from its own.
    return {**data, "revision": None}


def _is_sound(context: Context) -> bool:
    remembered = [item.values for item in (*context.offers.values(), *context.discussed.values())]
    held = [item for values in (*context.state.values(), *remembered) for item in values]
    return (
        all(remembered)
        and len(held) <= MAX_REMEMBERED
        and all(item.value and _is_text(item.value) and _is_text(item.said or "") for item in held)
        and sum(len(extra.values) for extra in context.values.values()) <= MAX_OWN_VALUES
        and all(0 <= count < _MAX_COUNT for count in (context.messages, context.revision or 0))
        and 0 <= context.intent_confidence <= 1
        and all(isfinite(number) for vector in context.memory.values() for number in vector)
    )


def _is_text(text: str) -> bool:
    # Half of a surrogate pair, which JSON can carry, cannot be encoded.
    return len(text) <= MAX_TEXT and text.encode(errors="replace").decode() == text


def _fits(context: Context, ontology: Snapshot) -> bool:
    if not all(slot in ontology.slots for slot in (*context.state, *context.values)):
        return False
    checked = reconcile(replace(context, revision=None), ontology, datetime.now())
    return not checked.rejected and (checked.context.domain, checked.context.intent) == (
        context.domain,
        context.intent,
    )
