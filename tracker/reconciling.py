"""Bring a context into line with an ontology that was edited since its last turn."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import datetime

from ontology_store.lookup import Snapshot
from ontology_store.schema import DONTCARE, Slot
from tracker.context import Context, Held, distinct
from tracker.results import Change, Rejected
from tracker.scope import with_values
from tracker.slot_values import take_value


@dataclass(frozen=True, slots=True)
class Reconciled:
    context: Context
    changes: tuple[Change, ...] = ()
    rejected: tuple[Rejected, ...] = ()


def _still_held(
    lists: Sequence[Snapshot], slot: Slot, held: tuple[Held, ...], now: datetime
) -> tuple[tuple[Held, ...], list[Rejected]]:
    kept: list[Held] = []
    rejected = []
    for item in held:
        meanings = [take_value(slot, ontology.values(slot.id), item.value, now) for ontology in lists]
        value = next((meaning.value for meaning in meanings if meaning.value), None)
        if value and (slot.multiple or not kept):
            kept.append(replace(item, value=value))
        else:
            reason = "several" if value else meanings[0].reason or "unlisted"
            rejected.append(Rejected(slot.id, item.said or item.value, reason))
    return distinct(kept), rejected


def _changes(name: str, slot: Slot | None, before: Sequence[Held], after: Sequence[Held]) -> Iterator[Change]:
    old, new = [held.value for held in before], [held.value for held in after]
    if old == new:
        return
    is_list = len(old) > 1 or (slot is not None and slot.multiple and old != [DONTCARE])
    if not new or slot is None or not slot.multiple:
        yield Change(
            name, "set" if new else "clear", new[0] if new else None, old if is_list else old[0], 1.0
        )
        return
    for value in [value for value in new if value not in old]:
        yield Change(name, "add", value, old, 1.0)
        old = [*old, value]
    for value in [value for value in old if value not in new]:
        yield Change(name, "remove", value, old, 1.0)
        old = [other for other in old if other != value]


def reconcile(context: Context, ontology: Snapshot, now: datetime) -> Reconciled:
    """A held value that its slot can no longer take is reported, so that the bot can ask again."""
    if context.revision == ontology.revision:
        return Reconciled(context)
    state: dict[str, tuple[Held, ...]] = {}
    changes: list[Change] = []
    rejected: list[Rejected] = []
    lists = (with_values(ontology, context), ontology)
    for name, held in context.state.items():
        slot = ontology.slots.get(name)
        kept, dropped = _still_held(lists, slot, held, now) if slot else ((), [])
        changes += _changes(name, slot, held, kept)
        rejected += dropped
        if kept:
            state[name] = kept
    intents = {intent.id for domain in ontology.domains.values() for intent in domain.intents}
    context = replace(
        context,
        revision=ontology.revision,
        state=state,
        values={slot: extra for slot, extra in context.values.items() if slot in ontology.slots},
        domain=context.domain if context.domain in ontology.domains else None,
        intent=context.intent if context.intent in intents else None,
    )
    return Reconciled(context, tuple(changes), tuple(rejected))
