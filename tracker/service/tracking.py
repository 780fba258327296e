"""The tracker as the routes use it: JSON values in, JSON values out."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime
from threading import Lock
from typing import Any

from ontology_store.errors import InvalidInputError
from ontology_store.lookup import Snapshot
from tracker.context import shown
from tracker.context_data import load_context
from tracker.directives import with_writes
from tracker.models.base import Beliefs, Model, Turn
from tracker.parsing import parse_dialogue, parse_message
from tracker.reconciling import reconcile
from tracker.results import TurnResult
from tracker.service.contexts import checked_context
from tracker.service.errors import without_words
from tracker.service.metrics import count_turn
from tracker.tracker import Store, Tracker

Json = dict[str, Any]

MAX_MESSAGES = 1000


class _OneAtATime:
    """Holds a worker to its share of the cores, while its other threads wait for SQL or write JSON."""

    def __init__(self, model: Model) -> None:
        self._model = model
        self._lock = Lock()

    def step(self, turns: Sequence[Turn]) -> list[Beliefs]:
        with self._lock:
            return self._model.step(turns)


@dataclass(frozen=True, slots=True)
class _Pinned:
    ontology: Snapshot

    def snapshot(self) -> Snapshot:
        return self.ontology


def turn_entry(result: TurnResult, context: Mapping[str, Any]) -> Json:
    return {**result.to_dict(), "ontology_revision": context["revision"]}


class Tracking:
    def __init__(self, store: Store, model: Model, min_confidence: float) -> None:
        self._store = store
        self._model = _OneAtATime(model)
        self._min_confidence = min_confidence

    def track(self, tree: object) -> Json:
        with without_words(tree):
            dialogue = parse_dialogue(tree)
            if len(dialogue.turns) > MAX_MESSAGES:
                raise InvalidInputError(
                    f"A dialogue may have {MAX_MESSAGES:,} turns. For more: dst track FILE"
                )
            (result,) = self._tracker(self._store).track([dialogue])
        for turn in result.turns:
            count_turn(turn)
        return result.to_dict()

    def turn(self, context: Mapping[str, Any] | None, request: Json) -> Json:
        """With a context from the client, which is checked against the revision that the turn then reads."""
        ontology = self._store.snapshot()
        with without_words([context, request]):
            result = self._tracker(_Pinned(ontology)).update(checked_context(context, ontology), **request)
        count_turn(result)
        following = result.context
        return {**turn_entry(result, following), "context": following}

    def update(self, context: Mapping[str, Any] | None, request: Json) -> TurnResult:
        """With a context that the service itself kept."""
        with without_words(request):
            return self._tracker(self._store).update(context, **request)

    def standing(self, context: Mapping[str, Any] | None, writes: Mapping[str, Any]) -> Json:
        """The state under the latest ontology and after the bot's writes, with what edits did to it."""
        ontology, now = self._store.snapshot(), datetime.now()
        reconciled = reconcile(load_context(context), ontology, now)
        with without_words(writes):
            message = parse_message({"speaker": "system", "text": "", **writes})
            after = with_writes(
                reconciled.context, ontology, message, (message.now or now).replace(tzinfo=None)
            )
        state = {slot: shown(ontology.slots[slot], held) for slot, held in after.state.items()}
        result = TurnResult(state, reconciled.changes, {}, reconciled.rejected, (), None, None, (), (), after)
        entry = turn_entry(result, following := result.context)
        reported = ("state", "changes", "rejected", "ontology_revision")
        return {**{key: entry[key] for key in reported}, "context": following}

    def _tracker(self, store: Store) -> Tracker:
        return Tracker(store, self._model, self._min_confidence)
