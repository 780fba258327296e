"""Everything that one turn leaves for the next. It is plain data, so any worker can take any turn."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace

from ontology_store.schema import DONTCARE, Slot
from ontology_store.text import identity_key
from tracker.dialogue import ExtraValues

VERSION = 1
MEMORY_KEY_BREAK = "\n"


@dataclass(frozen=True, slots=True)
class Evidence:
    """Characters of a message. `turn` counts the messages of both speakers, from 0."""

    turn: int
    start: int
    end: int
    text: str


@dataclass(frozen=True, slots=True)
class Held:
    """A value in the state, and the words that gave it, where there were any."""

    value: str
    said: str | None = None
    evidence: Evidence | None = None


HeldState = Mapping[str, tuple[Held, ...]]


@dataclass(frozen=True, slots=True)
class Remembered:
    """The values of one slot that came up in one exchange, in the order in which they were said."""

    values: tuple[Held, ...]
    exchange: int


@dataclass(frozen=True, slots=True)
class Context:
    version: int = VERSION
    revision: int | None = None
    """That of the ontology, at the last turn."""
    messages: int = 0
    """How many messages have been read. Evidence points at a message by this count."""
    exchanges: int = 0
    """How many of them were the user's."""
    state: HeldState = field(default_factory=dict)
    changed: Mapping[str, int] = field(default_factory=dict)
    """The exchange in which each slot last changed."""
    offers: Mapping[str, Remembered] = field(default_factory=dict)
    discussed: Mapping[str, Remembered] = field(default_factory=dict)
    """Values that were only talked about, and may yet be taken up ("then I'll have that")."""
    asked: tuple[str, ...] = ()
    domain: str | None = None
    intent: str | None = None
    intent_confidence: float = 0.0
    domains: tuple[str, ...] | None = None
    values: Mapping[str, ExtraValues] = field(default_factory=dict)
    memory: Mapping[str, tuple[float, ...]] = field(default_factory=dict)
    """A recurrent model's own state. A key that starts with a slot or a domain, and then
    `MEMORY_KEY_BREAK`, goes when the bot empties that slot or domain."""

    def stamped(self, values: HeldState) -> dict[str, Remembered]:
        """Values that came up in the exchange now being read."""
        return {slot: Remembered(held, self.exchanges) for slot, held in values.items() if held}

    def after(
        self,
        state: HeldState,
        *,
        offers: HeldState,
        discussed: HeldState,
        asked: tuple[str, ...],
        domain: str | None,
        intent: tuple[str, float] | None,
    ) -> "Context":
        """The context once the exchange now being read has led to `state`."""
        return replace(
            self,
            exchanges=self.exchanges + 1,
            state=state,
            changed={**self.changed, **dict.fromkeys(changed_slots(self.state, state), self.exchanges)},
            offers={**self.offers, **self.stamped(offers)},
            discussed={**self.discussed, **self.stamped(discussed)},
            asked=tuple(slot for slot in asked if slot not in state),
            domain=domain or self.domain,
            intent=intent[0] if intent else self.intent,
            intent_confidence=intent[1] if intent else self.intent_confidence,
        )


def distinct(values: Iterable[Held]) -> tuple[Held, ...]:
    found: dict[str, Held] = {}
    for held in values:
        found.setdefault(identity_key(held.value), held)
    return tuple(found.values())


def by_slot(values: Iterable[tuple[str, Held]]) -> HeldState:
    found: dict[str, list[Held]] = {}
    for slot, held in values:
        found.setdefault(slot, []).append(held)
    return {slot: distinct(held) for slot, held in found.items()}


def shown(slot: Slot, held: tuple[Held, ...]) -> str | list[str]:
    """A slot's value as the interface gives it."""
    return [item.value for item in held] if slot.multiple and held[0].value != DONTCARE else held[0].value


def changed_slots(before: HeldState, after: HeldState) -> list[str]:
    def values(state: HeldState, slot: str) -> set[str]:
        return {identity_key(held.value) for held in state.get(slot, ())}

    return [slot for slot in {**before, **after} if values(before, slot) != values(after, slot)]
