"""Sorts the hybrid model's errors on written dialogues by the stage that made them.

python -m benchmarks.stages

Each turn starts from the true state and offers, so that an error is counted once and not in every later turn.
"""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated

import typer

from benchmarks.common import YARDSTICK, Errors, Limit, store_of
from ontology_store.encoder import default_encoder
from ontology_store.lookup import Snapshot
from ontology_store.text import identity_key
from tracker.advancing import advance
from tracker.context import HeldState, changed_slots
from tracker.corpora import read_corpus
from tracker.dialogue import Dialogue, Message, domain_of
from tracker.evaluation.corpus import sample
from tracker.exchange import prepare
from tracker.models.base import Beliefs, Turn
from tracker.models.description import SHIPPED
from tracker.models.hybrid.beliefs import Reading
from tracker.models.hybrid.features import Row
from tracker.models.hybrid.model import HybridModel
from tracker.models.hybrid.scene import Inputs, Stage
from tracker.training.hybrid.examples import Example, examples

STAGES = {
    "routing": "the slot was not read",
    "candidates": "no candidate was right",
    "scoring": "the right candidate lost",
    "resolution": "the right words gave the wrong value",
}
KINDS = ("missed", "wrong value", "unwanted", "other domain")


@dataclass(frozen=True, slots=True)
class Fault:
    stage: str
    kind: str
    """A change was missed, made to the wrong value, or unwanted: in the turn's own domains or in another."""
    slot: str
    example: Example
    got: HeldState

    def __str__(self) -> str:
        got, expected = ([h.value for h in s.get(self.slot, ())] for s in (self.got, self.example.after))
        turn = self.example.turn
        return f"({turn.system}) {turn.user} -> {self.slot} is {got}, not {expected}"


class _Watched(HybridModel):
    """Keeps what the model's own stages made of each slot in the turn that it last read."""

    readings: Sequence[Reading] = ()

    def step(self, turns: Sequence[Turn]) -> list[Beliefs]:
        self.readings = ()
        return super().step(turns)

    def _score(self, rows: Sequence[Sequence[Row]], known: Inputs, length: int) -> list[Reading]:
        self.readings = found = super()._score(rows, known, length)
        return found


def _keys(state: HeldState, slot: str) -> set[str]:
    return {identity_key(held.value) for held in state.get(slot, ())}


def _stage(example: Example, reading: Reading | None, got: HeldState) -> str:
    if reading is None or not reading.candidates:
        return "routing"
    slot = reading.row.slot.id
    # To keep, clear or remove is always among the candidates, so only a new value can be lacking.
    lacking = _keys(example.after, slot) - _keys(got, slot) - _keys(example.turn.context.state, slot)
    lacking -= {identity_key(c.meaning.value) for c in reading.candidates if c.meaning.value}
    if not lacking:
        return "scoring"
    marked = [x.span for x in example.labels if x.slot == slot and identity_key(x.value.value) in lacking]
    spans = [candidate.span for candidate in reading.candidates if candidate.span]
    # The grammar widens a span to its phrase; any other slot must have the very words.
    if any(
        span.overlaps(words) if reading.row.grammar else span == words for span in spans for words in marked
    ):
        return "resolution"
    return "candidates"


def _kind(example: Example, slot: str, got: HeldState) -> str:
    if slot not in example.changed:
        return "unwanted" if domain_of(slot) in example.domains else "other domain"
    return "wrong value" if slot in changed_slots(example.turn.context.state, got) else "missed"


def _faults(model: _Watched, ontology: Snapshot, example: Example) -> Iterator[Fault]:
    turn = example.turn
    messages = (Message("system", turn.system), Message("user", turn.user))
    exchange = prepare(ontology, turn.context, messages, turn.now)
    (beliefs,) = model.step([exchange.turn])
    got = advance(ontology, exchange, beliefs, min_confidence=0)[1].state
    readings = {reading.row.slot.id: reading for reading in model.readings}
    for slot in changed_slots(got, example.after):
        yield Fault(_stage(example, readings.get(slot), got), _kind(example, slot, got), slot, example, got)


def faults_by_turn(model: Path, ontology: Snapshot, dialogues: Iterable[Dialogue]) -> list[list[Fault]]:
    watched, stage = _Watched(model, default_encoder()), Stage(default_encoder())
    return [list(_faults(watched, ontology, e)) for d in dialogues for e in examples(stage, ontology, d)]


def main(
    folder: Annotated[Path, typer.Argument()] = YARDSTICK,
    model: Path = SHIPPED,
    limit: Limit = None,
    errors: Errors = 0,
) -> None:
    corpus = read_corpus("written", folder)
    with store_of(corpus.ontology) as store:
        turns = faults_by_turn(model, store.snapshot(), sample(corpus.dialogues, limit))
    print(f"{sum(map(bool, turns))} of {len(turns)} turns are wrong, in {sum(map(len, turns))} slots")
    for stage, meaning in STAGES.items():
        faults = [fault for turn in turns for fault in turn if fault.stage == stage]
        counts = Counter(fault.kind for fault in faults)
        kinds = "".join(f"; {kind} {counts[kind]}" for kind in KINDS if counts[kind])
        print(f"{stage.capitalize()} ({meaning}): {len(faults)}{kinds}")
        for fault in faults[:errors]:
            print(f"  {fault}")


if __name__ == "__main__":
    typer.run(main)
