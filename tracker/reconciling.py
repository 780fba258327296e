"""Bring a context into line with an ontology that was edited since its last turn."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import datetime
from typing import Protocol, runtime_checkable

from ontology_store.lookup import Snapshot
from ontology_store.schema import DONTCARE, Slot
from ontology_store.text import identity_key
from tracker.context import Context, Held, Remembered, distinct
from tracker.results import Change, Rejected
from tracker.scope import intent_ids, with_values
from tracker.slot_values import listed_form, take_value


@dataclass(frozen=True, slots=True)
class Reconciled:
    context: Context
    changes: tuple[Change, ...] = ()
    rejected: tuple[Rejected, ...] = ()


@runtime_checkable
class _WithHistory(Protocol):
    """A store's snapshot. An ontology in memory has no past."""

    def renamed(self, slot: str, revision: int, values: Collection[str]) -> Mapping[str, str]: ...


def _under_new_names(
    context: Context, ontology: Snapshot, name: str, held: tuple[Held, ...]
) -> tuple[Held, ...]:
    """A value that the dialogue itself lists keeps the name that it gave."""
    slot, since = ontology.slots.get(name), context.revision
    if slot is None or since is None or not 0 <= since < ontology.revision:
        return held
    extra = context.values.get(name) or context.values.get(slot.values_from or "")
    own = {identity_key(value.value) for value in extra.values} if extra else set()
    values = [item.value for item in held if identity_key(item.value) not in own]
    names = ontology.renamed(name, since, values) if isinstance(ontology, _WithHistory) else {}
    return tuple(replace(item, value=names.get(item.value, item.value)) for item in held)


def _remembered(
    context: Context, ontology: Snapshot, memory: Mapping[str, Remembered]
) -> dict[str, Remembered]:
    return {
        name: replace(item, values=_under_new_names(context, ontology, name, item.values))
        for name, item in memory.items()
    }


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


def _with_listing(change: Change, ontology: Snapshot) -> Change:
    """As on a change that the user made, so that a bot which goes by ids can follow."""
    form = change.value and listed_form(ontology.values(change.slot), change.value)
    return replace(change, listed=True, id=form.id) if form and form.value == change.value else change


def reconcile(context: Context, ontology: Snapshot, now: datetime) -> Reconciled:
    """A held value follows a rename. One that its slot can no longer take is reported, to be asked again."""
    if context.revision == ontology.revision:
        return Reconciled(context)
    state: dict[str, tuple[Held, ...]] = {}
    changes: list[Change] = []
    rejected: list[Rejected] = []
    lists = (with_values(ontology, context), ontology)
    for name, held in context.state.items():
        slot = ontology.slots.get(name)
        named = _under_new_names(context, ontology, name, held)
        kept, dropped = _still_held(lists, slot, named, now) if slot else ((), [])
        changes += (_with_listing(change, lists[0]) for change in _changes(name, slot, held, kept))
        rejected += dropped
        if kept:
            state[name] = kept
    context = replace(
        context,
        revision=ontology.revision,
        state=state,
        offers=_remembered(context, ontology, context.offers),
        discussed=_remembered(context, ontology, context.discussed),
        values={slot: extra for slot, extra in context.values.items() if slot in ontology.slots},
        domain=context.domain if context.domain in ontology.domains else None,
        intent=context.intent if context.intent in intent_ids(ontology) else None,
    )
    return Reconciled(context, tuple(changes), tuple(rejected))
