"""The choices that the paper leaves open, and what a trained model remembers of its data."""

from pathlib import Path
from typing import Literal

from pydantic import BaseModel, ConfigDict, Field, PositiveInt

from tracker.models.description import saved_options

Label = tuple[str, ...]
"""All that a slot holds: nothing, one value, or several in a list slot."""


class Options(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True)

    encoder: str | None = None
    """A BERT-like model's name on the hub, or its folder. By default, the store's own encoder."""
    pooling: Literal["mean", "cls"] = "mean"
    variant: Literal["sumbt", "slot_dependent", "rnn", "rnn_ontology"] = "sumbt"
    cell: Literal["gru", "lstm"] = "gru"
    distance: Literal["euclidean", "cosine"] = "euclidean"
    heads: PositiveInt = 4
    hidden: int = Field(default=300, ge=1, le=4096)
    dropout: float = Field(default=0.1, ge=0, lt=1)

    @property
    def classifies(self) -> bool:
        """Whether the output layer has a row for each value, so that no other value can be named."""
        return self.variant in ("rnn", "rnn_ontology")


class Trained(Options):
    labels: dict[str, tuple[Label, ...]]
    """For each slot, the labels that no list in the store will supply. For a classifier, all its classes."""


def read_options(folder: Path) -> Trained:
    return saved_options(Trained, folder)
