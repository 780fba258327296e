"""What a `Tracker` gives a model, and what it gets back."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from typing import Literal, NamedTuple, Protocol

from ontology_store.lookup import Snapshot
from ontology_store.schema import Slot
from tracker.context import Context
from tracker.dialogue import Act
from tracker.values.resolution import Resolution

SYSTEM, USER = 0, 1

# A list's option is taken if it is likelier than this.
LIKELY = 0.5
WORTH_SHOWING = 0.01
"""A less likely value is left out of a result's beliefs."""

Operation = Literal["keep", "clear", "set", "add", "remove", "reject"]


@dataclass(frozen=True, slots=True)
class Turn:
    """One exchange: what the system said since the user last spoke, and the user's reply."""

    ontology: Snapshot
    context: Context
    system: str
    user: str
    now: datetime
    requested: tuple[str, ...] = ()
    """A hint: the slots that the system says it asked for."""
    every_slot: Mapping[str, Slot] = field(default_factory=dict)
    """Those of domains that are not being tracked too, since a value may be carried over from one."""
    attend: bool = False
    """Whether `Beliefs.attention` is wanted."""
    acts: tuple[Act, ...] = ()
    """All the system's acts, of any name. The joint model reads them in place of the system's words."""

    def text(self, side: int) -> str:
        return self.user if side == USER else self.system


class Span(NamedTuple):
    side: int
    start: int
    end: int

    def overlaps(self, other: "Span") -> bool:
        return self.side == other.side and self.start < other.end and other.start < self.end


@dataclass(frozen=True, slots=True)
class Option:
    """One thing that may happen to a slot.

    Options come likeliest first. A single slot's exclude each other; a list's are each a yes or no.
    """

    op: Operation
    p: float
    meaning: Resolution = field(default_factory=Resolution)
    span: Span | None = None
    said: str | None = None

    @property
    def stores(self) -> bool:
        return self.op in ("set", "add")

    @property
    def user_span(self) -> Span | None:
        """Its words, if they are the user's."""
        return self.span if self.span and self.span.side == USER else None


Options = Mapping[str, Sequence[Option]]
"""By slot."""


@dataclass(frozen=True, slots=True)
class Named:
    """Words that name a value of a slot."""

    slot: str
    value: str
    span: Span


@dataclass(frozen=True, slots=True)
class Attention:
    """For each slot that was read, a weight from 0 to 1 on each word."""

    words: tuple[Span, ...] = ()
    slots: Mapping[str, tuple[float, ...]] = field(default_factory=dict)


@dataclass(frozen=True, slots=True)
class Beliefs:
    """A model's reading of one turn. A slot with no options keeps what it had."""

    options: Options
    domains: Mapping[str, float]
    intent: tuple[str, float] | None = None
    """The intent that this turn states, and its probability."""
    acts: tuple[str, ...] = ()
    requested: tuple[str, ...] = ()
    asked: tuple[str, ...] = ()
    given: tuple[Named, ...] = ()
    """Every value that the user gave, whether or not its slot can take them all."""
    refused: tuple[Named, ...] = ()
    offers: tuple[Named, ...] = ()
    discussed: tuple[Named, ...] = ()
    memory: Mapping[str, tuple[float, ...]] = field(default_factory=dict)
    attention: Attention = field(default_factory=Attention)


class Model(Protocol):
    def step(self, turns: Sequence[Turn]) -> list[Beliefs]:
        """Read one turn of each of several dialogues. No result depends on the others in the batch."""
