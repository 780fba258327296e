"""The dialogue format, as frozen values."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field, replace
from datetime import datetime
from typing import Literal, get_args

from ontology_store.schema import Ontology, Value

MAX_TEXT = 10_000

State = Mapping[str, str | list[str]]
Role = Literal["stored", "offered", "ignored", "refused", "withdrawn"]
UserAct = Literal[
    "inform", "request", "affirm", "negate", "greet", "thank",
    "bye", "done", "repeat", "go_back", "restart", "handoff",
]  # fmt: skip
STATED_ACTS: tuple[str, ...] = tuple(act for act in get_args(UserAct) if act not in ("inform", "request"))
"""Those that a model reads from the words. `inform` and `request` follow from the slots."""


@dataclass(frozen=True, slots=True)
class Mention:
    """A label: these characters of a message name a value of a slot."""

    slot: str
    value: str
    start: int
    end: int
    role: Role


@dataclass(frozen=True, slots=True)
class Act:
    """On a system message, a hint: `request`, `offer` or `confirm`. On a user message, a label.

    The system's acts may have other names too, which only the joint model reads.
    """

    act: str
    slot: str | None = None
    options: tuple[Mapping[str, str], ...] = ()


@dataclass(frozen=True, slots=True)
class ExtraValues:
    """Values of one slot for one dialogue alone. With `only`, they replace the slot's list."""

    values: tuple[Value, ...]
    only: bool = False


@dataclass(frozen=True, slots=True)
class Message:
    """One entry of a dialogue's `turns`. A label that is None is unknown, which is not the same as empty."""

    speaker: Literal["user", "system"]
    text: str
    now: datetime | None = None
    domains: tuple[str, ...] | None = None
    values: Mapping[str, ExtraValues] = field(default_factory=dict)
    acts: tuple[Act, ...] | None = None
    set: State = field(default_factory=dict)
    clear: tuple[str, ...] = ()
    reset: tuple[str, ...] = ()
    state: State | None = None
    intent: str | None = None
    """The intent's id, on the message that states it. It stays in force until another is stated."""
    mentions: tuple[Mention, ...] | None = None


@dataclass(frozen=True, slots=True)
class Dialogue:
    turns: tuple[Message, ...]
    id: str | None = None
    now: datetime | None = None
    domains: tuple[str, ...] | None = None
    values: Mapping[str, ExtraValues] = field(default_factory=dict)
    topic: str | None = None
    """A label: the domain that the dialogue starts in."""


def domain_of(name: str) -> str:
    """The domain in a slot's or an intent's id."""
    return name.partition("-")[0]


def as_list(value: str | Iterable[str]) -> list[str]:
    """The values in one entry of a `State`."""
    return [value] if isinstance(value, str) else list(value)


def acts_of(messages: Iterable[Message]) -> tuple[Act, ...]:
    return tuple(act for message in messages for act in message.acts or ())


def requested_slots(acts: Iterable[Act]) -> tuple[str, ...]:
    return tuple(act.slot for act in acts if act.act == "request" and act.slot)


def with_system(dialogue: Dialogue, change: Callable[[Message], Message]) -> Dialogue:
    return replace(dialogue, turns=tuple(change(m) if m.speaker == "system" else m for m in dialogue.turns))


def words_alone(system: Message) -> Message:
    return replace(system, acts=None)


@dataclass(frozen=True, slots=True)
class Corpus:
    ontology: Ontology
    dialogues: tuple[Dialogue, ...]
