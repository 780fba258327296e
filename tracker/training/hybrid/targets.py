"""Which tags and candidates are right, given an example's labels."""

from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np

from ontology_store.runtime import Array
from ontology_store.schema import DONTCARE
from ontology_store.text import identity_key, loose_key
from tracker.context import Held
from tracker.models.hybrid.candidates import Candidate, held_keys, pools
from tracker.models.hybrid.features import Row
from tracker.models.hybrid.tagging import BEGIN, INSIDE, OUTSIDE, ROLES
from tracker.training.hybrid.examples import Example
from tracker.training.labels import UNKNOWN

Key = tuple[str, str]
_KEEP, _CLEAR = ("keep", ""), ("clear", "")


def tag_targets(example: Example, rows: Sequence[Row], length: int) -> tuple[Array, Array]:
    """Each row's IOB tags and roles."""
    tokens = rows[0].scene.tokens
    tags = np.full((len(rows), length), UNKNOWN)
    roles = tags.copy()
    labels = [label for label in example.labels if example.every_mention or label.role == "stored"]
    for known in [slice(len(tokens))] if example.every_mention else [tokens.covering(x.span) for x in labels]:
        tags[:, known] = OUTSIDE
    place = {row.slot.id: n for n, row in enumerate(rows)}
    for label in labels:
        if label.slot in place:
            pieces = tokens.covering(label.span)
            tags[place[label.slot], pieces] = INSIDE
            tags[place[label.slot], pieces][:1] = BEGIN
            roles[place[label.slot], pieces] = ROLES.index(label.role)
    return tags, roles


def stirs(example: Example, slot: str) -> bool:
    """Whether the slot changes, or the user gives it a value."""
    given = any(x.slot == slot and x.role == "stored" for x in example.labels)
    return given or slot in example.changed


@dataclass(slots=True)
class Choices:
    """What the scorer should do with one row, by the positions of its candidates."""

    right: list[int] = field(default_factory=list)
    """For a single slot. Empty if no candidate is right."""
    toggles: list[tuple[list[int], bool]] = field(default_factory=list)
    """For a list: each pool of candidates, and whether it should be acted on."""


def _keys_for(example: Example, row: Row, candidates: Sequence[Candidate], gold: Held) -> set[Key]:
    """The pools that stand for a labelled value. Where the slot cannot take it, that is its rejection."""
    exact = {candidate.key for candidate in candidates} & {("value", identity_key(gold.value))}
    spans = [x.span for x in example.labels if x.slot == row.slot.id and x.value.value == gold.value]
    # A label of a date or time is often the words as said, whose reading depends on the words round them.
    if row.slot.type in ("date", "time") or (row.slot.format and not exact):
        return exact | {
            c.key
            for c in candidates
            if (c.span and any(c.span.overlaps(span) for span in spans))
            or (c.said and c.meaning.value and loose_key(c.said) == loose_key(gold.said or gold.value))
        }
    spellings = (loose_key(gold.value), loose_key(gold.value).removeprefix("the"))
    loose = {c.key for c in candidates if c.meaning.value and loose_key(c.meaning.value) in spellings}
    return exact or loose or {c.key for c in candidates if c.meaning.reason and c.span in spans}


def _single(example: Example, row: Row, candidates: Sequence[Candidate]) -> Choices:
    groups, after = pools(row, candidates), example.after.get(row.slot.id)
    if row.slot.id not in example.changed:
        # Labels do not say whether a value that the slot cannot take was wanted, or only spoken of.
        spoken_of = [x.span for x in example.labels if x.slot == row.slot.id and x.role == "ignored"]
        wanted = {_KEEP} | {c.key for c in candidates if c.meaning.reason and c.span in spoken_of}
    else:
        wanted = _keys_for(example, row, candidates, after[0]) if after else {_CLEAR}
    return Choices(right=[position for key in wanted for position in groups.get(key, ())])


def _listed(example: Example, row: Row, candidates: Sequence[Candidate]) -> Choices:
    held, after = held_keys(row), example.after.get(row.slot.id, ())
    kept = held & {("value", identity_key(gold.value)) for gold in after}
    new = [gold for gold in after if ("value", identity_key(gold.value)) not in held]
    wanted = {key for gold in new for key in _keys_for(example, row, candidates, gold)} | (held - kept)
    unsure: set[Key] = {_KEEP, ("value", DONTCARE)} if ("value", DONTCARE) in held else {_KEEP}
    if held and not after:
        named = any(x.slot == row.slot.id and x.role == "withdrawn" for x in example.labels)
        wanted, unsure = (wanted, unsure | {_CLEAR}) if named else ({_CLEAR}, unsure | held)
    groups = pools(row, candidates)
    return Choices(toggles=[(group, key in wanted) for key, group in groups.items() if key not in unsure])


def choices(example: Example, row: Row, candidates: Sequence[Candidate]) -> Choices:
    return (_listed if row.slot.multiple else _single)(example, row, candidates)
