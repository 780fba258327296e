"""Write a torch module as an ONNX graph without weights, for `ontology_store.runtime.Graph`."""

import io
import warnings
from collections.abc import Mapping, Sequence
from pathlib import Path

import onnx
import torch
from onnx.external_data_helper import set_external_data

OPSET = 20


def export_graph(
    module: torch.nn.Module, inputs: Mapping[str, torch.Tensor], outputs: Sequence[str], path: Path
) -> None:
    """Every axis of every input is left free. Weights keep their names in `module.state_dict()`."""
    axes = {name: {axis: f"{name}_{axis}" for axis in range(item.dim())} for name, item in inputs.items()}
    buffer = io.BytesIO()
    with warnings.catch_warnings(action="ignore"):
        # Only this exporter keeps the weights' names, and a GRU's lengths.
        torch.onnx.export(
            module.eval(),
            tuple(inputs.values()),
            buffer,  # type: ignore[arg-type]
            input_names=list(inputs),
            output_names=list(outputs),
            dynamic_axes=axes,
            do_constant_folding=False,
            keep_initializers_as_inputs=True,  # Or weights that happen to be equal are merged.
            opset_version=OPSET,
            dynamo=False,
        )
    write_without_weights(onnx.load_from_string(buffer.getvalue()), path)


def write_without_weights(model: onnx.ModelProto, path: Path) -> None:
    weights = {weight.name for weight in model.graph.initializer}
    for item in [item for item in model.graph.input if item.name in weights]:
        model.graph.input.remove(item)
    for weight in model.graph.initializer:
        set_external_data(weight, "weights")
        weight.ClearField("raw_data")
    for node in model.graph.node:
        node.ClearField("doc_string")
    path.write_bytes(model.SerializeToString())
