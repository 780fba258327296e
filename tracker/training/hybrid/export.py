"""Between the torch network and a model folder, which tracking loads without torch."""

import copy
from collections.abc import Sequence
from pathlib import Path
from random import Random

import torch

from ontology_store.encoder import GRAPH, NAME
from tracker.models.description import Description, read_description
from tracker.models.hybrid.network import Network
from tracker.models.hybrid.network.bert import Bert
from tracker.models.hybrid.quantising import quantised
from tracker.models.hybrid.scene import Stage
from tracker.models.hybrid.signatures import OUTPUTS
from tracker.models.torch_weights import load_weights, save_weights
from tracker.training.hybrid.encoder_graph import export_encoder
from tracker.training.hybrid.examples import Example
from tracker.training.hybrid.graphs import export_graph
from tracker.training.hybrid.step import arguments, forward


def export(
    network: Network, stage: Stage, sample: Sequence[Example], folder: Path, temperature: float
) -> None:
    """`sample` is any batch: the graphs are traced on it."""
    network = copy.deepcopy(network).cpu().eval()
    with torch.no_grad():
        traced, _, _ = forward(network, stage, sample, 1, Random(0))
    folder.mkdir(parents=True, exist_ok=True)
    for call in OUTPUTS.keys() - {"encode"}:
        inputs = arguments(network, call, traced.tensors)
        export_graph(getattr(network, call), inputs, OUTPUTS[call], folder / f"{call}.onnx")
    tuned = {name: weight.numpy() for name, weight in network.encode.bert.state_dict().items()}
    export_encoder(quantised(tuned), network.encode.bert.config, folder / "encode.onnx")
    save_weights(network, folder)
    Description(
        encoder=NAME,
        encoder_fingerprint=stage.encoder.fingerprint,
        pooling=stage.encoder.pooling,
        temperature=temperature,
    ).write(folder)


def export_bert(stage: Stage, path: Path = GRAPH) -> None:
    """Write again BERT_sv's graph. It changes only with `Bert`."""
    mask = torch.tensor([[1, 1, 1], [1, 1, 0]])
    inputs = {"words": torch.zeros(*mask.shape, stage.encoder.dimension), "sides": 0 * mask, "mask": mask}
    export_graph(Bert(stage.encoder.folder), inputs, OUTPUTS["encode"], path)


def load_network(stage: Stage, folder: Path | None) -> Network:
    """A trained model's network, or with no folder a new one on the pretrained encoder."""
    network = Network(stage.encoder.folder)
    if folder is not None:
        read_description(folder, stage.encoder)
        load_weights(network, folder)
    return network
