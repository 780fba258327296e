"""What a message says apart from its words: the dialogue's scope, the bot's writes, and its hints."""

from collections.abc import Collection, Iterable, Mapping
from dataclasses import replace
from datetime import datetime
from typing import TypeVar

from ontology_store.errors import InvalidInputError
from ontology_store.lookup import Snapshot
from ontology_store.names import quoted, suggestion, unknown_name
from ontology_store.schema import DONTCARE, Slot
from ontology_store.text import identity_key
from ontology_store.validation import WRITTEN_AS, check_values_fit
from tracker.context import MEMORY_KEY_BREAK, Context, Held, distinct
from tracker.dialogue import Act, ExtraValues, Message, acts_of, as_list, domain_of
from tracker.scope import with_values
from tracker.slot_values import take_value

MAX_OWN_VALUES = 10_000
_OFFERS = ("offer", "confirm")

T = TypeVar("T")


def check_known(kind: str, names: Iterable[str], known: Collection[str]) -> None:
    for name in names:
        if name not in known:
            raise unknown_name(kind, name, known)


def _joined(old: ExtraValues | None, new: ExtraValues) -> ExtraValues:
    if old is None or new.only:
        return new
    values = {identity_key(value.value): value for value in (*old.values, *new.values)}
    return ExtraValues(tuple(values.values()), old.only)


def with_scope(
    context: Context, ontology: Snapshot, domains: tuple[str, ...] | None, values: Mapping[str, ExtraValues]
) -> Context:
    check_known("domain", domains or (), ontology.domains)
    check_known("slot", values, ontology.slots)
    for slot, extra in values.items():
        check_values_fit(replace(ontology.slots[slot], values_from=None), extra.values)
    own = {**context.values, **{slot: _joined(context.values.get(slot), new) for slot, new in values.items()}}
    if sum(len(extra.values) for extra in own.values()) > MAX_OWN_VALUES:
        raise InvalidInputError(f"A dialogue may have {MAX_OWN_VALUES:,} `values`. Put more in the ontology.")
    return replace(context, domains=context.domains if domains is None else domains, values=own)


def _held(ontology: Snapshot, slot: Slot, text: str, now: datetime) -> Held:
    values = ontology.values(slot.id)
    meaning = take_value(slot, values, text, now)
    if meaning.value is not None:
        return Held(meaning.value)
    if meaning.reason == "unlisted":
        fix = f"It is not listed.{suggestion(text, [value.value for value in values.head(1000)])}"
    elif meaning.reason == "out_of_range":
        fix = "It is outside the slot's range."
    else:
        fix = f"Write it like {WRITTEN_AS[slot.type]}." if slot.type in WRITTEN_AS else "Give another value."
    raise InvalidInputError(f"The {slot.type} slot {slot.id} cannot be set to {quoted(text)}. {fix}")


def _written(ontology: Snapshot, slot: Slot, given: str | list[str], now: datetime) -> tuple[Held, ...]:
    held = distinct(_held(ontology, slot, text, now) for text in as_list(given))
    if len(held) > 1 and (not slot.multiple or Held(DONTCARE) in held):
        raise InvalidInputError(f"{slot.id} cannot hold all of {quoted(given)}. Set it to one value.")
    return held


def with_writes(context: Context, ontology: Snapshot, message: Message, now: datetime) -> Context:
    """`reset` and `clear` come first, so that one message can empty a domain and fill it again."""
    check_known("slot", [*message.set, *message.clear], ontology.slots)
    check_known("domain", message.reset, ontology.domains)
    own = with_values(ontology, context)
    written = {slot: _written(own, ontology.slots[slot], given, now) for slot, given in message.set.items()}
    emptied = {*message.clear, *(slot for slot, held in written.items() if not held)}
    emptied |= {slot.id for name in message.reset for slot in ontology.domains[name].slots}

    def rest(memory: Mapping[str, T]) -> dict[str, T]:
        return {slot: item for slot, item in memory.items() if slot not in emptied}

    forgotten = tuple(owner + MEMORY_KEY_BREAK for owner in (*emptied, *message.reset))
    intent_stays = domain_of(context.intent or "") not in message.reset
    return replace(
        context,
        state=rest(context.state) | {slot: held for slot, held in written.items() if held},
        changed=rest(context.changed),
        offers=rest(context.offers),
        discussed=rest(context.discussed),
        asked=tuple(slot for slot in context.asked if slot not in emptied),
        intent=context.intent if intent_stays else None,
        memory={key: numbers for key, numbers in context.memory.items() if not key.startswith(forgotten)},
    )


def with_offers(context: Context, ontology: Snapshot, message: Message, now: datetime) -> Context:
    """A hinted offer that the slot cannot take is left out: a hint only ever helps."""
    offers: dict[str, list[Held]] = {}
    own = with_values(ontology, context)
    for option in (o for act in message.acts or () if act.act in _OFFERS for o in act.options):
        for slot, text in option.items():
            if value := take_value(ontology.slots[slot], own.values(slot), text, now).value:
                offers.setdefault(slot, []).append(Held(value, text))
    stamped = context.stamped({slot: tuple(values) for slot, values in offers.items()})
    return replace(context, offers={**context.offers, **stamped})


def system_acts(ontology: Snapshot, messages: Iterable[Message]) -> tuple[Act, ...]:
    """Their acts, whose slots must all be known."""
    acts = acts_of(messages)
    check_known("slot", [act.slot for act in acts if act.slot], ontology.slots)
    check_known("slot", [slot for act in acts for option in act.options for slot in option], ontology.slots)
    return acts
