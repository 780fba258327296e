"""The scorer's input: each candidate's features, and where in the turn to look for it."""

from collections.abc import Sequence
from itertools import islice

import numpy as np

from ontology_store.runtime import Array
from ontology_store.schema import DONTCARE
from tracker.models.base import SYSTEM
from tracker.models.hybrid.candidates import Candidate, Source, held_keys
from tracker.models.hybrid.features import Row
from tracker.models.hybrid.scene import Inputs, Scene, grouping

CANDIDATE_FEATURES = 15
IS_HELD, LAST, SIZE = 0, 6, 7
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
    sizes = {}
    for sources in ((Source.SYSTEM_HIT, Source.SYSTEM_WORDS), (Source.OFFER,)) if row.grammar else ():
        offered = {
            n: (float(value), "") if row.slot.type == "number" else (0, value)
            for n, c in enumerate(candidates)
            if c.source in sources and c.place and (value := c.meaning.value) and value != DONTCARE
        }
        if len(set(offered.values())) > 1:
            least, *_, greatest = sorted(offered.values())
            sizes.update({n: float(value == greatest) - (value == least) for n, value in offered.items()})
    return sizes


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
        ]
        for n, (key, c) in enumerate(zip(keys, candidates, strict=True))
    ]


def _turn_inputs(rows: Sequence[Row], gathered: Sequence[Sequence[Candidate]], length: int) -> Inputs:
    scene = rows[0].scene
    tokens = scene.tokens
    flat = [candidate for candidates in gathered for candidate in candidates]
    words = [c.about or c.said or c.meaning.value or "" for c in flat]
    likeness = scene.lexicon.likeness(scene.embedded, [scene.lexicon.pieces(text) for text in words])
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
    echo: Array = scene.lexicon.likeness(scene.embedded[: scene.tokens.user_start], [reply])[0]
    return echo


def score_inputs(
    turns: Sequence[Sequence[Row]], gathered: Sequence[Sequence[Candidate]], length: int
) -> Inputs:
    """`gathered` holds the candidates of each row, turn after turn."""
    found = iter(gathered)
    parts = [_turn_inputs(rows, list(islice(found, len(rows))), length) for rows in turns if rows]
    inputs = {name: np.concatenate([part[name] for part in parts]) for name in parts[0]}
    row, members = grouping([len(candidates) for candidates in gathered])
    turn = np.repeat(np.arange(len(turns)), list(map(len, turns)))
    multiple = np.array([item.slot.multiple for rows in turns for item in rows])
    return {
        **inputs,
        "removes": multiple[row] * inputs["candidate_features"][:, IS_HELD],
        "candidate_row": row,
        "candidate_members": members,
        "turn_candidates": grouping(np.bincount(turn[row], minlength=len(turns)).tolist())[1],
    }
