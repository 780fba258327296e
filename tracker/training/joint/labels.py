"""Labelled dialogues as the turns that a tracker would be given, with what it should make of each."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

from ontology_store.encoder import default_encoder
from ontology_store.lookup import Snapshot
from ontology_store.memory import MemorySnapshot
from ontology_store.schema import DONTCARE, Ontology
from ontology_store.text import identity_key, loose_key
from tracker.context import Context, Held, HeldState, changed_slots
from tracker.dialogue import Corpus, Dialogue, Message, State, as_list, requested_slots
from tracker.directives import check_known, with_scope
from tracker.exchange import exchanges, local_time, prepare
from tracker.models.base import USER, Span, Turn
from tracker.models.joint.candidates import NULL
from tracker.models.joint.tags import OUTSIDE, slot_tags, word_spans
from tracker.scope import with_values
from tracker.slot_values import grammar_of, take_value
from tracker.training.labels import SOME_DAY, held_label
from tracker.values import find_typed

_LONGEST_VALUE = 10

Marks = Sequence[tuple[str, Span]]


@dataclass(frozen=True, slots=True)
class Labelled:
    """A label that is None is unknown, and adds nothing to the loss."""

    turn: Turn
    written: Mapping[str, str]
    """The slots that the bot has just set or cleared."""
    state: Mapping[str, str] | None
    """The model holds one value a slot, so of a list this has the newest."""
    marks: Marks | None
    """Where the user names a value of a slot. Of two that overlap, the earlier in the list counts."""
    intent: str | None
    """The one in force."""
    acts: frozenset[str] | None

    def tags(self, slot_ids: Mapping[str, int]) -> list[int]:
        words = word_spans(self.turn.user)
        tags = [OUTSIDE] * len(words)
        for slot, span in self.marks or ():
            covered = [n for n, word in enumerate(words) if word.overlaps(span)]
            if covered and slot in slot_ids and not any(tags[n] for n in covered):
                tags[covered[0] : covered[-1] + 1] = slot_tags(slot_ids[slot], len(covered))
        return tags


def _held_state(turn: Turn, ontology: Snapshot, state: State) -> HeldState:
    """A label that is carried over keeps its meaning, though the clock may have moved on."""
    check_known("slot", state, ontology.slots)

    def held(slot: str, labels: Sequence[str]) -> tuple[Held, ...]:
        old = {item.said or item.value: item for item in turn.context.state.get(slot, ())}
        new = [held_label(ontology, slot, label, turn.now) for label in labels if label not in old]
        return (*(item for label, item in old.items() if label in labels), *new)

    return {slot: held(slot, as_list(x)) for slot, x in state.items() if x}


def _places(turn: Turn, name: str, held: Held, runs: Mapping[str, Sequence[Span]]) -> list[Span]:
    """Where the user's words come to the value: by its spelling, a synonym or the slot's grammar."""
    slot, values = turn.ontology.slots[name], turn.ontology.values(name)
    keys = {*values.by_key(runs), loose_key(held.value), loose_key(held.said or held.value)}
    spans = {span for key in keys for span in runs.get(key, ())}
    if grammar := grammar_of(slot):
        spans |= {Span(USER, *found) for found in find_typed(turn.user, grammar)}
    meanings = {s: take_value(slot, values, turn.user[s.start : s.end], turn.now).value or "" for s in spans}
    found = (span for span in spans if identity_key(meanings[span]) == identity_key(held.value))
    return sorted(found, key=lambda span: (span.start - span.end, span))


def _inferred_marks(turn: Turn, after: HeldState) -> Marks:
    """New values come first, so that they get the words that an older one shares."""
    words = [
        word for word in word_spans(turn.user) if any(map(str.isalnum, turn.user[word.start : word.end]))
    ]
    runs: dict[str, list[Span]] = {}
    for n, first in enumerate(words):
        for last in words[n : n + _LONGEST_VALUE]:
            span = Span(USER, first.start, last.end)
            runs.setdefault(loose_key(turn.user[span.start : span.end]), []).append(span)
    changed = changed_slots(turn.context.state, after)
    found = [
        (slot, span)
        for slot in sorted(after.keys() & turn.ontology.slots.keys())
        for held in after[slot]
        if held.value != DONTCARE
        for span in _places(turn, slot, held, runs)
    ]
    return sorted(found, key=lambda mark: (mark[0] not in changed, mark[1].start - mark[1].end))


def _marks(turn: Turn, user: Message, after: HeldState) -> Marks | None:
    if user.mentions is None:
        return None if user.state is None else _inferred_marks(turn, after)
    check_known("slot", [mention.slot for mention in user.mentions], turn.every_slot)
    mentions = sorted(user.mentions, key=lambda mention: mention.role != "stored")
    return [(mention.slot, Span(USER, mention.start, mention.end)) for mention in mentions]


def _act_names(user: Message) -> frozenset[str]:
    requests = (f"request {slot}" for slot in requested_slots(user.acts or ()))
    return frozenset([*(act.act for act in user.acts or ()), *requests])


def _newest(state: HeldState, slot: str) -> str:
    return state[slot][-1].value if slot in state else NULL


def _labelled(ontology: Snapshot, dialogue: Dialogue) -> Iterator[Labelled]:
    context, now = with_scope(Context(), ontology, dialogue.domains, dialogue.values), dialogue.now
    has_acts, intent = any(m.speaker == "user" and m.acts is not None for m in dialogue.turns), None
    for messages in exchanges(dialogue.turns):
        now, user = local_time(messages, now), messages[-1]
        turn = prepare(ontology, context, messages, now or SOME_DAY).turn
        before, intent = turn.context.state, user.intent or intent
        own = with_values(ontology, turn.context)
        after = before if user.state is None else _held_state(turn, own, user.state)
        yield Labelled(
            turn,
            {slot: _newest(before, slot) for slot in changed_slots(context.state, before)},
            None if user.state is None else {slot: _newest(after, slot) for slot in after},
            _marks(turn, user, after),
            intent,
            _act_names(user) if has_acts else None,
        )
        context = replace(turn.context, state=after)


def in_memory(ontology: Ontology) -> MemorySnapshot:
    """This model finds values by their spelling alone, so the encoder is never in fact loaded."""
    return MemorySnapshot(ontology, default_encoder().encode)


def label_corpus(corpus: Corpus) -> list[list[Labelled]]:
    """A list of turns for each dialogue."""
    ontology = in_memory(corpus.ontology)
    return [list(_labelled(ontology, dialogue)) for dialogue in corpus.dialogues]
