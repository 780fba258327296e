"""Time a turn beside SUMBT's network, and `dst track` from a cold process. Run it on a quiet machine.

python -m benchmarks.speed [--multiwoz FOLDER]
"""

import os
import subprocess
import sys
import time
from collections.abc import Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path
from statistics import median, quantiles
from tempfile import TemporaryDirectory
from typing import Annotated

import typer

from ontology_store import OntologyStore
from ontology_store.encoder import default_encoder
from ontology_store.files.formats import read_file
from tracker import Tracker, load_model
from tracker.corpora import read_corpus
from tracker.dialogue import Corpus, Dialogue
from tracker.dialogue_files import read_dialogues
from tracker.exchange import exchanges, system_text

_ROOT = Path(__file__).parent.parent
_DIALOGUES = 60
_SUMBT_SLOTS = 30
_COLD_RUNS = 7


def _corpus(multiwoz: Path | None) -> Corpus:
    if multiwoz:
        return read_corpus("multiwoz", multiwoz, "test")
    cases = _ROOT / "data" / "cases"
    return Corpus(read_file(cases / "ontology.json").ontology, tuple(read_dialogues(cases / "cases.jsonl")))


def _time_updates(tracker: Tracker, dialogues: Sequence[Dialogue]) -> Iterator[float]:
    for dialogue in dialogues:
        context = None
        for messages in exchanges(dialogue.turns):
            start = time.perf_counter()
            context = tracker.update(context, system=system_text(messages), user=messages[-1].text).context
            yield time.perf_counter() - start


def _time_sumbt(turns: Sequence[Sequence[int]], threads: int) -> list[float]:
    from benchmarks.sumbt_network import time_turns

    return time_turns(turns, _SUMBT_SLOTS, threads)


def _summary(seconds: Sequence[float]) -> str:
    return f"median {1000 * median(seconds):.1f} ms, p95 {1000 * quantiles(seconds, n=20)[-1]:.1f} ms"


def _compare_turns(corpus: Corpus, threads: int) -> None:
    dialogues, tokenizer = corpus.dialogues[:_DIALOGUES], default_encoder().tokenizer
    turns = [tokenizer.encode(system_text(m), m[-1].text).ids for d in dialogues for m in exchanges(d.turns)]
    with TemporaryDirectory() as folder, OntologyStore(Path(folder) / "dst.db") as store:
        store.import_ontology(corpus.ontology)
        tracker = Tracker(store, load_model(threads=threads))
        ours = list(_time_updates(tracker, dialogues))
        start = time.perf_counter()
        tracker.track(dialogues)
        batched = len(turns) / (time.perf_counter() - start)
    # In a process of its own, because torch and FAISS cannot share one on every platform.
    with ProcessPoolExecutor(1, get_context("spawn")) as pool:
        theirs = pool.submit(_time_sumbt, turns, threads).result()
    print(f"{len(turns)} turns of a median {median(map(len, turns)):.0f} tokens, on {threads} threads")
    print(
        f"dst, {len(corpus.ontology.slots)} slots: {_summary(ours)}; {batched:.0f} turns a second in a batch"
    )
    print(f"SUMBT's network, {_SUMBT_SLOTS} slots: {_summary(theirs)}")
    print(f"dst is {median(theirs) / median(ours):.1f} times faster")


def _run(folder: str, *arguments: str) -> tuple[float, float]:
    """A command's seconds, and its peak resident megabytes."""
    start = time.perf_counter()
    command = [sys.executable, "-m", "cli.main", *arguments]
    process = subprocess.Popen(command, cwd=folder, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        raise SystemExit(f"dst {' '.join(arguments)} failed. Is the package installed?")
    return time.perf_counter() - start, usage.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)


def _cold_starts() -> None:
    with TemporaryDirectory() as folder:
        (Path(folder) / "dialogue.json").write_text((_ROOT / "examples" / "dialogue.json").read_text())
        for case in ("with no store", "with a store"):
            seconds, megabytes = zip(
                *(_run(folder, "track", "dialogue.json") for _ in range(_COLD_RUNS)), strict=True
            )
            print(f"Cold `dst track` {case}: median {median(seconds):.2f} s, peak {max(megabytes):.0f} MB")
            _run(folder, "ontology", "add-value", "restaurant-food", "korean")


def main(
    multiwoz: Annotated[
        Path | None, typer.Option(help="Take turns from its test split, not data/cases.")
    ] = None,
    threads: int = 2,
) -> None:
    # First, since a child's peak memory starts from its parent's.
    _cold_starts()
    _compare_turns(_corpus(multiwoz), threads)


if __name__ == "__main__":
    typer.run(main)
