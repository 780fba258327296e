"""Load a trained model once for the whole process."""

from functools import cache
from pathlib import Path

from ontology_store.encoder import default_encoder
from tracker.models.base import Model
from tracker.models.description import SHIPPED
from tracker.models.hybrid.model import HybridModel


def load_model(folder: str | Path | None = None, threads: int | None = None) -> Model:
    """The model that `dst train` wrote to a folder, or the shipped one. Give it to any number of trackers."""
    return _shipped(threads) if folder is None else HybridModel(Path(folder), default_encoder(), threads)


@cache
def _shipped(threads: int | None) -> Model:
    return HybridModel(SHIPPED, default_encoder(), threads)
