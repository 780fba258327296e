"""Checks of a context: one that a client sent back may have been altered, and any may grow too large."""

import json
from collections.abc import Mapping
from dataclasses import replace
from datetime import datetime
from math import isfinite
from typing import Any

from ontology_store.errors import InvalidInputError
from ontology_store.lookup import Snapshot
from ontology_store.validation import at, clean_value
from tracker.context import Context, Held
from tracker.context_data import load_context
from tracker.dialogue import MAX_TEXT
from tracker.directives import MAX_OWN_VALUES
from tracker.reconciling import reconcile

MAX_REMEMBERED = 10_000
# Half of a body, which leaves room for the turn that comes with it.
MAX_CONTEXT = 2 << 20

_MAX_COUNT = 10**9


def checked_context(data: Mapping[str, Any] | None, ontology: Snapshot) -> Mapping[str, Any] | None:
    """Refused unless a turn could have made it. A value that its slot cannot hold goes, as after an edit."""
    if data is None:
        return None
    context = load_context(data)
    if not (_is_small(context, data) and _is_sound(context)):
        raise InvalidInputError("The context was altered or is too large. Pass the last one unchanged.")
    with at("The context"):
        for extra in context.values.values():
            for value in extra.values:
                clean_value(value)
    if context.revision != ontology.revision or _fits(context, ontology):
        return data
    # A tracker checks the state only where the revision differs from its own.
    return {**data, "revision": None}


def check_size(data: Mapping[str, Any]) -> None:
    """For a new context, so that none is handed out that would be refused, or stored to grow without end."""
    if not _is_small(load_context(data), data):
        raise InvalidInputError(
            f"The context would be over {MAX_CONTEXT >> 20} MiB or {MAX_REMEMBERED:,} values. "
            "Send fewer in `values`, `set` and `acts`."
        )


def _all_held(context: Context) -> list[Held]:
    remembered = [item.values for item in (*context.offers.values(), *context.discussed.values())]
    return [item for values in (*context.state.values(), *remembered) for item in values]


def _is_small(context: Context, data: Mapping[str, Any]) -> bool:
    return (
        len(_all_held(context)) <= MAX_REMEMBERED
        and sum(len(extra.values) for extra in context.values.values()) <= MAX_OWN_VALUES
        and len(json.dumps(data)) <= MAX_CONTEXT
    )


def _is_sound(context: Context) -> bool:
    return (
        all(item.values for item in (*context.offers.values(), *context.discussed.values()))
        and all(h.value and _is_text(h.value) and _is_text(h.said or "") for h in _all_held(context))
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
    # Where a dialogue has values of its own, the slot may rightly hold one from a list since replaced.
    state = {
        name: held
        for name, held in context.state.items()
        if context.values.keys().isdisjoint((name, ontology.slots[name].values_from))
    }
    after = reconcile(replace(context, revision=None, state=state), ontology, datetime.now()).context
    return (after.state, after.domain, after.intent) == (state, context.domain, context.intent)
