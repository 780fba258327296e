"""The reader's input: one row for each slot that is read in a turn, with features for each token."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import get_args

import numpy as np

from ontology_store.lookup import ValueList
from ontology_store.runtime import Array
from ontology_store.schema import DONTCARE, Slot, SlotType
from ontology_store.text import loose_key
from tracker.context import Held
from tracker.models.base import Span
from tracker.models.hybrid.hits import Hit
from tracker.models.hybrid.lexicon import Pieces
from tracker.models.hybrid.scene import Inputs, Scene, grouping, padded
from tracker.slot_values import GRAMMAR_TYPES, grammar_of
from tracker.values import resolve_typed
from tracker.values.resolution import Resolution

_TYPES: tuple[SlotType, ...] = get_args(SlotType)

HIT, HIT_START, HELD, OFFERED, ECHOED, UNFIT, NAME, TEXT, VALUES = range(9)
_OWN_FEATURES = 9
TOKEN_FEATURES = 2 * _OWN_FEATURES + 3 + len(GRAMMAR_TYPES)
SLOT_FEATURES = len(_TYPES) + 23


@dataclass(frozen=True, slots=True)
class Row:
    """One slot in one turn."""

    scene: Scene
    slot: Slot
    values: ValueList
    held: tuple[Held, ...]
    hits: Sequence[Hit]
    typed: dict[Span, Resolution]

    @property
    def grammar(self) -> str | None:
        return grammar_of(self.slot)

    def resolve(self, span: Span) -> Resolution:
        """Read a span by the slot's grammar. A bare hour is read near what was last held or offered."""
        turn = self.scene.turn
        offer = turn.context.offers.get(self.slot.id)
        near = next(
            (h.value for h in (*self.held, *(offer.values if offer else ())) if h.value != DONTCARE), None
        )
        return resolve_typed(self.slot, turn.text(span.side), span.start, span.end, turn.now, near)


def make_row(scene: Scene, slot: Slot) -> Row:
    values = scene.ontology.values(slot.id)
    row = Row(scene, slot, values, scene.context.state.get(slot.id, ()), scene.hits.find(values), {})
    row.typed.update({span: row.resolve(span) for span in scene.tokens.typed.get(row.grammar or "", ())})
    return row


def _mark_values(row: Row, features: Array) -> None:
    tokens = row.scene.tokens
    offer = row.scene.context.offers.get(row.slot.id)
    found: list[tuple[Span, str | None, float]] = [(h.span, h.forms[0].value, h.similarity) for h in row.hits]
    found += [(span, meaning.value, 1.0) for span, meaning in row.typed.items()]
    said = {(span.side, value) for span, value, _ in found}
    for span, value, similarity in found:
        marks = features[tokens.covering(span)]
        marks[:, HIT] = similarity**3
        marks[:1, HIT_START] = 1
        marks[:, ECHOED] = value is not None and (1 - span.side, value) in said
        marks[:, UNFIT] = value is None
    for column, remembered in ((HELD, row.held), (OFFERED, offer.values if offer else ())):
        for held in remembered:
            spans = [span for span, value, _ in found if value == held.value]
            for span in spans or [gram.span for gram in tokens.by_key.get(loose_key(held.value), ())]:
                features[tokens.covering(span), column] = 1


def _shared_features(scene: Scene) -> Array:
    tokens = scene.tokens
    features = np.zeros((len(tokens), TOKEN_FEATURES - 2 * _OWN_FEATURES), np.float32)
    features[:, 0] = tokens.sides
    for row, side, (start, end) in zip(features, tokens.sides.tolist(), tokens.offsets, strict=True):
        piece = scene.turn.text(side)[start:end]
        row[1:3] = piece[:1].isupper(), any(map(str.isdigit, piece))
    for column, kind in enumerate(GRAMMAR_TYPES, 3):
        for span in tokens.typed.get(kind, ()):
            features[tokens.covering(span), column] = 1
    return features


def _best_rival(own: Array) -> Array:
    """For each row, the maximum over the other rows."""
    if len(own) == 1:
        return np.zeros_like(own)
    second, first = np.partition(own, -2, axis=0)[-2:]
    return np.asarray(np.where(own == first, second, first))


