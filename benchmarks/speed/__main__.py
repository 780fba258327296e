"""Measure speed and memory at each size of ontology, beside SUMBT's network and Rasa.

Run it on a quiet machine.

python -m benchmarks.speed GEONAMES MULTIWOZ --stores FOLDER --out results.json [--rasa PYTHON]

GEONAMES is gzipped JSON Lines with `name`, `population` and `alternatenames`. The turns are MultiWOZ's test
split and the ontology is MultiWOZ's, with the places of its trains replaced by names from GeoNames.
"""

import json
import sys
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Annotated

import typer

from benchmarks.speed import commands, finding, rivals
from benchmarks.speed.places import read_names
from benchmarks.speed.plot import plot
from benchmarks.speed.stores import ORIGIN, sized_store, wide_store
from benchmarks.speed.turns import Figures, Timer
from ontology_store import OntologyStore
from tracker import Tracker, load_model
from tracker.corpora import read_corpus

_SIZES = (100, 100_000, 1_000_000)
_OWN_NAMES = 100_000
_NAMES_SAID = 1000
_BATCHED_DIALOGUES = 500


def _measures(
    paths: Mapping[int, Path],
    names: Sequence[str],
    timer: Timer,
    multiwoz: Path,
    rasa: Path | None,
    threads: int,
) -> dict[str, Callable[[], Figures]]:
    loaded = load_model(threads=threads)
    stores = {size: OntologyStore(path, create=False) for size, path in paths.items()}
    trackers = {size: Tracker(store, loaded) for size, store in stores.items()}
    least, dialogues = min(paths), timer.dialogues

    def each(measure: Callable[[int], Figures]) -> Callable[[], Figures]:
        return lambda: {str(size): measure(size) for size in paths}

    def by_slots() -> Figures:
        both = stores[least], OntologyStore(wide_store(paths[least].parent, paths[least]))
        return timer.compare({str(len(store.snapshot().slots)): Tracker(store, loaded) for store in both})

    def against_sumbt() -> Figures:
        every = read_corpus("multiwoz", multiwoz, "test").dialogues[:_BATCHED_DIALOGUES]
        return rivals.against_sumbt(trackers[least], paths[least], timer, every, threads)

    def against_rasa() -> Figures:
        models = paths[least].with_name("rasa")
        return rivals.against_rasa(rasa, models, multiwoz, trackers, timer, names) if rasa else {}

    return {
        "sumbt": against_sumbt,
        "rasa": against_rasa,
        "size": lambda: timer.compare({str(size): tracker for size, tracker in trackers.items()}),
        "slots": by_slots,
        "turn-number": lambda: timer.by_turn_number(trackers[least]),
        "own-values": lambda: timer.with_own_values(trackers[least], names[least:]),
        "names": each(
            lambda n: finding.names_found(stores[n].snapshot(), trackers[n], names[:n], _NAMES_SAID)
        ),
        "false-places": each(lambda n: finding.false_places(trackers[n], dialogues)),
        "recall": each(lambda n: finding.recall(stores[n].snapshot(), names[:n], dialogues)),
        "starter": lambda: commands.cold_start(None),
        "cold": each(lambda n: commands.cold_start(paths[n])),
        "add": each(lambda n: timer.add_to_turn(paths[n], trackers[n])),
        "commands": each(lambda n: commands.ontology_commands(paths[n], ORIGIN)),
    }


def main(
    geonames: Path,
    multiwoz: Path,
    stores: Annotated[Path, typer.Option(help="Where stores are built, and found by later runs.")],
    out: Annotated[Path, typer.Option(help="A JSON file, with a plot beside it. Measures not run are kept.")],
    size: Annotated[list[int] | None, typer.Option(help=f"Repeat it. By default {_SIZES}.")] = None,
    only: Annotated[list[str] | None, typer.Option(help="A measure to run, or `build`. Repeat it.")] = None,
    dialogues: Annotated[int, typer.Option(min=10)] = 150,
    rasa: Annotated[Path | None, typer.Option(help="A Python that has Rasa 3.6 installed.")] = None,
    threads: int = 2,
) -> None:
    sizes = sorted(size or _SIZES)
    corpus, names = read_corpus("multiwoz", multiwoz, "test"), read_names(geonames, max(*sizes, _OWN_NAMES))
    results: Figures = json.loads(out.read_text()) if out.exists() else {}

    def keep(name: str, figures: Figures) -> None:
        results[name] = results.get(name, {}) | figures
        out.write_text(json.dumps(results, indent=2) + "\n")
        print(name, json.dumps(figures), file=sys.stderr)

    stores.mkdir(parents=True, exist_ok=True)
    paths = {}
    for count in sizes:
        paths[count], cost = sized_store(stores, corpus.ontology, names[:count])
        if cost:
            keep("import", {str(count): cost})
    timer = Timer(corpus.dialogues[:dialogues])
    measures = _measures(paths, names, timer, multiwoz, rasa, threads)
    if unknown := set(only or ()) - {"build", *measures}:
        raise typer.BadParameter(f"No measure {min(unknown)}. Choose from: {', '.join(measures)}.")
    for name, measure in measures.items():
        if not only or name in only:
            keep(name, measure())
    if "size" in results:
        plot(results, out.with_suffix(".png"))


if __name__ == "__main__":
    typer.run(main)
