"""Measure all that depends on the ontology's size. Run it on a quiet machine.

python -m benchmarks.catalogue GEONAMES MULTIWOZ --stores FOLDER --out results.json

GEONAMES is gzipped JSON Lines with `name`, `population` and `alternatenames`. The turns are MultiWOZ's test
split and the ontology is MultiWOZ's, with the places of its trains replaced by names from GeoNames.
"""

import json
import sys
import time
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Annotated

import typer

from benchmarks.catalogue import commands, finding
from benchmarks.catalogue.places import read_names
from benchmarks.catalogue.stores import ORIGIN, sized_store, wide_store
from benchmarks.catalogue.turns import Figures, Timer
from ontology_store import OntologyStore
from tracker import Tracker, load_model
from tracker.corpora import read_corpus

_SIZES = (100, 100_000, 1_000_000)
_OWN_NAMES = 100_000
_TURNS_A_DIALOGUE = 7


def _measures(
    paths: Mapping[int, Path], names: Sequence[str], timer: Timer, model: Path | None, threads: int
) -> dict[str, Callable[[], Figures]]:
    loaded = load_model(model, threads=threads)
    stores = {size: OntologyStore(path, create=False) for size, path in paths.items()}
    trackers = {size: Tracker(store, loaded) for size, store in stores.items()}
    least, dialogues = min(paths), timer.dialogues

    def each(measure: Callable[[int], Figures]) -> Callable[[], Figures]:
        return lambda: {str(size): measure(size) for size in paths}

    def by_slots() -> Figures:
        both = stores[least], OntologyStore(wide_store(paths[least].parent, paths[least]))
        return timer.compare({str(len(store.snapshot().slots)): Tracker(store, loaded) for store in both})

    said = _TURNS_A_DIALOGUE * len(dialogues)
    return {
        "size": lambda: timer.compare({str(size): tracker for size, tracker in trackers.items()}),
        "slots": by_slots,
        "turn-number": lambda: timer.by_turn_number(trackers[least]),
        "own-values": lambda: timer.with_own_values(trackers[least], names[least:]),
        "names": each(lambda n: finding.names_found(stores[n].snapshot(), trackers[n], names[:n], said)),
        "false-places": each(lambda n: finding.false_places(trackers[n], dialogues)),
        "recall": each(lambda n: finding.recall(stores[n].snapshot(), names[:n], dialogues)),
        "cold": each(lambda n: commands.cold_start(paths[n])),
        "add": each(lambda n: timer.add_to_turn(paths[n], trackers[n])),
        "commands": each(lambda n: commands.ontology_commands(paths[n], ORIGIN)),
    }


def main(
    geonames: Path,
    multiwoz: Path,
    stores: Annotated[Path, typer.Option(help="Where stores are built, and found by later runs.")],
    out: Annotated[Path, typer.Option(help="A JSON file. Measures that are not run keep their figures.")],
    size: Annotated[list[int] | None, typer.Option(help=f"Repeat it. By default {_SIZES}.")] = None,
    only: Annotated[list[str] | None, typer.Option(help="A measure to run, or `build`. Repeat it.")] = None,
    dialogues: Annotated[int, typer.Option(min=10)] = 150,
    model: Path | None = None,
    threads: int = 2,
    cpu_time: Annotated[
        bool, typer.Option(help="Time turns by the CPU's clock, for a busy machine.")
    ] = False,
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
    timer = Timer(corpus.dialogues[:dialogues], time.process_time if cpu_time else time.perf_counter)
    measures = _measures(paths, names, timer, model, threads)
    if unknown := set(only or ()) - {"build", *measures}:
        raise typer.BadParameter(f"No measure {min(unknown)}. Choose from: {', '.join(measures)}.")
    for name, measure in measures.items():
        if not only or name in only:
            keep(name, measure())


if __name__ == "__main__":
    typer.run(main)
