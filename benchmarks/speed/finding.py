"""What is found in a long list, and what is found that should not be."""

from collections.abc import Sequence
from random import Random

import numpy as np

from benchmarks.speed.places import with_typo
from benchmarks.speed.stores import DESTINATION, ORIGIN, PLACES
from benchmarks.speed.turns import Figures, spoken
from ontology_store.lookup import Snapshot, ValueList, Vectors
from ontology_store.text import loose_key
from tracker import Tracker
from tracker.dialogue import Dialogue
from tracker.exchange import exchanges, system_text
from tracker.slot_values import listed_form

_LOOKUPS = 2000
_QUERIES = 200
_AT = 10
_COMPARED_AT_ONCE = 10_000
_REQUESTS = (
    ("I need a train to {}", DESTINATION),
    ("Are there any trains from {} on Friday?", ORIGIN),
    ("I'm looking for a train going to {}, please", DESTINATION),
    ("Find me a train that leaves from {}", ORIGIN),
)


def _share(outcomes: Sequence[bool]) -> Figures:
    return {"count": len(outcomes), "share": round(sum(outcomes) / max(1, len(outcomes)), 4)}


def _looked_up(values: ValueList, text: str) -> str | None:
    key = loose_key(text)
    near = values.near_spelling([key]).get(key)
    form = listed_form(values, text) or (near[0] if near else None)
    return form.value if form else None


def names_found(ontology: Snapshot, tracker: Tracker, names: Sequence[str], turns: int) -> Figures:
    """By the list's own lookup, and as the state after a turn that says the name."""
    random = Random(0)
    wanted = random.choices(names, k=max(_LOOKUPS, turns))
    figures = {}
    for case, texts in (("as_listed", wanted), ("one_typo", [with_typo(name, random) for name in wanted])):
        pairs = list(zip(texts, wanted, strict=True))
        tracked = [
            tracker.update(user=request.format(text)).state.get(slot) == name
            for number, (text, name) in enumerate(pairs[:turns])
            for request, slot in [_REQUESTS[number % len(_REQUESTS)]]
        ]
        looked_up = [_looked_up(ontology.values(ORIGIN), text) == name for text, name in pairs]
        figures[case] = {"lookup": _share(looked_up), "tracked": _share(tracked)}
    return figures


def false_places(tracker: Tracker, dialogues: Sequence[Dialogue]) -> Figures:
    """Of the turns that say none of their dialogue's labelled places, those that set another."""
    outcomes: dict[str, list[bool]] = {"all": [], "trains": []}
    for dialogue, result in zip(dialogues, tracker.track(dialogues), strict=True):
        states = [message.state or {} for message in dialogue.turns]
        labelled = {loose_key(str(state[slot])) for state in states for slot in PLACES if slot in state}
        for messages, turn in zip(exchanges(dialogue.turns), result.turns, strict=True):
            words = loose_key(system_text(messages) + messages[-1].text)
            if not any(place in words for place in labelled):
                places = {loose_key(str(c.value)) for c in turn.changes if c.slot in PLACES and c.op == "set"}
                for group in ("all", "trains") if labelled else ("all",):
                    outcomes[group].append(bool(places - labelled))
    return {group: _share(found) for group, found in outcomes.items()}


def _queries(names: Sequence[str], dialogues: Sequence[Dialogue]) -> dict[str, list[str]]:
    random = Random(0)
    turns = random.choices([words["user"].split() for words in spoken(dialogues)], k=_QUERIES)
    return {
        "phrases": [
            " ".join(words[random.randrange(len(words)) :][: random.randint(2, 5)]) for words in turns
        ],
        "requests": [random.choice(_REQUESTS)[0].format(name) for name in random.choices(names, k=_QUERIES)],
        "typos": [with_typo(name, random) for name in random.choices(names, k=_QUERIES)],
    }


def _least_of_the_best(ontology: Snapshot, names: Sequence[str], queries: Vectors) -> Vectors:
    """For each query, the score of the last of its nearest names, by exact search."""
    best = np.empty((len(queries), 0), np.float32)
    for start in range(0, len(names), _COMPARED_AT_ONCE):
        scores = queries @ ontology.vectors(names[start : start + _COMPARED_AT_ONCE]).T
        best = np.partition(np.concatenate([best, scores], axis=1), -_AT, axis=1)[:, -_AT:]
    least: Vectors = best.min(axis=1)
    return least


def recall(ontology: Snapshot, names: Sequence[str], dialogues: Sequence[Dialogue]) -> Figures:
    """At 10, by kind of query. Counted by score, as names that differ only in accents have one vector."""
    kinds = _queries(names, dialogues)
    queries = ontology.vectors([text for texts in kinds.values() for text in texts])
    found = [
        (ontology.vectors([form.text for form in forms]) @ query >= least - 1e-6).sum() / _AT
        for query, least in zip(queries, _least_of_the_best(ontology, names, queries), strict=True)
        for forms in [ontology.values(ORIGIN).nearest(query, _AT)]
    ]
    by_kind = np.reshape(found, (len(kinds), -1)).mean(axis=1).round(4).tolist()
    return dict(zip(kinds, by_kind, strict=True))
