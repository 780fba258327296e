"""The tracker as the routes use it: JSON values in, JSON values out."""

from collections.abc import Mapping, Sequence
from datetime import datetime
from threading import Lock
from typing import Any

from ontology_store.errors import InvalidInputError
from tracker.context import shown
from tracker.context_data import load_context
from tracker.directives import with_writes
from tracker.fields import read_list
from tracker.models.base import Beliefs, Model, Turn
from tracker.parsing import parse_dialogue, parse_message
from tracker.reconciling import reconcile
from tracker.results import TurnResult
from tracker.service.contexts import check_size, checked_context
from tracker.service.errors import without_words
from tracker.service.metrics import count_turn
from tracker.tracker import Pinned, Store, Tracker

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


def turn_entry(result: TurnResult) -> tuple[Json, Mapping[str, Any]]:
    """The entry, and the context that follows it."""
    check_size(context := result.context)
    return {**result.to_dict(), "ontology_revision": context["revision"]}, context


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
            result = self._update(Pinned(ontology), checked_context(context, ontology), request)
        entry, following = turn_entry(result)
        count_turn(result)
        return {**entry, "context": following}

    def update(self, context: Mapping[str, Any] | None, request: Json) -> TurnResult:
        """With a context that the service itself kept."""
        with without_words(request):
            return self._update(self._store, context, request)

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
        entry, following = turn_entry(result)
        reported = ("state", "changes", "rejected", "ontology_revision")
        return {**{key: entry[key] for key in reported}, "context": following}

    def _update(self, store: Store, context: Mapping[str, Any] | None, request: Json) -> TurnResult:
        # Before they are parsed, which for a body full of empty ones would take a minute.
        if len(read_list(request.get("system"))) > MAX_MESSAGES:
            raise InvalidInputError(f"`system` may have {MAX_MESSAGES:,} messages. Join them.")
        return self._tracker(store).update(context, **request)

    def _tracker(self, store: Store) -> Tracker:
        return Tracker(store, self._model, self._min_confidence)
