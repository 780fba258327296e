from random import Random

import numpy as np
import pytest
import torch
from transformers import AutoModel

from ontology_store import encoder
from tracker.models.description import SHIPPED
from tracker.models.hybrid.runtime import OnnxNetwork
from tracker.models.hybrid.signatures import OUTPUTS
from tracker.training.export import export, export_bert, load_network
from tracker.training.sampling import batches
from tracker.training.step import forward


@pytest.mark.parametrize("afresh", [False, True], ids=["shipped", "exported again"])
def test_onnx_runtime_gives_what_the_torch_network_gives(stage, source, tmp_path, afresh):
    network, stream = load_network(stage, SHIPPED).eval(), batches([source], 5, 0, 0)
    if afresh:
        export(network, stage, next(stream)[:2], tmp_path, 1.0)
    exported = OnnxNetwork(tmp_path if afresh else SHIPPED, stage.encoder)
    for size in (1, 3, 5):
        with torch.no_grad():
            done, _, _ = forward(network, stage, next(stream)[:size], 0, False, Random(0))
        expected = {name: done[name] for name in done.tensors}
        for call, names in OUTPUTS.items():
            found = exported.run(call, expected)
            for name in names:
                np.testing.assert_allclose(found[name], expected[name], atol=2e-3, rtol=1e-3, err_msg=name)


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
