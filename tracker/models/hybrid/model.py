"""The default model: SUMBT's slot query drives a tagger, and its distance feeds a candidate scorer."""

from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from itertools import accumulate, chain, islice, pairwise
from pathlib import Path

import numpy as np

from ontology_store.device import usual_threads
from ontology_store.encoder import Encoder
from ontology_store.runtime import Array
from tracker.models.base import Beliefs, Turn
from tracker.models.description import read_description
from tracker.models.hybrid.attention import with_attention
from tracker.models.hybrid.beliefs import Reading, beliefs, routings
from tracker.models.hybrid.candidates import NEAREST, STIRRED, gather
from tracker.models.hybrid.features import Row, make_row, read_inputs
from tracker.models.hybrid.routing import likely_slots, route_inputs
from tracker.models.hybrid.runtime import OnnxNetwork
from tracker.models.hybrid.scene import Inputs, Scene, Stage, token_inputs
from tracker.models.hybrid.scoring import score_inputs
from tracker.models.hybrid.shortlisting import shortlist
from tracker.models.hybrid.tagging import tagged_spans

# Bounds a batch's memory, which grows with its tokens times its slots.
_BATCH_TOKENS = 512


def _batches(scenes: Sequence[Scene]) -> Iterator[Sequence[Scene]]:
    """`scenes` come longest first."""
    while scenes:
        size = max(1, _BATCH_TOKENS // len(scenes[0].tokens))
        yield scenes[:size]
        scenes = scenes[size:]


class HybridModel:
    """`nearest` is how many listed values FAISS proposes for SUMBT's output vector. With 0, none."""

    def __init__(
        self, folder: Path, encoder: Encoder, threads: int | None = None, nearest: int = NEAREST
    ) -> None:
        self._temperature = read_description(folder, encoder).temperature
        self._network = OnnxNetwork(folder, encoder, threads)
        self._stage = Stage(encoder)
        self._nearest = nearest
        self._threads = threads or usual_threads()

    def step(self, turns: Sequence[Turn]) -> list[Beliefs]:
        found = [Beliefs({}, {})] * len(turns)
        scenes = {n: Scene(self._stage, turn) for n, turn in enumerate(turns) if turn.ontology.domains}
        waiting = sorted(scenes, key=lambda n: -len(scenes[n].tokens))
        batches = list(_batches([scenes[n] for n in waiting]))
        for n, result in zip(waiting, chain.from_iterable(self._steps(batches)), strict=True):
            found[n] = result
        return found

    def _steps(self, batches: Sequence[Sequence[Scene]]) -> list[list[Beliefs]]:
        if min(len(batches), self._threads) < 2:
            return list(map(self._step, batches))
        # While one batch is in the network, another's features are worked out.
        with ThreadPoolExecutor(self._threads) as pool:
            return list(pool.map(self._step, batches))

    def _step(self, scenes: Sequence[Scene]) -> list[Beliefs]:
        length = len(scenes[0].tokens)
        known = self._network.encode(token_inputs(scenes, length))
        for scene, states in zip(scenes, known["states"], strict=True):
            scene.domains = shortlist(scene, states)
        known = self._network.run("route", known | route_inputs(scenes))
        routed = list(routings(scenes, known["topics"], known["no_intent"], known["acts"]))
        rows = [
            [make_row(scene, slot) for slot in likely_slots(scene, routing.domains, states)]
            for scene, routing, states in zip(scenes, routed, known["states"], strict=True)
        ]
        readings: Iterator[Reading] = iter(())
        if any(rows):
            known = self._network.run("read", known | read_inputs(rows, [r.domains for r in routed], length))
            readings = iter(self._score(rows, known, length))
        found = [
            beliefs(scene, routing, list(islice(readings, len(turn))))
            for scene, routing, turn in zip(scenes, routed, rows, strict=True)
        ]
        return list(with_attention(found, rows, known))

    def _score(self, rows: Sequence[Sequence[Row]], known: Inputs, length: int) -> list[Reading]:
        flat = [row for turn in rows for row in turn]
        tagged = list(map(tagged_spans, flat, known["tags"], known["roles"]))
        gathered = {
            n: gather(flat[n], tagged[n], known["vector"][n], self._nearest)
            for n in np.flatnonzero(known["stirred"] > STIRRED).tolist()
        }
        scores: dict[int, Array] = {}
        if gathered:
            every = self._network.run("score", known | score_inputs(flat, gathered, length))["scores"]
            bounds = pairwise(accumulate(map(len, gathered.values()), initial=0))
            scores = {
                n: every[start:end] / self._temperature
                for n, (start, end) in zip(gathered, bounds, strict=True)
            }
        return [
            Reading(flat[n], tagged[n], gathered.get(n, ()), scores.get(n, np.empty(0)), *questions)
            for n, questions in enumerate(known["questions"].tolist())
        ]
