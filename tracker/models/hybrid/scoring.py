"""The scorer's input: each candidate's features, and where in the turn to look for it."""

from collections.abc import Mapping, Sequence
from itertools import groupby

import numpy as np

from ontology_store.runtime import Array
from ontology_store.schema import DONTCARE
from tracker.models.base import SYSTEM
from tracker.models.hybrid.candidates import Candidate, Source, held_keys
from tracker.models.hybrid.features import Row
from tracker.models.hybrid.menus import MENU_FEATURES, extremes, ordered
from tracker.models.hybrid.scene import Inputs, Scene, grouping

CANDIDATE_FEATURES = 15 + MENU_FEATURES
IS_HELD = 0
# The features by which an option is picked: being the last, its size, and those of the menu.
RANKS = [6, 7, *range(12, 12 + MENU_FEATURES)]
# No place; the only one; first to fifth of several. Being the last is a feature of its own.
PLACES = 7

_NOWHERE = -1e4
# A system's option is often chosen by what was said beside it: "the one by the station".
_NEIGHBOURS = 6


def _place(candidate: Candidate) -> int:
    if candidate.place is None:
        return 0
    position, count = candidate.place
    return 1 if count == 1 else min(2 + position, PLACES - 1)


def _sizes(row: Row, candidates: Sequence[Candidate]) -> dict[int, float]:
    """-1 for the least of several offered numbers, dates or times, 1 for the greatest: "the earlier one"."""
    sizes: dict[int, float] = {}
    for sources in ((Source.SYSTEM_HIT, Source.SYSTEM_WORDS), (Source.OFFER,)) if row.grammar else ():
        offered = {
            n: ordered(row.slot.type, value)
            for n, c in enumerate(candidates)
            if c.source in sources and c.place and (value := c.meaning.value) and value != DONTCARE
        }
        sizes.update(zip(offered, extremes(list(offered.values())), strict=True))
    return sizes


def _on_menu(row: Row, candidate: Candidate, size: float) -> list[float]:
    if candidate.source <= Source.OFFER and candidate.place and candidate.place[1] > 1:
        return row.scene.menu.features(candidate.place, size, candidate.span is not None)
    return [0] * MENU_FEATURES


def _plain_features(row: Row, candidates: Sequence[Candidate]) -> list[list[float]]:
    held, sizes = held_keys(row), _sizes(row, candidates)
    keys = [candidate.key for candidate in candidates]
    sources: dict[tuple[str, str], set[Source]] = {}
    for key, candidate in zip(keys, candidates, strict=True):
        sources.setdefault(key, set()).add(candidate.source)
    spans = [candidate.span for candidate in candidates if candidate.span]
    return [
        [
            key in held,
            c.fit**3,
            abs(c.recency),
            c.recency < 0,
            c.meaning.reason is not None,
            c.about is not None,
            c.place is not None and 0 < c.place[0] == c.place[1] - 1,
            sizes.get(n, 0),
            Source.USER_HIT in sources[key],
            Source.SYSTEM_HIT in sources[key],
            Source.OFFER in sources[key],
            c.span is not None and sum(c.span.overlaps(span) for span in spans) > 1,
            *_on_menu(row, c, sizes.get(n, 0)),
        ]
        for n, (key, c) in enumerate(zip(keys, candidates, strict=True))
    ]


def _turn_inputs(rows: Sequence[Row], gathered: Sequence[Sequence[Candidate]], length: int) -> Inputs:
    scene = rows[0].scene
    tokens = scene.tokens
    flat = [candidate for candidates in gathered for candidate in candidates]
    words = [c.about or c.said or c.meaning.value or "" for c in flat]
    likeness = scene.lexicon.likeness_once(scene.embedded, [scene.lexicon.pieces(text) for text in words])
    in_reply = likeness[:, tokens.user_start :].max(axis=1)
    extra = np.stack([in_reply, 0 * in_reply, 0 * in_reply], axis=1)
    bias = np.full((len(flat), length), _NOWHERE, np.float32)
    bias[:, : len(tokens)] = 4 * likeness
    edges = np.zeros((len(flat), 2), np.int64)
    echo = _echo(scene) if any(c.span and c.span.side == SYSTEM for c in flat) else None
    for n, candidate in enumerate(flat):
        if candidate.span and (piece := tokens.covering(candidate.span)).stop > piece.start:
            bias[n] = _NOWHERE
            bias[n, piece] = 0
            edges[n] = piece.start, piece.stop - 1
            extra[n, 1] = min(piece.stop - piece.start, 8) / 4
            if echo is not None and candidate.span.side == SYSTEM:
                extra[n, 2] = echo[piece.start : piece.stop + _NEIGHBOURS].max()
    vectors = np.zeros((len(flat), scene.embedded.shape[1]), np.float32)
    if about := {n: candidate.about for n, candidate in enumerate(flat) if candidate.about}:
        vectors[list(about)] = scene.ontology.vectors(list(about.values()))
    plain = [item for pair in zip(rows, gathered, strict=True) for item in _plain_features(*pair)]
    return {
        "sources": np.array([candidate.source for candidate in flat], np.int64),
        "places": np.array([_place(candidate) for candidate in flat], np.int64),
        "candidate_features": np.concatenate([np.array(plain, np.float32), extra], axis=1),
        "candidate_vectors": vectors,
        "bias": bias,
        "edges": edges,
    }


def _echo(scene: Scene) -> Array:
    """For each of the system's tokens, its likeness to the reply's content words."""
    reply = scene.lexicon.pieces_once(scene.turn.user)
    echo: Array = scene.lexicon.likeness_once(scene.embedded[: scene.tokens.user_start], [reply])[0]
    return echo


def score_inputs(rows: Sequence[Row], gathered: Mapping[int, Sequence[Candidate]], length: int) -> Inputs:
    """`gathered` holds the candidates of the rows that are scored, by their place among all `rows`."""
    parts = []
    for _, group in groupby(gathered, lambda n: rows[n].scene):
        scored = list(group)
        parts.append(_turn_inputs([rows[n] for n in scored], [gathered[n] for n in scored], length))
    inputs = {name: np.concatenate([part[name] for part in parts]) for name in parts[0]}
    row, members = grouping(list(map(len, gathered.values())))
    turn, turn_members = grouping([len(part["sources"]) for part in parts])
    multiple = np.array([rows[n].slot.multiple for n in gathered])
    return {
        **inputs,
        "removes": multiple[row] * inputs["candidate_features"][:, IS_HELD],
        "scored": np.array(list(gathered)),
        "candidate_row": row,
        "candidate_members": members,
        "candidate_turn": turn,
        "turn_candidates": turn_members,
    }
