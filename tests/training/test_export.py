from random import Random

import numpy as np
import pytest
import torch
from safetensors.numpy import load_file
from transformers import AutoModel

from ontology_store import encoder
from tracker.models.description import SHIPPED, WEIGHTS
from tracker.models.hybrid.runtime import BatchedEncoder, OnnxNetwork, weights_of
from tracker.models.hybrid.signatures import OUTPUTS
from tracker.training.hybrid.export import export, export_bert, load_network
from tracker.training.hybrid.sampling import Batches
from tracker.training.hybrid.step import forward


@pytest.mark.parametrize("afresh", [False, True], ids=["shipped", "exported again"])
def test_onnx_runtime_gives_what_the_torch_network_gives(stage, source, tmp_path, afresh):
    network, stream = load_network(stage, SHIPPED).eval(), Batches([source], 5, 0)
    if afresh:
        export(network, stage, stream[0][:2], tmp_path, 1.0)
    exported = OnnxNetwork(tmp_path if afresh else SHIPPED, stage.encoder)
    for size in (1, 3, 5):
        with torch.no_grad():
            done, _, _ = forward(network, stage, stream[size][:size], 0, Random(0))
        expected = {name: done[name] for name in done.tensors}
        for call in OUTPUTS.keys() - {"encode"}:
            found = exported.run(call, expected)
            for name in OUTPUTS[call]:
                np.testing.assert_allclose(found[name], expected[name], atol=2e-3, rtol=1e-3, err_msg=name)
        real = expected["mask"] == 1
        rounded, exact = exported.encode(expected)["states"][real], expected["states"][real]
        cosines = np.vecdot(rounded, exact) / np.linalg.norm(rounded, axis=1) / np.linalg.norm(exact, axis=1)
        assert cosines.mean() > 0.985
        assert cosines.min() > 0.9


def test_the_encoder_for_a_gpu_gives_what_torch_gives(stage, source):
    """Run here on the CPU: the graph is the same."""
    with torch.no_grad():
        done, _, _ = forward(
            load_network(stage, SHIPPED).eval(), stage, Batches([source], 3, 0)[0], 0, Random(0)
        )
    lengths = done["mask"].sum(axis=1)
    windows = [(done["words"][row, :n], done["sides"][row, :n]) for row, n in enumerate(lengths)]
    encoded = BatchedEncoder(weights_of("encode", load_file(SHIPPED / WEIGHTS)))(windows)
    for row, states in enumerate(encoded):
        np.testing.assert_allclose(states, done["states"][row, : lengths[row]], atol=2e-3)


@pytest.mark.parametrize("afresh", [False, True], ids=["shipped", "exported again"])
def test_bert_sv_gives_the_published_encoders_vectors(stage, tmp_path, monkeypatch, afresh):
    if afresh:
        export_bert(stage, tmp_path / "bert.onnx")
        monkeypatch.setattr(encoder, "GRAPH", tmp_path / "bert.onnx")
    texts = ["korean", "the part of town where a hotel is"]
    published = AutoModel.from_pretrained(stage.encoder.folder)
    for text, vector in zip(texts, encoder.Encoder().encode(texts), strict=True):
        with torch.no_grad():
            mean = published(torch.tensor([stage.encoder.tokenizer.encode(text).ids])).last_hidden_state.mean(
                1
            )[0]
        np.testing.assert_allclose(vector, mean / mean.norm(), atol=5e-4)
