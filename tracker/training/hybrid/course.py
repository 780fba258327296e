"""The default model's part in a training run."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from random import Random
from typing import Any

import torch
from pydantic import BaseModel, ConfigDict

from ontology_store.encoder import default_encoder
from tracker.directives import check_known
from tracker.models.description import read_description
from tracker.models.hybrid.scene import Stage
from tracker.training.course import Attempt, Portion, within
from tracker.training.hybrid.export import export, load_network
from tracker.training.hybrid.sampling import Batches, Source
from tracker.training.hybrid.step import forward
from tracker.training.settings import Settings, checked

_EPOCHS = 12
_STEPS = (60, 3000)
# The share of turns whose system spans are the labelled ones falls to this, and stays there.
_LEAST_GOLD = 0.3


class Options(BaseModel):
    model_config = ConfigDict(extra="forbid")

    names: str = ""
    """Slots that hold titles or names, parted by commas. Made-up ones often stand in for theirs."""


class Course:
    def __init__(self, portions: Sequence[Portion], settings: Settings, start: Path | None) -> None:
        names = checked(Options, settings.model, "model.").names.replace(",", " ").split()
        check_known("slot", names, [slot for portion in portions for slot in portion.corpus.ontology.slots])
        self._settings = settings
        self._stage = stage = Stage(default_encoder())
        self.network = load_network(stage, start)
        sources = [Source(stage, p.corpus, p.share, p.unlist, p.rivals, names) for p in portions]
        self._batches = Batches(sources, settings.batch, settings.seed)

    @staticmethod
    def usual(turns: int, dialogues: int, start: Path | None) -> Mapping[str, Any]:
        batch = 16 if start else 24
        size = {"batch": batch, "steps": within(_EPOCHS * turns // batch, _STEPS)}
        if start is None:
            return {**size, "rate": 1.5e-3}
        return {
            **size,
            "encoder_rate": 4e-5,
            "rate": 4e-4,
            "temperature": read_description(start).temperature,
        }

    def attempt(self, step: int, random: Random) -> Attempt:
        batch, gold_share = self._batches[step], max(_LEAST_GOLD, 1 - 2 * step / self._settings.steps)
        _, parts, right = forward(self.network, self._stage, batch, gold_share, random)
        return Attempt(torch.stack(list(parts.values())).sum(), len(batch), right)

    def export(self, folder: Path) -> None:
        export(self.network, self._stage, self._batches[0][:4], folder, self._settings.temperature)
