"""The runs behind docs/papers.md: what each trains on, with which settings, and what it is scored on."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any


@dataclass(frozen=True, slots=True)
class Row:
    corpus: str
    """Both the format and the folder's name."""
    settings: Mapping[str, Any]
    also: tuple[str, ...] = ()
    """Other formats in the same folder to score on."""
    topics: tuple[str, ...] = ()
    """Domains whose dialogues are also scored apart."""
    unlist: float = 0.05


def _hybrid(steps: int, encoder_rate: float, rate: float) -> dict[str, Any]:
    return {"architecture": "hybrid", "steps": steps, "batch": 32, "encoder_rate": encoder_rate, "rate": rate}


def _woz_sumbt(**options: str) -> Row:
    return Row("woz", {"architecture": "sumbt", "steps": 800, "model": options})


_SIM = ("restaurant", "movie")
_SIM_NAMES = "movie-movie, movie-theatre_name, restaurant-restaurant_name"
_MULTIWOZ_SUMBT = {"steps": 9000, "batch": 4, "encoder_rate": 1.5e-4, "warm_up": 0.03, "model.dropout": 0}

ROWS = {
    "woz-hybrid": Row("woz", _hybrid(600, 6e-5, 5e-4)),
    "woz-sumbt": _woz_sumbt(),
    "woz-rnn": _woz_sumbt(variant="rnn"),
    "woz-rnn-ontology": _woz_sumbt(variant="rnn_ontology"),
    "woz-slot-dependent": _woz_sumbt(variant="slot_dependent"),
    "woz-sumbt-bert-base": _woz_sumbt(encoder="google-bert/bert-base-uncased", pooling="cls"),
    "woz-joint": Row("woz", {"architecture": "joint"}),
    "multiwoz-hybrid": Row("multiwoz", _hybrid(4000, 1e-4, 8e-4), ("multiwoz2.4",)),
    "multiwoz-sumbt": Row("multiwoz", {"architecture": "sumbt", **_MULTIWOZ_SUMBT}, ("multiwoz2.4",)),
    "sim-hybrid": Row(
        "sim", {**_hybrid(500, 6e-5, 5e-4), "model.names": _SIM_NAMES}, topics=_SIM, unlist=0.5
    ),
    "dstc2-hybrid": Row("dstc2", _hybrid(900, 1e-4, 8e-4)),
}
ROWS |= {
    f"{corpus}-{training}-{sampling}": Row(
        corpus,
        {"architecture": "joint", "steps": steps, "model": {"sampling": sampling, "separate": separate}},
        topics=topics,
    )
    for corpus, steps, topics in (("sim", 2500, _SIM), ("dstc2", 2500, ()))
    for training, separate in (("joint", False), ("separate", True))
    for sampling in ("none", "tags", "state", "both")
}
