"""A corpus as a task for `rasa_rival.py`, and that script run with Rasa's Python."""

import json
import re
import subprocess
from collections.abc import Iterator, Sequence
from itertools import islice
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from benchmarks.speed.stores import PLACES
from tracker.dialogue import Corpus, Dialogue, State, domain_of

# A small bot's worth. More would give Rasa a larger vocabulary, and no quicker a turn.
_EXAMPLES = 500


def time_rasa(
    python: Path, models: Path, training: Corpus, dialogues: Sequence[Dialogue], cities: Sequence[str] = ()
) -> list[float]:
    """The seconds of each user turn. A model is trained into `models` once for each corpus and `cities`."""
    with TemporaryDirectory() as scratch:
        (task := Path(scratch, "task.json")).write_text(json.dumps(rasa_task(training, dialogues, cities)))
        script = Path(__file__).with_name("rasa_rival.py")
        command = [str(part) for part in (python.absolute(), "-I", script, task, models.absolute())]
        seconds: list[float] = json.loads(subprocess.check_output(command, cwd=scratch))
    return seconds


def rasa_task(training: Corpus, dialogues: Sequence[Dialogue], cities: Sequence[str] = ()) -> dict[str, Any]:
    """`cities` replace the places of trains with one list, as in the stores of `benchmarks.speed`."""
    lookups = {
        slot.id: [form for value in slot.values for form in value.forms]
        for slot in training.ontology.slots.values()
        if slot.values and not (cities and slot.id in PLACES)
    }
    examples = (example for dialogue in training.dialogues for example in _examples(dialogue))
    return {
        "examples": list(islice(examples, _EXAMPLES)),
        "lookups": lookups | ({PLACES[0]: list(cities)} if cities else {}),
        "turns": [turn.text for dialogue in dialogues for turn in dialogue.turns if turn.speaker == "user"],
    }


def _examples(dialogue: Dialogue) -> Iterator[dict[str, object]]:
    """The entities are the new values that a turn spells out, and its intent is the domain that changes."""
    before: State = {}
    for turn in dialogue.turns:
        if turn.state is None:
            continue
        new = {slot: value for slot, value in turn.state.items() if value != before.get(slot)}
        intent = next((domain_of(slot) for slot in new), "other")
        yield {"text": turn.text, "intent": intent, "entities": list(_entities(turn.text, new))}
        before = turn.state


def _entities(text: str, new: State) -> Iterator[dict[str, object]]:
    slots = {value.lower(): slot for slot, value in new.items() if isinstance(value, str)}
    # One pattern, since Rasa refuses entities that overlap.
    spelt = "|".join(map(re.escape, sorted(slots, key=len, reverse=True)))
    for found in re.finditer(rf"(?<!\S)(?:{spelt})(?![\w:'-])", text.lower()) if slots else ():
        yield {"start": found.start(), "end": found.end(), "value": found[0], "entity": slots[found[0]]}
