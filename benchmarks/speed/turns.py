"""The time of a turn. What is compared takes turns, so that a change in the machine's load favours none."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass
from functools import cache
from itertools import islice
from multiprocessing import get_context
from pathlib import Path
from secrets import choice
from statistics import median, quantiles
from string import ascii_lowercase
from time import perf_counter
from typing import Any

from benchmarks.speed.stores import DESTINATION, ORIGIN
from ontology_store import OntologyStore
from tracker import Tracker
from tracker.dialogue import Dialogue
from tracker.exchange import exchanges, system_text
from tracker.results import TurnResult

Figures = dict[str, Any]

_WARM_UP = 5
_LATE_TURN = 200
_OWN_SLOT, _OWN_VALUES = "restaurant-name", 100
_ADDITIONS = 30


def summary(seconds: Sequence[float]) -> Figures:
    p95 = quantiles(seconds, n=20)[-1]
    return {
        "count": len(seconds),
        "median_ms": round(1e3 * median(seconds), 2),
        "p95_ms": round(1e3 * p95, 2),
    }


def spoken(dialogues: Sequence[Dialogue]) -> Iterator[dict[str, Any]]:
    """Each exchange as the arguments of `Tracker.update`."""
    for dialogue in dialogues:
        yield from ({"system": system_text(m), "user": m[-1].text} for m in exchanges(dialogue.turns))


@dataclass(frozen=True)
class Timer:
    dialogues: Sequence[Dialogue]

    def compare(self, trackers: Mapping[str, Tracker]) -> Figures:
        """Over all turns, and over those about trains, which are the ones that search the places."""
        timed: dict[str, list[tuple[float, TurnResult]]] = {name: [] for name in trackers}
        for number, dialogue in enumerate([*self.dialogues[-_WARM_UP:], *self.dialogues[:-_WARM_UP]]):
            for name, tracker in trackers.items():
                turns = list(self._replay(tracker, [dialogue]))
                timed[name] += turns if number >= _WARM_UP else []
        return {
            name: {
                "all": summary([seconds for seconds, _ in turns]),
                "trains": summary([seconds for seconds, turn in turns if turn.domain == "train"]),
            }
            for name, turns in timed.items()
        }

    def by_turn_number(self, tracker: Tracker) -> Figures:
        """The same exchanges, each as the second turn of a dialogue and as a late one."""
        earlier = [turn.context for _, turn in islice(self._replay(tracker, self.dialogues), _LATE_TURN - 1)]
        contexts = {"2": earlier[0], str(len(earlier) + 1): earlier[-1]}
        timed: dict[str, list[float]] = {name: [] for name in contexts}
        for number, words in enumerate(spoken(self.dialogues)):
            # The one that goes second finds the words in caches.
            for name in sorted(contexts, reverse=bool(number % 2)):
                timed[name].append(self._turn(tracker, contexts[name], **words)[0])
        return {name: summary(seconds) for name, seconds in timed.items()}

    def with_own_values(self, tracker: Tracker, names: Sequence[str]) -> Figures:
        """Each dialogue brings names that none before it has had."""
        timed: dict[str, list[float]] = {"plain": [], "with_values": [], "turn_that_brings_them": []}
        for number, dialogue in enumerate(self.dialogues):
            values = {_OWN_SLOT: list(names[number * _OWN_VALUES :][:_OWN_VALUES])}
            timed["plain"] += [seconds for seconds, _ in self._replay(tracker, [dialogue])]
            own = [seconds for seconds, _ in self._replay(tracker, [dialogue], values=values)]
            timed["with_values"] += own
            timed["turn_that_brings_them"].append(own[0])
        return {name: summary(seconds) for name, seconds in timed.items()}

    def add_to_turn(self, path: Path, tracker: Tracker) -> Figures:
        """From the call of `add_value` to the end of the turn that says the value."""
        store = _opened(path)
        revision = store.snapshot().revision
        try:
            with ProcessPoolExecutor(1, get_context("spawn")) as pool:
                return {
                    "same_process": self._additions(tracker, lambda name: _add(path, name)),
                    "other_process": self._additions(
                        tracker, lambda name: pool.submit(_add, path, name).result()
                    ),
                }
        finally:
            store.revert(revision)

    def _additions(self, tracker: Tracker, add: Callable[[str], float]) -> Figures:
        adding, using, found = [], [], []
        for _ in range(1 + _ADDITIONS):
            # New in every run, or its vector would be in the store already.
            name = "".join(choice(ascii_lowercase) for _ in range(5)).title() + "ville"
            adding.append(add(name))
            seconds, turn = self._turn(tracker, None, user=f"I need a train to {name.lower()}")
            using.append(seconds)
            found.append(turn.state.get(DESTINATION) == name)
        # The first loads the encoder.
        totals = [first + second for first, second in zip(adding[1:], using[1:], strict=True)]
        parts = {"add_value": summary(adding[1:]), "turn": summary(using[1:])}
        return {**summary(totals), **parts, "used": round(sum(found) / len(found), 3)}

    def _replay(
        self, tracker: Tracker, dialogues: Sequence[Dialogue], **first: Any
    ) -> Iterator[tuple[float, TurnResult]]:
        """As one dialogue, whose first turn also has the options in `first`."""
        context = None
        for words in spoken(dialogues):
            seconds, turn = self._turn(tracker, context, **words, **({} if context else first))
            context = turn.context
            yield seconds, turn

    def _turn(self, tracker: Tracker, context: Any, **options: Any) -> tuple[float, TurnResult]:
        start = perf_counter()
        turn = tracker.update(context, **options)
        return perf_counter() - start, turn


@cache
def _opened(path: Path) -> OntologyStore:
    return OntologyStore(path, create=False)


def _add(path: Path, name: str) -> float:
    store, start = _opened(path), perf_counter()
    store.add_value(ORIGIN, name)
    return perf_counter() - start
