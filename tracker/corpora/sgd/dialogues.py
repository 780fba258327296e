"""SGD's frames as messages with states, mentions, acts and intents."""

from pathlib import Path
from typing import Any

from ontology_store.schema import Slot
from tracker.corpora.labels import load_json
from tracker.corpora.sgd.frames import raw_dialogues
from tracker.corpora.sgd.services import Services, label
from tracker.corpora.sgd.spans import Said, locate
from tracker.dialogue import Act, Corpus, Dialogue, Mention, Message, Role

_OFFERS = ("OFFER", "CONFIRM", "REQUEST")
_USER_ACTS = {
    "INFORM": Act("inform"),
    "AFFIRM": Act("affirm"),
    "AFFIRM_INTENT": Act("affirm"),
    "NEGATE": Act("negate"),
    "NEGATE_INTENT": Act("negate"),
    "THANK_YOU": Act("thank"),
    "GOODBYE": Act("bye"),
}


def read_sgd(folder: Path, split: str) -> Corpus:
    services = Services(load_json(folder / split / "schema.json"))
    dialogues = tuple(_dialogue(entry, services) for entry in raw_dialogues(folder / split))
    return Corpus(services.ontology(), dialogues)


def _dialogue(entry: Any, services: Services) -> Dialogue:
    history = _History(services)
    turns = tuple(history.user(t) if t["speaker"] == "USER" else history.system(t) for t in entry["turns"])
    topic = entry["turns"][0]["frames"][0]["service"]
    # Several services do the same job, and no words tell which of them a dialogue is with.
    return Dialogue(turns, entry["dialogue_id"], domains=tuple(entry["services"]), topic=topic)


class _History:
    """One dialogue so far. A frame holds one service's state, so the other services' are carried along."""

    def __init__(self, services: Services) -> None:
        self._services = services
        self._state: dict[str, str] = {}
        self._intents: dict[str, str] = {}
        self._offers: dict[str, str] = {}
        self._canonical: dict[str, str] = {}
        """Every wording so far with its canonical form, the latest last."""

    def system(self, turn: Any) -> Message:
        values = self._hear(turn)
        self._offers = {said.slot.id: said.value for said in values if said.act in ("OFFER", "CONFIRM")}
        mentions = [
            Mention(said.slot.id, said.value, *span, "offered" if said.act in _OFFERS else "ignored")
            for said, span in locate(turn, values)
        ]
        acts = tuple(act for act in self._requests(turn) if act.slot)
        return Message("system", turn["utterance"], acts=acts, mentions=_in_order(mentions))

    def user(self, turn: Any) -> Message:
        values = self._hear(turn)
        standing = self._state | self._offers
        wordings = self._update(turn)
        mentions = []
        for said, span in locate(turn, values):
            stored = said.act in ("INFORM", "SELECT") and said.words in wordings.get(said.slot.id, ())
            role: Role = "stored" if stored else "ignored"
            mentions.append(
                Mention(said.slot.id, self._state[said.slot.id] if stored else said.value, *span, role)
            )
        informed = (said.slot.id for said in values if said.act == "INFORM")
        changes = any(slot in standing and standing[slot] != self._state.get(slot) for slot in informed)
        return Message(
            "user",
            turn["utterance"],
            acts=self._user_acts(turn, changes),
            state=self._state,
            intent=self._new_intent(turn),
            mentions=_in_order(mentions),
        )

    def _hear(self, turn: Any) -> list[Said]:
        values = []
        for frame in turn["frames"]:
            for action in frame["actions"]:
                slot = self._services.slots.get(f"{frame['service']}-{action['slot']}")
                for words, canonical in zip(action["values"], action["canonical_values"], strict=True):
                    self._canonical.pop(words, None)
                    self._canonical[words] = canonical
                    if slot:
                        self._services.count(slot, words, canonical)
                        values.append(Said(action["act"], slot, words, label(slot, words, canonical)))
        return values

    def _update(self, turn: Any) -> dict[str, list[str]]:
        """Takes in the turn's frames, and returns every wording that they give for each slot."""
        wordings = {
            slot: variants
            for frame in turn["frames"]
            for name, variants in frame["state"]["slot_values"].items()
            if (slot := f"{frame['service']}-{name}") in self._services.slots
        }
        slots, framed = self._services.slots, {frame["service"] for frame in turn["frames"]}
        state = {slot: value for slot, value in self._state.items() if slots[slot].domain not in framed}
        state |= {slot: self._choose(slots[slot], variants) for slot, variants in wordings.items()}
        if state != self._state:
            self._state = state
        return wordings

    def _choose(self, slot: Slot, variants: list[str]) -> str:
        """A new wording of the held value is no change of state. Otherwise the latest wording wins."""
        labels = {words: label(slot, words, self._canonical.get(words, words)) for words in variants}
        if self._state.get(slot.id) in labels.values():
            return self._state[slot.id]
        return labels[next((words for words in reversed(self._canonical) if words in labels), variants[0])]

    def _requests(self, turn: Any) -> list[Act]:
        asked = (
            f"{frame['service']}-{action['slot']}"
            for frame in turn["frames"]
            for action in frame["actions"]
            if action["act"] == "REQUEST"
        )
        return [Act("request", slot if slot in self._services.slots else None) for slot in asked]

    def _user_acts(self, turn: Any, changes: bool) -> tuple[Act, ...]:
        names = (action["act"] for frame in turn["frames"] for action in frame["actions"])
        acts = dict.fromkeys(
            [*(_USER_ACTS[name] for name in names if name in _USER_ACTS), *self._requests(turn)]
        )
        # Bots commit on a yes, so one with a reservation does not count.
        if changes or Act("negate") in acts:
            acts.pop(Act("affirm"), None)
        return tuple(acts)

    def _new_intent(self, turn: Any) -> str | None:
        stated = None
        for frame in turn["frames"]:
            service, intent = frame["service"], frame["state"]["active_intent"]
            if intent not in ("NONE", self._intents.get(service)):
                stated = f"{service}-{intent}"
            self._intents[service] = intent
        return stated


def _in_order(mentions: list[Mention]) -> tuple[Mention, ...]:
    return tuple(sorted(dict.fromkeys(mentions), key=lambda mention: mention.start))
