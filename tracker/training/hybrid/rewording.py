"""Augmentation of a turn's words: other values in the same sentence, typing slips, speech transcripts."""

import re
from collections.abc import Collection, Sequence
from dataclasses import replace
from random import Random

from ontology_store.text import identity_key
from tracker.context import Held, HeldState, Remembered
from tracker.models.base import SYSTEM, USER, Span
from tracker.training.hybrid.examples import Example, Label

_NUMBER_WORDS = ("two", "three", "four", "five", "six", "seven", "eight", "nine", "ten", "eleven", "twelve")
_LONGEST = 800
_SENTENCE_PUNCTUATION = re.compile(r"[.,!?;:]+(?=\s|$)|(?<=\w)['’](?=\w)")
_LONG_WORD = re.compile(r"\b[a-zA-Z]{5,}\b")


def words_of(example: Example, span: Span) -> str:
    return example.turn.text(span.side)[span.start : span.end]


def _edited(example: Example, span: Span, words: str) -> Example:
    """Put `words` in place of the span, and move the labels to match."""
    text, growth = example.turn.text(span.side), len(words) - (span.end - span.start)
    text = text[: span.start] + words + text[span.end :]

    def moved(label: Label) -> Label:
        old = label.span
        if old.side != span.side or old.end <= span.start:
            return label
        start = old.start + growth if old.start >= span.end else old.start
        return replace(label, span=Span(old.side, start, max(start, old.end + growth)))

    turn = replace(example.turn, user=text) if span.side == USER else replace(example.turn, system=text)
    return replace(example, turn=turn, labels=tuple(map(moved, example.labels)))


def shortened(example: Example) -> Example:
    """A long exchange loses the start of what the system said, so that it fits one window."""
    excess = min(len(example.turn.system) + len(example.turn.user) - _LONGEST, len(example.turn.system))
    if excess <= 0:
        return example
    cut = Span(SYSTEM, 0, excess)
    return _edited(
        replace(example, labels=tuple(x for x in example.labels if not x.span.overlaps(cut))), cut, ""
    )


def _substituted(example: Example, old: str, new: str, words: str) -> Example:
    """The same exchange about `new` wherever it was about `old`."""

    def value(held: Held) -> Held:
        return Held(new, words) if held.value == old else held

    def state(held: HeldState) -> HeldState:
        return {slot: tuple(map(value, values)) for slot, values in held.items()}

    for position in range(len(example.labels)):
        if example.labels[position].value.value == old:
            example = _edited(example, example.labels[position].span, words)
    context = example.turn.context
    offers, discussed = (
        {slot: Remembered(tuple(map(value, item.values)), item.exchange) for slot, item in memory.items()}
        for memory in (context.offers, context.discussed)
    )
    context = replace(context, state=state(context.state), offers=offers, discussed=discussed)
    labels = tuple(replace(label, value=value(label.value)) for label in example.labels)
    return replace(
        example, turn=replace(example.turn, context=context), after=state(example.after), labels=labels
    )


def _stand_in(example: Example, label: Label, random: Random) -> tuple[str, str] | None:
    """Another value of the label's slot and words for it, if the sentence does not depend on this one."""
    ontology, old = example.turn.ontology, label.value.value
    same = [other for other in example.labels if other.value.value == old]
    if ontology.slots[label.slot].type == "number":
        plain = (old, *_NUMBER_WORDS[int(old) - 2 :][:1]) if old.isdigit() and int(old) > 1 else ()
        if any(words_of(example, other.span).lower() not in plain for other in same):
            return None
        number = random.randint(max(2, int(old) // 2), 2 * int(old) + 2)
        spelt = number <= 12 and random.random() < 0.4
        return str(number), _NUMBER_WORDS[number - 2] if spelt else str(number)
    values = ontology.values(label.slot)
    listed = values.head(len(values))
    forms = {identity_key(form) for value in listed if value.value == old for form in value.forms}
    if len(listed) < 4 or any(identity_key(words_of(example, other.span)) not in forms for other in same):
        return None
    other = random.choice(listed)
    return other.value, random.choice((other.value, *other.forms))


def swap_values(example: Example, random: Random) -> Example:
    """So that the model learns the sentence round a value, and not the value."""
    for position in range(len(example.labels)):
        label, context = example.labels[position], example.turn.context
        if label.span.side == USER and random.random() < 0.35 and (new := _stand_in(example, label, random)):
            states = (*context.state.values(), *example.after.values(), [x.value for x in example.labels])
            if all(held.value != new[0] for values in states for held in values):
                example = _substituted(example, label.value.value, *new)
    return example


def invent_names(example: Example, slots: Collection[str], words: Sequence[str], random: Random) -> Example:
    """A title can be any words at all. A corpus with few titles would teach the model to expect those."""
    for position in range(len(example.labels)):
        label = example.labels[position]
        is_spelt = identity_key(words_of(example, label.span)) == identity_key(label.value.value)
        if label.slot in slots and is_spelt and random.random() < 0.5:
            name = " ".join(random.choices(words, k=random.choice((1, 1, 2, 2, 3))))
            example = _substituted(example, label.value.value, name, name)
    return example


def after_question(example: Example, other: Example) -> Example:
    """A turn that stands alone, put after another example's question, which it then does not answer."""
    slots, asked = example.turn.ontology.slots, other.asked or ()
    types: set[str] = {
        slots[slot].type for slot in (*example.changed, *(label.slot for label in example.labels))
    }
    if "text" in types:
        types |= {"categorical", "entity"}
    if example.turn.system or not (types or example.requested) or any(slots[s].type in types for s in asked):
        return example
    return replace(example, turn=replace(example.turn, system=other.turn.system), asked=asked)


def as_transcript(example: Example, side: int) -> Example:
    for match in reversed(list(_SENTENCE_PUNCTUATION.finditer(example.turn.text(side)))):
        span = Span(side, *match.span())
        if not any(span.overlaps(label.span) for label in example.labels):
            example = _edited(example, span, "")
    text = example.turn.text(side)
    lowered = text.lower() if len(text.lower()) == len(text) else text
    turn = replace(example.turn, user=lowered) if side == USER else replace(example.turn, system=lowered)
    return replace(example, turn=turn)


def with_slip(example: Example, random: Random) -> Example:
    """A slip in one long word, unless that word is itself the value to be stored."""
    ontology = example.turn.ontology
    spans = [Span(USER, *match.span()) for match in _LONG_WORD.finditer(example.turn.user)]
    as_said = [
        label.span
        for label in example.labels
        if all(value.value != label.value.value for value in ontology.values(label.slot).head(1000))
    ]
    spans = [span for span in spans if not any(span.overlaps(other) for other in as_said)]
    if not spans:
        return example
    span = random.choices(spans, [1 + 3 * any(s.overlaps(x.span) for x in example.labels) for s in spans])[0]
    word = words_of(example, span)
    at = random.randrange(1, len(word) - 1)
    slip = random.choice(["", word[at] * 2, random.choice("aeiou"), None])
    ending = word[at + 1] + word[at] + word[at + 2 :] if slip is None else slip + word[at + 1 :]
    return _edited(example, span, word[:at] + ending)


def reword(example: Example, random: Random) -> Example:
    if example.every_mention:
        example = swap_values(example, random)
    if random.random() < 0.15:
        example = as_transcript(example, USER)
        if random.random() < 0.15:
            example = as_transcript(example, SYSTEM)
    return example
