"""From the request that Rasa sends an action server to one turn, and from its result to slot events.

The context is kept in one of the bot's slots. So the server holds nothing, and when Rasa restarts or rewinds
a conversation, the context follows.
"""

from collections.abc import Callable, Mapping, Sequence
from itertools import takewhile
from typing import Any

from pydantic import BaseModel, Field, FiniteFloat

from ontology_store.errors import InvalidInputError, UnknownNameError
from ontology_store.lookup import Snapshot
from ontology_store.schema import DONTCARE, Slot
from tracker.directives import check_known
from tracker.fields import read_list
from tracker.integrations.host_slots import domains_of, host_writes, name_key

Json = dict[str, Any]
TakeTurn = Callable[[Mapping[str, Any] | None, Json], Json]
"""From a context and a turn to the turn's entry, with the next `context`."""

ACTION = "action_dst"
MEMORY = "dst_context"
REJECTED = "dst_rejected"

_REQUESTED = "requested_slot"


class RasaEvent(BaseModel):
    event: str
    timestamp: FiniteFloat
    text: str | None = None
    metadata: Json | None = None


class RasaTracker(BaseModel):
    slots: Json
    events: list[RasaEvent]


class ActionCall(BaseModel):
    """What is read of Rasa's request."""

    next_action: str = Field(examples=[ACTION])
    tracker: RasaTracker


def slot_events(call: ActionCall, domain: str | None, ontology: Snapshot, take_turn: TakeTurn) -> list[Json]:
    """With a `domain`, the bot may also name that domain's slots without it."""
    if call.next_action != ACTION:
        raise UnknownNameError(f"This server runs only {ACTION}. Other actions need your own action server.")
    held, (system, user) = call.tracker.slots, _last_exchange(call.tracker.events)
    memory, slots = _memory(held), _slots(held, domain, ontology)
    # A form runs the action again as it starts. A text with a slash first is a button's payload.
    if user is None or memory.get("read") == user.timestamp or (user.text or "").startswith("/"):
        return []
    context, asked = memory.get("context"), slots.get(str(held.get(_REQUESTED)))
    turn: Json = {"system": system, "user": user.text or "", "domains": domains_of(slots.values())}
    turn |= host_writes(ontology, context, {slot.id: _texts(held[name]) for name, slot in slots.items()})
    turn |= {"acts": [{"act": "request", "slot": asked.id}]} if asked else {}
    entry = take_turn(context, turn | {"now": (user.metadata or {}).get("now")})
    values = _new_values(entry, slots)
    if REJECTED in held:
        values[REJECTED] = _rejections(entry, slots) or None
    values[MEMORY] = {"read": user.timestamp, "context": entry["context"]}
    return [{"event": "slot", "name": name, "value": value} for name, value in values.items()]


def _last_exchange(events: Sequence[RasaEvent]) -> tuple[list[str], RasaEvent | None]:
    """The user's last message, and what the bot had said since the one before."""
    last = max((number for number, event in enumerate(events) if event.event == "user"), default=None)
    if last is None:
        return [], None
    since = takewhile(
        lambda e: e.event not in ("user", "restart", "session_started"), reversed(events[:last])
    )
    return [event.text for event in since if event.event == "bot" and event.text][::-1], events[last]


def _memory(held: Json) -> Json:
    if MEMORY not in held:
        raise InvalidInputError(f"The bot has no slot {MEMORY}. Add it to domain.yml, with the type any.")
    if not isinstance(memory := held[MEMORY] or {}, dict):
        raise InvalidInputError(f"The slot {MEMORY} was overwritten. Let only {ACTION} set it.")
    return memory


def _slots(held: Json, domain: str | None, ontology: Snapshot) -> dict[str, Slot]:
    """The ontology's slot for each of the bot's that has one."""
    own = {name_key(name): slot for name, slot in ontology.slots.items()}
    if domain is not None:
        check_known("domain", [domain], ontology.domains)
        own |= {name_key(slot.name): slot for slot in ontology.domains[domain].slots}
    if not (slots := {name: own[key] for name in held if (key := name_key(name)) in own}):
        raise InvalidInputError("None of the bot's slots is in the ontology. Name them like DOMAIN_SLOT.")
    return slots


def _new_values(entry: Json, slots: Mapping[str, Slot]) -> Json:
    """Only for slots that changed, since a form takes any event for an answer."""
    changed = {change["slot"] for change in entry["changes"]}
    return {
        name: _typed(slot, entry["state"].get(slot.id)) for name, slot in slots.items() if slot.id in changed
    }


def _rejections(entry: Json, slots: Mapping[str, Slot]) -> list[Json]:
    names = {slot.id: name for name, slot in slots.items()}
    return [
        {"slot": names[item["slot"]], **{key: item[key] for key in ("text", "reason", "candidates")}}
        for item in entry["rejected"]
        if item["slot"] in names
    ]


def _typed(slot: Slot, value: str | list[str] | None) -> object:
    """As Rasa's `float` and `bool` slots and its conditions expect."""
    if isinstance(value, list):
        return [_typed(slot, item) for item in value]
    if value is None or value == DONTCARE or slot.type not in ("number", "boolean"):
        return value
    if slot.type == "boolean":
        return value == "true"
    return float(value) if "." in value else int(value)


def _texts(value: object) -> list[str]:
    items = [item for item in read_list(value) if isinstance(item, str | int | float)]
    return [str(item).lower() if isinstance(item, bool) else str(item) for item in items]
