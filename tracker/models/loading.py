"""Load a trained model of any architecture."""

from functools import cache
from importlib.util import find_spec
from pathlib import Path

from ontology_store.encoder import Encoder, default_encoder
from ontology_store.errors import ModelError
from tracker.models.base import Model
from tracker.models.description import SHIPPED, read_description
from tracker.models.hybrid.model import HybridModel


def require_torch(purpose: str) -> None:
    if not all(map(find_spec, ("onnx", "torch", "transformers"))):
        raise ModelError(f'{purpose} needs the `train` extra. In a clone of dst, run: pip install ".[train]"')


def load_model(folder: str | Path | None = None, threads: int | None = None) -> Model:
    """The model that `dst train` wrote to a folder, or the shipped one. Give it to any number of trackers."""
    if folder is None:
        return _shipped(threads)
    architecture = read_description(Path(folder)).architecture
    if architecture == "hybrid":
        return HybridModel(Path(folder), default_encoder(), threads)
    require_torch(f"A {architecture} model")
    if architecture == "sumbt":
        from tracker.models.sumbt.model import SumbtModel

        return SumbtModel(Path(folder), threads)
    from tracker.models.joint.model import JointModel

    return JointModel(Path(folder), threads)


def as_model(model: Model | str | Path | None) -> Model:
    return load_model(model) if isinstance(model, str | Path | None) else model


def encoder_of(folder: str | Path | None) -> Encoder:
    """The BERT_sv that a store must be opened with for this model. Only SUMBT may have one of its own."""
    if folder is None or read_description(Path(folder)).architecture != "sumbt":
        return default_encoder()
    require_torch("A sumbt model")
    from tracker.models.sumbt.options import read_options
    from tracker.models.sumbt.value_encoder import value_encoder

    return value_encoder(read_options(Path(folder)))


@cache
def _shipped(threads: int | None) -> Model:
    return HybridModel(SHIPPED, default_encoder(), threads)
