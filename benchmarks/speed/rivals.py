"""A turn and a batch of them, beside SUMBT's network and Rasa on the same turns."""

import json
import time
from collections.abc import Mapping, Sequence
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.speed.commands import run
from benchmarks.speed.rasa_task import time_rasa
from benchmarks.speed.turns import Figures, Timer, spoken, summary
from ontology_store.encoder import default_encoder
from tracker import Tracker
from tracker.corpora import read_corpus
from tracker.dialogue import Dialogue

_SLOTS = 30
# It is slow, and its time depends on nothing but a turn's length.
_SUMBT_TURNS = 400
_CITIES = 100_000


def _time_sumbt(turns: Sequence[Sequence[int]], threads: int) -> Figures:
    from benchmarks.speed.sumbt_network import time_batches, time_turns

    batched = len(turns) / time_batches(turns, _SLOTS, threads)
    return {**summary(time_turns(turns, _SLOTS, threads)), "turns_a_second": round(batched, 1)}


def _batches(tracker: Tracker, store: Path, dialogues: Sequence[Dialogue]) -> Figures:
    """Turns a second. Those of the command count its start."""
    logs = [[{"speaker": m.speaker, "text": m.text} for m in dialogue.turns] for dialogue in dialogues]
    turns, start = len(list(spoken(dialogues))), time.perf_counter()
    tracker.track(logs)
    in_python = time.perf_counter() - start
    with TemporaryDirectory() as folder:
        (file := Path(folder, "logs.jsonl")).write_text("\n".join(json.dumps({"turns": log}) for log in logs))
        command = run(store, "track", str(file), "--json")["seconds"]
    return {"tracker.track": round(turns / in_python, 1), "dst track": round(turns / command, 1)}


def against_sumbt(
    tracker: Tracker, store: Path, timer: Timer, every: Sequence[Dialogue], threads: int
) -> Figures:
    tokenizer = default_encoder().tokenizer
    turns = [tokenizer.encode(words["system"], words["user"]).ids for words in spoken(timer.dialogues)]
    ours = timer.compare({"dst": tracker})["dst"]["all"] | _batches(tracker, store, every)
    # In a process of its own, because torch and FAISS cannot share one on every platform.
    with ProcessPoolExecutor(1, get_context("spawn")) as pool:
        return {"dst": ours, "sumbt": pool.submit(_time_sumbt, turns[:_SUMBT_TURNS], threads).result()}


def against_rasa(
    python: Path,
    models: Path,
    multiwoz: Path,
    trackers: Mapping[int, Tracker],
    timer: Timer,
    names: Sequence[str],
) -> Figures:
    """With the smallest store, and with that of 100,000 places if it is among the sizes."""
    training, figures = read_corpus("multiwoz", multiwoz, "train"), {}
    for size in sorted({min(trackers), _CITIES} & trackers.keys()):
        theirs = time_rasa(python, models, training, timer.dialogues, names[:size] if size == _CITIES else ())
        ours = timer.compare({"dst": trackers[size]})["dst"]["all"]
        figures[str(size)] = {"dst": ours, "rasa": summary(theirs)}
    return figures
