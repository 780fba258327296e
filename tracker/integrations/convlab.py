"""A word-level tracker for ConvLab-3's `PipelineAgent`, which asks for these methods and no base class."""

from collections.abc import Mapping, Sequence
from copy import deepcopy
from itertools import takewhile
from pathlib import Path
from typing import Any

from ontology_store.errors import InvalidInputError
from ontology_store.lookup import Snapshot
from ontology_store.schema import DONTCARE, Domain, Ontology, Slot, SlotType, Value
from tracker.integrations.host_slots import domains_of, host_writes, name_key
from tracker.models.base import Model
from tracker.models.loading import as_model
from tracker.tracker import Pinned, Store, Tracker

BeliefState = dict[str, dict[str, str]]

CONTEXT = "dst_context"
"""A key of `state`, since an agent saves and restores nothing else of its tracker."""

_SILENCE = "null"
_BOOLEANS = {"true": "yes", "false": "no"}
_TRUTHS = {word: truth for truth, word in _BOOLEANS.items()}


class ConvLabTracker:
    """`belief_state` has every slot of the ontology, or else just those of `layout`, under its names.

    A trained policy needs the layout that it was trained on: the `state` of its data set's `ontology.json`.
    """

    def __init__(
        self,
        store: Store,
        model: Model | str | Path | None = None,
        min_confidence: float = 0,
        layout: Mapping[str, Mapping[str, object]] | None = None,
    ) -> None:
        self._store = store
        self._model = as_model(model)
        self._min_confidence = min_confidence
        self._layout = layout
        self.info_dict: dict[str, Any] = {}
        """The last turn's result, with confidences and evidence. The agent saves it after each turn."""
        self.init_session()

    def init_session(self) -> None:
        self.info_dict = {}
        self.state: dict[str, Any] = {
            "user_action": [],
            "system_action": [],
            "belief_state": self._blank(self._store.snapshot()),
            "booked": {},
            "request_state": {},
            "terminated": False,
            "history": [],
            CONTEXT: None,
        }

    def update(self, action: str) -> dict[str, Any]:
        """The system's words are read from `history`, which the agent keeps."""
        if not isinstance(action, str):
            raise InvalidInputError("dst reads words, not dialogue acts. Give the agent nlu=None.")
        if action != _SILENCE:
            self._track(_system_words(self.state["history"]), action)
        return self.state

    def update_turn(self, sys_utt: str | None, user_utt: str) -> dict[str, Any]:
        """For use without an agent, so this does add both to `history`."""
        self.state["history"] += [["sys", sys_utt or _SILENCE], ["user", user_utt]]
        return self.update(user_utt)

    def to_cache(self) -> dict[str, Any]:
        return deepcopy(self.state)

    def from_cache(self, state: dict[str, Any]) -> None:
        self.state = deepcopy(state)

    def _track(self, system: Sequence[str], user: str) -> None:
        ontology, context = self._store.snapshot(), self.state.get(CONTEXT)
        old, new = self.state["belief_state"], self._blank(ontology)
        places = _places(ontology, new)
        held = {slot.id: _texts(slot, old.get(d, {}).get(name)) for (d, name), slot in places.items()}
        turn = Tracker(Pinned(ontology), self._model, self._min_confidence).update(
            context,
            system=system,
            user=user,
            domains=domains_of(places.values()),
            **host_writes(ontology, context, held),
        )
        changed = {change.slot for change in turn.changes}
        for domain, values in new.items():
            values.update((name, text) for name, text in old.get(domain, {}).items() if name in values)
        for (domain, name), slot in places.items():
            if slot.id in changed:
                new[domain][name] = _written(slot, turn.state.get(slot.id))
        self.state.update({"belief_state": new, CONTEXT: dict(turn.context)})
        self.info_dict = turn.to_dict()

    def _blank(self, ontology: Snapshot) -> BeliefState:
        own = {name: [slot.name for slot in domain.slots] for name, domain in ontology.domains.items()}
        return {domain: dict.fromkeys(slots, "") for domain, slots in (self._layout or own).items()}


def convlab_ontology(tree: Mapping[str, Any]) -> Ontology:
    """The tracked slots of a data set's `ontology.json`, for `OntologyStore.import_ontology`."""

    def slot(domain: str, name: str) -> Slot:
        entry = tree["domains"][domain]["slots"][name]
        listed = entry.get("possible_values", ())
        values = tuple(Value(text) for text in listed if text.strip() not in ("", DONTCARE))
        kind: SlotType = "categorical" if entry["is_categorical"] else "entity"
        return Slot(domain, name.replace(" ", "_"), kind, entry["description"], values=values)

    return Ontology(
        tuple(
            Domain(domain, tree["domains"][domain]["description"], tuple(slot(domain, n) for n in names))
            for domain, names in tree["state"].items()
        )
    )


def _places(ontology: Snapshot, belief_state: BeliefState) -> dict[tuple[str, str], Slot]:
    slots = {name_key(name): slot for name, slot in ontology.slots.items()}
    names = [(domain, name) for domain in belief_state for name in belief_state[domain]]
    if not (places := {(d, name): slots[key] for d, name in names if (key := name_key(d + name)) in slots}):
        raise InvalidInputError("No slot of the belief state is in the store. Import its ontology first.")
    return places


def _system_words(history: Sequence[Sequence[object]]) -> list[str]:
    """What the system said since the user last spoke. An agent with no NLG leaves acts there, not words."""
    before = history[:-1] if history and history[-1][0] == "user" else history
    said = [text for _, text in takewhile(lambda entry: entry[0] == "sys", reversed(before))]
    return [text for text in reversed(said) if isinstance(text, str) and text != _SILENCE]


def _written(slot: Slot, value: str | list[str] | None) -> str:
    if isinstance(value, list):
        return "|".join(value)
    return _BOOLEANS.get(value, value) if value and slot.type == "boolean" else value or ""


def _texts(slot: Slot, written: object) -> list[str]:
    if not (text := str(written or "")):
        return []
    return text.split("|") if slot.multiple else [_TRUTHS.get(text, text) if slot.type == "boolean" else text]
