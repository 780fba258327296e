"""The turn encoder in ONNX Runtime's fused 8-bit operators, which torch's exporter cannot write."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from onnx import NodeProto, TensorProto, helper, numpy_helper

from ontology_store.runtime import Array
from tracker.training.hybrid.graphs import OPSET, write_without_weights

_FUSED = ("BiasGelu", "DynamicQuantizeMatMul", "MultiHeadAttention")


def export_encoder(weights: Mapping[str, Array], config: Any, path: Path) -> None:
    """`weights` are those that `quantised` gives, and `config` is the transformer's."""
    nodes: list[NodeProto] = []

    def node(kind: str, *inputs: str, outputs: int = 1, **attributes: Any) -> list[str]:
        names = [f"{kind}.{len(nodes)}.{n}" for n in range(outputs)]
        nodes.append(
            helper.make_node(kind, inputs, names, domain="com.microsoft" * (kind in _FUSED), **attributes)
        )
        return names

    def linear(x: list[str], name: str, biased: bool = True) -> list[str]:
        bias = ("", f"{name}.bias") if biased else ()
        return node("DynamicQuantizeMatMul", *x, f"{name}.weight", f"{name}.scale", *bias)

    def norm(x: list[str], name: str) -> list[str]:
        return node("LayerNormalization", *x, f"{name}.weight", f"{name}.bias", epsilon=config.layer_norm_eps)

    x = norm(["embedded"], "embeddings.LayerNorm")
    for layer in (f"encoder.layer.{n}" for n in range(config.num_hidden_layers)):
        parts = node("Split", *linear(x, f"{layer}.attention.self"), outputs=3, axis=-1, num_outputs=3)
        attended = node("MultiHeadAttention", *parts, num_heads=config.num_attention_heads)
        x = node("Add", *x, *linear(attended, f"{layer}.attention.output.dense"))
        x = norm(x, f"{layer}.attention.output.LayerNorm")
        inner = f"{layer}.intermediate.dense"
        wide = node("BiasGelu", *linear(x, inner, biased=False), f"{inner}.bias")
        x = norm(node("Add", *x, *linear(wide, f"{layer}.output.dense")), f"{layer}.output.LayerNorm")

    shape = (1, "tokens", config.hidden_size)
    ends = [[helper.make_tensor_value_info(name, TensorProto.FLOAT, shape)] for name in ("embedded", *x)]
    tensors = [numpy_helper.from_array(weight, name) for name, weight in weights.items()]
    opsets = [helper.make_opsetid("", OPSET), helper.make_opsetid("com.microsoft", 1)]
    graph = helper.make_graph(nodes, "encode", ends[0], ends[1], tensors)
    write_without_weights(helper.make_model(graph, opset_imports=opsets, ir_version=9), path)
