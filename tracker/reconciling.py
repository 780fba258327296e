"""Bring a context into line with an ontology that was edited since its last turn."""

from dataclasses import dataclass, replace
from datetime import datetime

from ontology_store.lookup import Snapshot
from tracker.context import Context, Held
from tracker.results import Change, Rejected
from tracker.slot_values import take_value


@dataclass(frozen=True, slots=True)
class Reconciled:
    context: Context
    changes: tuple[Change, ...] = ()
    rejected: tuple[Rejected, ...] = ()


def reconcile(context: Context, ontology: Snapshot, now: datetime) -> Reconciled:
    """A held value that its slot can no longer take is reported, so that the bot can ask again."""
    if context.revision == ontology.revision:
        return Reconciled(context)
    state: dict[str, tuple[Held, ...]] = {}
    changes, rejected = [], []
    for name, values in context.state.items():
        slot = ontology.slots.get(name)
        kept: list[Held] = []
        for held in values:
            if slot is None or (kept and not slot.multiple):
                changes.append(Change(name, "remove" if slot else "clear", held.value, held.value, 1.0))
                continue
            meaning = take_value(slot, ontology.values(name), held.value, now)
            value = held.value if name in context.values else meaning.value
            if value is None:
                rejected.append(Rejected(name, held.said or held.value, meaning.reason or "unlisted"))
            if value != held.value and slot.multiple:
                changes.append(Change(name, "remove", held.value, [other.value for other in values], 1.0))
            if value != held.value and (value or not slot.multiple):
                op = "clear" if value is None else "add" if slot.multiple else "set"
                changes.append(Change(name, op, value, held.value, 1.0))  # type: ignore[arg-type]
            kept += [replace(held, value=value)] if value else []
        if kept:
            state[name] = tuple(kept)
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