def _token_features(rows: Sequence[Row]) -> Array:
    scene = rows[0].scene
    own = np.zeros((len(rows), len(scene.tokens), _OWN_FEATURES), np.float32)
    groups: list[Pieces] = []
    for row, features in zip(rows, own, strict=True):
        _mark_values(row, features)
        groups += scene.profiles.of_slot(scene.ontology, row.slot).pieces
        groups += scene.profiles.of_values(scene.ontology, row.values).pieces
    own[..., NAME:] = scene.lexicon.likeness(scene.embedded, groups).reshape(len(rows), 3, -1).swapaxes(1, 2)
    shared = _shared_features(scene)
    return np.concatenate(
        [own, _best_rival(own), np.broadcast_to(shared, (len(rows), *shared.shape))], axis=2
    )


def _slot_features(row: Row, alike: int) -> list[float]:
    slot, turn, context = row.slot, row.scene.turn, row.scene.context
    offer = context.offers.get(slot.id)
    since_change = context.exchanges - context.changed.get(slot.id, -100)
    return [
        *(slot.type == kind for kind in _TYPES),
        slot.multiple,
        slot.format is not None,
        slot.direction == "past",
        len(row.values) > 0,
        1 / alike,
        bool(row.held),
        *(any(held.value == value for held in row.held) for value in (DONTCARE, "true", "false")),
        since_change == 1,
        1 / max(since_change, 1),
        1 / (1 + context.exchanges - offer.exchange) if offer else 0,
        slot.id in turn.requested,
        bool(turn.requested),
        slot.id in context.asked,
        slot.domain == context.domain,
        context.domain is None,
    ]


def _relevance(rows: Sequence[Row], contrast: Array, domains: Mapping[str, float]) -> Array:
    """How likely each slot's domain is, and how the slot leans towards the dialogue and its domain."""
    scene = rows[0].scene
    context, ontology = scene.context, scene.ontology
    logits = np.array([domains[row.slot.domain] for row in rows])
    held = [ontology.slots[slot].text for slot in context.state if slot in ontology.slots]
    intents = [
        i.text for domain in ontology.domains.values() for i in domain.intents if i.id == context.intent
    ]
    leanings = [
        4 * contrast @ ontology.vectors(texts).sum(axis=0) / max(len(texts), 1) ** 0.5
        for texts in (held, intents)
    ]
    homes = ontology.vectors([ontology.domains[row.slot.domain].text for row in rows])
    leanings.append(6 * np.vecdot(contrast, homes))
    behind = logits - max(domains.values())
    return np.stack([np.tanh(logits / 4), np.tanh(behind / 2), behind < 0, *leanings], axis=1)


def _probes(row: Row) -> Array:
    profiles, ontology = row.scene.profiles, row.scene.ontology
    parts = profiles.of_slot(ontology, row.slot), profiles.of_values(ontology, row.values)
    return np.concatenate([part.probes for part in parts])


def _peers(turns: Sequence[Sequence[Row]]) -> Inputs:
    """The slots of one type in one turn, which are each other's closest rivals."""
    keys = [f"{n} {row.slot.type}" for n, rows in enumerate(turns) for row in rows]
    kind = np.unique(keys, return_inverse=True)[1]
    _, members = grouping(np.bincount(kind).tolist())
    return {"row_kind": kind, "kind_members": np.append(kind.argsort(kind="stable"), len(kind))[members]}


def read_inputs(
    turns: Sequence[Sequence[Row]], domains: Sequence[Mapping[str, float]], length: int
) -> Inputs:
    """`domains` holds the router's logits for each turn."""
    probes, contrasts, slot_features, relevance = [], [], [], []
    for rows, logits in zip(turns, domains, strict=True):
        if not rows:
            continue
        probes.append(np.stack([_probes(row) for row in rows]))
        # What sets a slot apart from the others of its type: "origin" less "destination" is a role.
        kinds = np.array([f"{row.slot.domain} {row.slot.type}" for row in rows])
        alike = (kinds[:, None] == kinds).astype(np.float32)
        contrasts.append(probes[-1][:, 0] - alike @ probes[-1][:, 0] / alike.sum(axis=1, keepdims=True))
        slot_features += [
            _slot_features(row, count) for row, count in zip(rows, alike.sum(axis=1), strict=True)
        ]
        relevance.append(_relevance(rows, contrasts[-1], logits))
    turn, members = grouping([len(rows) for rows in turns])
    return {
        "probes": np.concatenate(probes),
        "contrast": np.concatenate(contrasts),
        "slot_features": np.concatenate([slot_features, np.concatenate(relevance)], axis=1, dtype=np.float32),
        "token_features": padded([item for rows in turns if rows for item in _token_features(rows)], length),
        **_peers(turns),
        "row_turn": turn,
        "row_members": members,
    }
