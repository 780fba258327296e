"""A dialogue's labels in the forms that a tracker reports, so that the two can be compared."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from datetime import datetime

from ontology_store.errors import InvalidInputError
from ontology_store.lookup import Snapshot, ValueList
from ontology_store.names import quoted
from ontology_store.schema import DONTCARE, Slot
from ontology_store.validation import at
from tracker.context import Context
from tracker.dialogue import Dialogue, Message, State, as_list, domain_of
from tracker.directives import check_known, with_scope
from tracker.scope import intent_ids, with_values
from tracker.slot_values import grammar_of, take_value

_Forms = dict[str, dict[str, str | None]]
"""For each slot, what each of its labelled texts comes to. None where the slot cannot hold it."""
_ALTERNATIVES = re.compile(r"\w ?[|<>] ?\w")


@dataclass(frozen=True, slots=True)
class Expected:
    """What should be so after one of the user's messages. What is None is not labelled."""

    turn: int
    text: str
    state: State | None
    intent: str | None
    affirms: bool | None


@dataclass(frozen=True, slots=True)
class Labelled:
    dialogue: Dialogue
    """With an id, and with a `now`, so that the labels and the tracker mean the same by "tomorrow"."""
    turns: tuple[Expected, ...]
    unfit: tuple[tuple[str, str], ...]
    """Each slot and label that it cannot hold. These are scored as they stand, so no tracker gets them."""


def read_labels(ontology: Snapshot, dialogues: Iterable[Dialogue]) -> list[Labelled]:
    """A dialogue with no id is called by its number, from 1: `#3`."""
    now, labelled = datetime.now(), []
    intents = intent_ids(ontology)
    for number, given in enumerate(dialogues, 1):
        dialogue = replace(given, id=given.id or f"#{number}", now=given.now or now)
        with at(f"Dialogue {quoted(dialogue.id)}"):
            check_known("intent", [message.intent for message in dialogue.turns if message.intent], intents)
            reader = _Reader(ontology, dialogue, given.now or now)
            labelled.append(Labelled(dialogue, tuple(reader.read()), tuple(reader.unfit)))
    if all(turn.state is None for item in labelled for turn in item.turns):
        raise InvalidInputError(
            'No user turn has a "state" label, so there is nothing to score. '
            'Add one like "state": {"domain-slot": "value"}.'
        )
    return labelled


class _Reader:
    def __init__(self, ontology: Snapshot, dialogue: Dialogue, now: datetime) -> None:
        self._ontology = ontology
        self._messages = dialogue.turns
        self._context = with_scope(Context(), ontology, dialogue.domains, dialogue.values)
        self._now = now
        self._intent: str | None = None
        self._forms: _Forms = {}
        self.unfit: list[tuple[str, str]] = []

    def read(self) -> Iterator[Expected]:
        for position, message in enumerate(self._messages):
            with at(f"Turn {position + 1}"):
                self._follow(message)
                state = None if message.state is None else self._state(message.state)
            if message.speaker == "user":
                affirms = None if message.acts is None else any(a.act == "affirm" for a in message.acts)
                yield Expected(position, message.text, state, self._intent, affirms)

    def _follow(self, message: Message) -> None:
        self._context = with_scope(self._context, self._ontology, message.domains, message.values)
        self._now = message.now or self._now
        if self._intent and domain_of(self._intent) in message.reset:
            self._intent = None
        self._intent = message.intent or self._intent

    def _state(self, given: State) -> State:
        check_known("slot", given, self._ontology.slots)
        self._forms = {
            slot: {text: self._form(slot, text) for text in as_list(texts)}
            for slot, texts in given.items()
            if texts
        }
        state: dict[str, str | list[str]] = {}
        for slot, forms in self._forms.items():
            values = list(dict.fromkeys(form or text for text, form in forms.items()))
            is_list = self._ontology.slots[slot].multiple
            if len(values) > 1 and not is_list:
                raise InvalidInputError(f"{slot} holds one value, not {quoted(values)}. Label it with one.")
            state[slot] = values if is_list and values != [DONTCARE] else values[0]
        return state

    def _form(self, slot: str, text: str) -> str | None:
        """A label that is carried over keeps its meaning, though the clock may have moved on."""
        if text in self._forms.get(slot, {}):
            return self._forms[slot][text]
        values = with_values(self._ontology, self._context).values(slot)
        form = _resolved(self._ontology.slots[slot], values, text, self._now.replace(tzinfo=None))
        if form is None:
            self.unfit.append((slot, text))
        return form


def _resolved(slot: Slot, values: ValueList, text: str, now: datetime) -> str | None:
    # A grammar would read "4|5" as 4, and so credit a tracker that holds half of the label.
    if grammar_of(slot) and _ALTERNATIVES.search(text):
        return None
    return take_value(slot, values, text, now).value
