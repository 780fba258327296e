"""Labelled dialogues as single turns, each with the context that a perfect tracker would have had."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from ontology_store.lookup import Snapshot
from ontology_store.text import identity_key, loose_key
from tracker.context import Context, Held, HeldState, by_slot, changed_slots
from tracker.dialogue import Dialogue, Message, Role, State, acts_of, as_list, domain_of, requested_slots
from tracker.directives import check_known, with_scope
from tracker.exchange import exchanges, local_time, prepare
from tracker.models.base import SYSTEM, USER, Span, Turn
from tracker.models.hybrid.features import make_row
from tracker.models.hybrid.scene import Scene, Stage
from tracker.training.labels import SOME_DAY, held_label


@dataclass(frozen=True, slots=True)
class Label:
    slot: str
    value: Held
    span: Span
    role: Role


@dataclass(frozen=True)
class Example:
    """A field that is None is not labelled, and adds nothing to the loss."""

    turn: Turn
    after: HeldState
    labels: tuple[Label, ...]
    every_mention: bool
    """False where the labels were worked out from the states, so that other words may be mentions too."""
    domains: tuple[str, ...]
    asked: tuple[str, ...] | None
    requested: tuple[str, ...] | None
    acts: frozenset[str] | None
    intents: tuple[str, ...] | None
    """The intent that the turn states, or nothing."""

    @cached_property
    def changed(self) -> list[str]:
        return changed_slots(self.turn.context.state, self.after)


def _held_state(turn: Turn, state: State) -> HeldState:
    """A label that is carried over keeps its meaning, though the clock may have moved on."""
    check_known("slot", [slot for slot, labels in state.items() if labels], turn.ontology.slots)
    carried = {(slot, held.said): held for slot, values in turn.context.state.items() for held in values}
    return {
        slot: tuple(
            carried.get((slot, label)) or held_label(turn.ontology, slot, label, turn.now)
            for label in as_list(labels)
        )
        for slot, labels in state.items()
        if labels
    }


def _given_labels(turn: Turn, system: Sequence[Message], user: Message) -> Iterator[Label]:
    offset = 0
    for message in (*system, user):
        side, shift = (USER, 0) if message is user else (SYSTEM, offset)
        for m in message.mentions or ():
            value = held_label(turn.ontology, m.slot, m.value, turn.now)
            yield Label(m.slot, value, Span(side, m.start + shift, m.end + shift), m.role)
        offset += len(message.text) + 1


def _inferred_labels(stage: Stage, turn: Turn, after: HeldState, domains: Sequence[str]) -> Iterator[Label]:
    """Where the user says each new value, and the listed values that the system names."""
    scene, changed = Scene(stage, turn), changed_slots(turn.context.state, after)
    for slot in (slot for name in domains for slot in turn.ontology.domains[name].slots):
        for hit in scene.hits.find(slot.id) if turn.system else ():
            if hit.span.side == SYSTEM:
                yield Label(slot.id, Held(hit.forms[0].value), hit.span, "offered")
        if slot.id not in changed or slot.type == "boolean":
            continue
        row = make_row(scene, slot)
        found = [(hit.span, hit.forms[0].value) for hit in row.hits]
        found += [(span, meaning.value or "") for span, meaning in row.typed.items()]
        for held in (held for held in after.get(slot.id, ()) if held not in row.held):
            spelt = [] if row.grammar else scene.tokens.spelling(loose_key(held.value))
            said = [*found, *((span, scene.tokens.words(span)) for span in spelt)]
            spans = {
                s for s, value in said if s.side == USER and identity_key(value) == identity_key(held.value)
            }
            if len(spans) == 1:
                yield Label(slot.id, held, spans.pop(), "stored")


def _requests(messages: Sequence[Message]) -> tuple[str, ...]:
    return requested_slots(acts_of(messages))


def _touched(turn: Turn, after: HeldState, labels: Sequence[Label], messages: Sequence[Message]) -> list[str]:
    """The domains that the user's words are about, or failing that the system's."""
    *system, user = messages
    slots = [*changed_slots(turn.context.state, after), *(x.slot for x in labels if x.span.side == USER)]
    slots += _requests([user]) or _requests(system) or [label.slot for label in labels]
    return list(dict.fromkeys(domain_of(name) for name in (*slots, user.intent) if name))


def _with_role(labels: Sequence[Label], role: Role) -> HeldState:
    return by_slot(
        (x.slot, x.value) for x in labels if x.role == role and x.value.value not in ("true", "false")
    )


def offered(example: Example) -> HeldState:
    return _with_role(example.labels, "offered")


def _next_context(example: Example) -> Context:
    context = example.turn.context
    return context.after(
        example.after,
        offers=offered(example),
        discussed=_with_role(example.labels, "ignored"),
        asked=example.asked or (),
        domain=example.domains[0] if example.domains else None,
        intent=(example.intents[0], 1.0) if example.intents else None,
    )


def _example(stage: Stage, turn: Turn, messages: Sequence[Message], dialogue: Dialogue) -> Example:
    *system, user = messages
    ontology, marked = turn.ontology, user.mentions is not None
    named = [mention.slot for message in messages for mention in message.mentions or ()]
    check_known("slot", [*named, *_requests([user])], ontology.slots)
    after = turn.context.state if user.state is None else _held_state(turn, user.state)
    labels = tuple(_given_labels(turn, system, user))
    domains = _touched(turn, after, labels, messages) or [turn.context.domain or dialogue.topic or ""]
    read = tuple(name for name in domains if name in ontology.domains and ontology.domains[name].slots)
    has_acts = any(a.act != "request" for m in dialogue.turns if m.speaker == "user" for a in m.acts or ())
    return Example(
        turn,
        after,
        labels if marked else tuple(_inferred_labels(stage, turn, after, read)),
        marked,
        read,
        asked=_requests(system) if marked or any(m.acts is not None for m in system) else None,
        requested=_requests([user]) if marked or user.acts is not None else None,
        acts=frozenset(act.act for act in user.acts or ()) if has_acts else None,
        intents=tuple(filter(None, [user.intent])) if any(m.intent for m in dialogue.turns) else None,
    )


def examples(stage: Stage, ontology: Snapshot, dialogue: Dialogue) -> Iterator[Example]:
    """`domains` and request hints are left out: training chooses rivals, and when to give a hint, itself."""
    context, now = with_scope(Context(), ontology, None, dialogue.values), dialogue.now
    for messages in exchanges(dialogue.turns):
        now = local_time(messages, now)
        unscoped = [replace(message, domains=None) if message.domains else message for message in messages]
        turn = replace(prepare(ontology, context, unscoped, now or SOME_DAY).turn, requested=())
        example = _example(stage, turn, messages, dialogue)
        if messages[-1].state is not None and example.domains:
            yield example
        context = _next_context(example)
