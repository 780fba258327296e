"""How often a value that was just added is found from words that share nothing with it.

python -m benchmarks.paraphrases
"""

from pathlib import Path

import typer
import yaml

from benchmarks.common import store_of
from ontology_store.encoder import default_encoder
from ontology_store.files.document import parse_ontology
from tracker import Tracker
from tracker.models.description import SHIPPED
from tracker.models.hybrid.model import HybridModel


def main(model: Path = SHIPPED) -> None:
    cases = yaml.safe_load(Path(__file__).with_suffix(".yaml").read_text("utf-8"))
    with store_of(parse_ontology(cases["ontology"]).ontology) as store:
        trackers = {
            "With FAISS and SUMBT's head": Tracker(store, HybridModel(model, default_encoder())),
            "Without them": Tracker(store, HybridModel(model, default_encoder(), nearest=0)),
        }
        found = dict.fromkeys(trackers, 0)
        for turn in cases["turns"]:
            store.add_value(turn["slot"], turn["value"])
            for name, tracker in trackers.items():
                state = tracker.update(system=turn.get("system"), user=turn["user"]).state
                found[name] += state.get(turn["slot"]) in (turn["value"], [turn["value"]])
    for name, count in found.items():
        print(f"{name}: {count} of {len(cases['turns'])}")


if __name__ == "__main__":
    typer.run(main)
