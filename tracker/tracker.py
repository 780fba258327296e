"""The front of the package."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import datetime
from pathlib import Path
from typing import Any, Protocol

from ontology_store.errors import InvalidInputError
from ontology_store.lookup import Snapshot
from ontology_store.names import quoted
from ontology_store.validation import at
from tracker.advancing import advance
from tracker.context import Context
from tracker.context_data import load_context
from tracker.dialogue import Dialogue, Message
from tracker.directives import with_scope
from tracker.exchange import Exchange, exchanges, local_time, prepare
from tracker.fields import Keys
from tracker.legible import legible
from tracker.models.base import Model
from tracker.models.loading import as_model
from tracker.parsing import parse_dialogue, parse_message
from tracker.results import DialogueResult, TurnResult


class Store(Protocol):
    def snapshot(self) -> Snapshot: ...


@dataclass(frozen=True, slots=True)
class Pinned:
    """Stands in for a store, and stays at one revision however that is edited."""

    ontology: Snapshot

    def snapshot(self) -> Snapshot:
        return self.ontology


class _Progress:
    """Where one dialogue of a batch has got to."""

    def __init__(self, ontology: Snapshot, dialogue: Dialogue) -> None:
        self.place = f"Dialogue {quoted(dialogue.id)}" if dialogue.id else "The dialogue"
        self.dialogue = dialogue
        self.exchanges = list(exchanges(dialogue.turns))
        self.now = dialogue.now
        self.results: list[TurnResult] = []
        with at(self.place):
            self.context = with_scope(Context(), ontology, dialogue.domains, dialogue.values)


def _messages(system: str | Sequence[str] | None, user: Keys, scope: Keys, directives: Keys) -> list[Message]:
    """The bot's directives go on its last message, which may have no words. The scope must hold for them."""
    *earlier, last = system if isinstance(system, list | tuple) and system else [system or ""]
    trees: list[Keys] = [{"speaker": "system", "text": text} for text in earlier]
    if system or any(directive is not None for directive in directives.values()):
        trees.append({"speaker": "system", "text": last, **scope, **directives})
        scope = {}
    return [parse_message(tree) for tree in (*trees, {"speaker": "user", **user, **scope})]


def _for_model(exchange: Exchange, attention: bool) -> Exchange:
    return replace(exchange, turn=replace(legible(exchange.turn), attend=attention))


class Tracker:
    """Holds no conversation, and is safe to share between threads.

    `model` is a loaded model or the folder of one; by default the shipped model, which all trackers share.
    A change less sure than `min_confidence` is not made, and is reported as `uncertain`.
    """

    def __init__(
        self, store: Store, model: Model | str | Path | None = None, min_confidence: float = 0
    ) -> None:
        if not 0 <= min_confidence <= 1:
            raise InvalidInputError(f"The minimum confidence is {min_confidence}. Give a number from 0 to 1.")
        self._store = store
        self._model = as_model(model)
        self._min_confidence = min_confidence

    def update(
        self,
        context: Mapping[str, Any] | None = None,
        *,
        user: str,
        system: str | Sequence[str] | None = None,
        now: datetime | str | None = None,
        domains: Sequence[str] | None = None,
        values: Mapping[str, Any] | None = None,
        acts: Sequence[Mapping[str, Any]] | None = None,
        set: Mapping[str, Any] | None = None,
        clear: Sequence[str] | None = None,
        reset: Sequence[str] | None = None,
        attention: bool = False,
    ) -> TurnResult:
        """Read the user's reply to the system. The options are those of a turn in a dialogue file."""
        scope = {"domains": domains, "values": values}
        directives = {"acts": acts, "set": set, "clear": clear, "reset": reset}
        messages = _messages(system, {"text": user, "now": now}, scope, directives)
        ontology = self._store.snapshot()
        exchange = prepare(ontology, load_context(context), messages, local_time(messages, None))
        exchange = _for_model(exchange, attention)
        (beliefs,) = self._model.step([exchange.turn])
        return advance(ontology, exchange, beliefs, self._min_confidence)[0]

    def track(
        self, dialogues: Iterable[Dialogue | Mapping[str, Any] | Sequence[Any]], attention: bool = False
    ) -> list[DialogueResult]:
        """Track whole dialogues side by side, all against one revision of the ontology."""
        if isinstance(dialogues, Dialogue | Mapping | str):
            raise InvalidInputError("`track` takes a list of dialogues. For one, write track([dialogue]).")
        ontology = self._store.snapshot()
        batch = [_Progress(ontology, d if isinstance(d, Dialogue) else parse_dialogue(d)) for d in dialogues]
        going = batch
        while going := [item for item in going if len(item.results) < len(item.exchanges)]:
            self._step(ontology, going, attention)
        return [DialogueResult(item.dialogue.id, ontology.revision, tuple(item.results)) for item in batch]

    def _step(self, ontology: Snapshot, batch: Sequence[_Progress], attention: bool) -> None:
        prepared = []
        for item in batch:
            messages = item.exchanges[len(item.results)]
            item.now = local_time(messages, item.now)
            with at(item.place):
                exchange = prepare(ontology, item.context, messages, item.now)
            prepared.append(_for_model(exchange, attention))
        found = self._model.step([exchange.turn for exchange in prepared])
        for item, exchange, beliefs in zip(batch, prepared, found, strict=True):
            result, item.context = advance(ontology, exchange, beliefs, self._min_confidence)
            item.results.append(result)
