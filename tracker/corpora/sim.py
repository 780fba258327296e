"""Google's simulated dialogues: Sim-R (restaurants), Sim-M (cinema tickets), or both."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import accumulate
from pathlib import Path
from typing import Any

from ontology_store.schema import Domain, Intent, Ontology, Slot
from tracker.corpora.labels import commonest_values, load_json
from tracker.dialogue import Act, Corpus, Dialogue, Mention, Message, Role

_DESCRIPTIONS = {"restaurant": "Find a restaurant or reserve a table", "movie": "Buy movie tickets"}
_SLOTS = {
    "restaurant": {
        "restaurant_name": "name of the restaurant",
        "category": "type of cuisine",
        "location": "town that the restaurant is in",
        "price_range": "how costly the restaurant is",
        "rating": "how well the restaurant is rated",
        "meal": "meal of the day",
        "num_people": "number of people in the party",
        "date": "day of the reservation",
        "time": "time of the reservation",
    },
    "movie": {
        "movie": "title of the movie",
        "theatre_name": "name of the movie theater",
        "num_tickets": "number of tickets",
        "date": "day of the showing",
        "time": "time of the showing",
    },
}
_INTENTS = {
    "restaurant": {"find_restaurant": "Find a restaurant", "reserve_restaurant": "Reserve a table"},
    "movie": {"buy_movie_tickets": "Buy movie tickets"},
}
_RESERVATION = {"num_people", "date", "time"}
_OFFERS = ("OFFER", "SELECT", "CONFIRM")
_USER_ACTS = {"greeting": "greet", "thank_you": "thank", "good_bye": "bye", "cant_understand": "repeat"}


def read_sim(folder: Path, split: str) -> Corpus:
    """`folder` is sim-R, sim-M or the parent of both."""
    parts = [folder] if (folder / "train.json").exists() else [folder / "sim-R", folder / "sim-M"]
    domains, dialogues = [], []
    for part in parts:
        training = load_json(part / "train.json")
        name = "movie" if training[0]["dialogue_id"].startswith("movie") else "restaurant"
        domains.append(_domain(name, training))
        entries = training if split == "train" else load_json(part / f"{split}.json")
        dialogues += [_dialogue(entry, name) for entry in entries]
    return Corpus(Ontology(tuple(domains)), tuple(dialogues))


def _domain(name: str, training: Sequence[Any]) -> Domain:
    """Every slot is an entity, since the labels are the words as said: "6 pm" is not "6:00 pm"."""
    said: dict[str, Counter[str]] = {slot: Counter() for slot in _SLOTS[name]}
    for label in (x for entry in training for turn in entry["turns"] for x in turn["dialogue_state"]):
        said[label["slot"]][label["value"]] += 1
    slots = (Slot(name, s, "entity", d, values=commonest_values(said[s])) for s, d in _SLOTS[name].items())
    intents = (Intent(name, *described) for described in _INTENTS[name].items())
    return Domain(name, _DESCRIPTIONS[name], tuple(slots), tuple(intents))


def _dialogue(entry: Any, domain: str) -> Dialogue:
    turns = []
    for number, turn in enumerate(entry["turns"]):
        if "system_utterance" in turn:
            turns.append(_system(turn, domain))
        intents = turn.get("user_intents") or ([] if number else [_evident_intent(entry, domain)])
        turns.append(_user(turn, domain, f"{domain}-{intents[0].lower()}" if intents else None))
    return Dialogue(tuple(turns), entry["dialogue_id"], topic=domain)


def _evident_intent(entry: Any, domain: str) -> str:
    """Some copies of Sim-R lack the intents. A dialogue has one, and its slots show which."""
    filled = {label["slot"] for turn in entry["turns"] for label in turn["dialogue_state"]}
    intents = list(_INTENTS[domain])
    return intents[-1] if filled & _RESERVATION else intents[0]


def _spans(utterance: Any) -> Iterator[tuple[str, str, int, int]]:
    """Each marked slot with its words and their place. The text is the tokens, parted by spaces."""
    starts = [0, *accumulate(len(token) + 1 for token in utterance["tokens"])]
    for span in sorted(utterance["slots"], key=lambda span: span["start"]):
        words = " ".join(utterance["tokens"][span["start"] : span["exclusive_end"]])
        yield span["slot"], words, starts[span["start"]], starts[span["exclusive_end"]] - 1


def _system(turn: Any, domain: str) -> Message:
    given, utterance = turn.get("system_acts", ()), turn["system_utterance"]
    offered = {(act["slot"], act["value"]) for act in given if act["type"] in _OFFERS and "value" in act}
    mentions = (
        Mention(f"{domain}-{slot}", words, start, end, "offered" if (slot, words) in offered else "ignored")
        for slot, words, start, end in _spans(utterance)
    )
    acts = tuple(_system_act(act, domain) for act in given)
    return Message("system", " ".join(utterance["tokens"]), acts=acts, mentions=tuple(mentions))


def _system_act(act: Any, domain: str) -> Act:
    name, slot = act["type"].lower(), f"{domain}-{act['slot']}" if "slot" in act else None
    return Act(name, options=({slot: act["value"]},)) if slot and "value" in act else Act(name, slot)


def _user(turn: Any, domain: str, intent: str | None) -> Message:
    state = {f"{domain}-{label['slot']}": label["value"] for label in turn["dialogue_state"]}
    names = dict.fromkeys(act["type"].lower() for act in turn["user_acts"])
    unwanted: Role = "refused" if "negate" in names else "ignored"
    mentions = []
    for name, words, start, end in _spans(turn["user_utterance"]):
        slot = f"{domain}-{name}"
        mentions.append(Mention(slot, words, start, end, "stored" if state.get(slot) == words else unwanted))
    acts = tuple(Act(_USER_ACTS.get(name, name)) for name in names)
    text = " ".join(turn["user_utterance"]["tokens"])
    return Message("user", text, acts=acts, state=state, intent=intent, mentions=tuple(mentions))
