"""The reader's input: one row for each slot that is read in a turn, with features for each token."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from ontology_store.lookup import ValueList
from ontology_store.runtime import Array
from ontology_store.schema import DONTCARE, Slot
from ontology_store.text import loose_key
from tracker.context import Held
from tracker.dialogue import domain_of
from tracker.models.base import Span
from tracker.models.hybrid.hits import Hit
from tracker.models.hybrid.panels import TYPES, Panel
from tracker.models.hybrid.scene import Inputs, Scene, grouping, padded
from tracker.slot_values import GRAMMAR_TYPES, grammar_of
from tracker.values import resolve_typed
from tracker.values.resolution import Resolution

HIT, HIT_START, HELD, OFFERED, ECHOED, UNFIT, NAME, TEXT, VALUES, DOMAIN = range(10)
_OWN_FEATURES = 10
TOKEN_FEATURES = 2 * _OWN_FEATURES + 3 + len(GRAMMAR_TYPES)
SLOT_FEATURES = len(TYPES) + 28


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
    row = Row(scene, slot, values, scene.context.state.get(slot.id, ()), scene.hits.find(slot.id), {})
    row.typed.update({span: row.resolve(span) for span in scene.tokens.typed(row.grammar)})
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
            for span in spans or tokens.spelling(loose_key(held.value)):
                features[tokens.covering(span), column] = 1


def _shared_features(scene: Scene) -> Array:
    tokens = scene.tokens
    features = np.zeros((len(tokens), TOKEN_FEATURES - 2 * _OWN_FEATURES), np.float32)
    features[:, 0] = tokens.sides
    texts = scene.turn.system, scene.turn.user
    pieces = [
        texts[side][start:end]
        for side, (start, end) in zip(tokens.sides.tolist(), tokens.offsets, strict=True)
    ]
    features[:, 1] = [piece[:1].isupper() for piece in pieces]
    features[:, 2] = [not piece.isalpha() and any(map(str.isdigit, piece)) for piece in pieces]
    for column, kind in enumerate(GRAMMAR_TYPES, 3):
        for span in tokens.typed(kind):
            features[tokens.covering(span), column] = 1
    return features


def _best_rival(own: Array) -> Array:
    """For each row, the maximum over the other rows."""
    if len(own) == 1:
        return np.zeros_like(own)
    second, first = np.partition(own, -2, axis=0)[-2:]
    return np.asarray(np.where(own == first, second, first))


def _token_features(rows: Sequence[Row], panel: Panel) -> Array:
    scene = rows[0].scene
    own = np.zeros((len(rows), len(scene.tokens), _OWN_FEATURES), np.float32)
    for row, features in zip(rows, own, strict=True):
        _mark_values(row, features)
    likeness = scene.lexicon.likeness(scene.embedded, panel.pieces)
    own[..., NAME:] = likeness.reshape(len(rows), -1, len(scene.tokens)).swapaxes(1, 2)
    shared = _shared_features(scene)
    return np.concatenate(
        [own, _best_rival(own), np.broadcast_to(shared, (len(rows), *shared.shape))], axis=2
    )


def _standing(row: Row) -> list[float]:
    """What the dialogue has made of the slot so far."""
    slot, turn, context = row.slot, row.scene.turn, row.scene.context
    offer, held = context.offers.get(slot.id), [item.value for item in row.held]
    since_change = context.exchanges - context.changed.get(slot.id, -100)
    return [
        bool(held),
        *[value in held for value in (DONTCARE, "true", "false")],
        since_change == 1,
        1 / max(since_change, 1),
        1 / (1 + context.exchanges - offer.exchange) if offer else 0,
        slot.id in turn.requested,
        bool(turn.requested),
        slot.id in context.asked,
        slot.domain == context.domain,
        context.domain is None,
    ]


def _slot_features(rows: Sequence[Row], panel: Panel, domains: Mapping[str, float]) -> Array:
    """The last are how likely the slot's domain is, and how the slot leans towards the dialogue."""
    context, ontology = rows[0].scene.context, rows[0].scene.ontology
    logits = np.array([domains[row.slot.domain] for row in rows])
    behind = logits - max(domains.values())
    held = [ontology.slots[slot].text for slot in context.state if slot in ontology.slots]
    home = ontology.domains.get(domain_of(context.intent or ""))
    intents = [intent.text for intent in (home.intents if home else ()) if intent.id == context.intent]
    leanings = [
        panel.contrast @ ontology.vectors(texts).sum(axis=0) * (4 / len(texts) ** 0.5)
        if texts
        else 0 * logits
        for texts in (held, intents)
    ]
    relevance = [
        np.tanh(logits / 4),
        np.tanh(behind / 2),
        behind < 0,
        *leanings,
        6 * panel.likeness_to_domain,
    ]
    columns = [panel.nature, np.array(list(map(_standing, rows))), panel.precedence, np.array(relevance).T]
    return np.concatenate(columns, axis=1, dtype=np.float32)


def _peers(turns: Sequence[Sequence[Row]]) -> Inputs:
    """The slots of one type in one turn, which are each other's closest rivals."""
    kinds: dict[tuple[int, str], int] = {}
    kind = np.array(
        [kinds.setdefault((n, r.slot.type), len(kinds)) for n, rows in enumerate(turns) for r in rows]
    )
    _, members = grouping(np.bincount(kind).tolist())
    return {"row_kind": kind, "kind_members": np.append(kind.argsort(kind="stable"), len(kind))[members]}


def read_inputs(
    turns: Sequence[Sequence[Row]], domains: Sequence[Mapping[str, float]], length: int
) -> Inputs:
    """`domains` holds the router's logits for each turn."""
    read = [
        (rows, rows[0].scene.panels.of(rows[0].scene.ontology, [row.slot for row in rows]), logits)
        for rows, logits in zip(turns, domains, strict=True)
        if rows
    ]
    turn, members = grouping([len(rows) for rows in turns])
    return {
        "probes": np.concatenate([panel.probes for _, panel, _ in read]),
        "contrast": np.concatenate([panel.contrast for _, panel, _ in read]),
        "slot_features": np.concatenate([_slot_features(*parts) for parts in read]),
        "token_features": padded(
            [x for rows, panel, _ in read for x in _token_features(rows, panel)], length
        ),
        **_peers(turns),
        "row_turn": turn,
        "row_members": members,
    }
