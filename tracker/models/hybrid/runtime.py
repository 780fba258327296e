"""The default model's network on ONNX Runtime."""

from collections.abc import Iterator, Mapping
from pathlib import Path

import numpy as np
from safetensors.numpy import load_file

from ontology_store.device import on_gpu
from ontology_store.encoder import GRAPH, Encoder
from ontology_store.errors import ModelError
from ontology_store.runtime import Array, Graph
from tracker.models.description import WEIGHTS
from tracker.models.hybrid.quantising import quantised
from tracker.models.hybrid.scene import Inputs, padded
from tracker.models.hybrid.signatures import OUTPUTS

# The encoder was pretrained and tuned on turns no longer than this.
WINDOW = 224
_OVERLAP = 48

Window = tuple[Array, Array]
"""Word embeddings, and the side that each is on."""


def weights_of(part: str, weights: Mapping[str, Array]) -> dict[str, Array]:
    return {name.removeprefix(f"{part}."): w for name, w in weights.items() if name.startswith(f"{part}.")}


class QuantisedEncoder:
    """For a CPU. Activations share one scale, so each window runs alone, or its batch would change it."""

    def __init__(self, folder: Path, weights: Mapping[str, Array], threads: int | None) -> None:
        weights = weights_of("bert", weights)
        self._graph = Graph(folder / "encode.onnx", quantised(weights), threads)
        self._positions, self._sides = (
            weights[f"embeddings.{name}_embeddings.weight"].astype(np.float32)
            for name in ("position", "token_type")
        )

    def __call__(self, batch: list[Window]) -> list[Array]:
        embedded = (words + self._positions[: len(words)] + self._sides[sides] for words, sides in batch)
        return [self._graph({"embedded": item[None]})[0][0] for item in embedded]


class BatchedEncoder:
    """For a GPU: BERT_sv's graph, in full precision, with the tuned weights."""

    def __init__(self, weights: Mapping[str, Array]) -> None:
        self._graph = Graph(GRAPH, weights)

    def __call__(self, batch: list[Window]) -> list[Array]:
        words, sides = zip(*batch, strict=True)
        inputs = {"words": words, "sides": sides, "mask": list(map(np.ones_like, sides))}
        (states,) = self._graph({name: padded(item, max(map(len, sides))) for name, item in inputs.items()})
        return [row[: len(item)] for row, item in zip(states, sides, strict=True)]


def windows(length: int) -> Iterator[tuple[Array, int]]:
    """A turn's windows from first to last, each with [CLS], and how many of its first states go unused.

    They are laid from the end, so that the reply is whole.
    """
    stride = WINDOW - 1 - _OVERLAP
    for end in reversed(range(length, min(length - 1, _OVERLAP + 1), -stride)):
        start = max(1, end + 1 - WINDOW)
        yield np.concatenate([[0], np.arange(start, end)]), _OVERLAP // 2 if start > 1 else 0


class OnnxNetwork:
    def __init__(self, folder: Path, encoder: Encoder, threads: int | None = None) -> None:
        self._words, batched = encoder.word_embeddings, on_gpu()
        try:
            weights = load_file(folder / WEIGHTS)
            tuned = weights_of("encode", weights)
            self._encoder = BatchedEncoder(tuned) if batched else QuantisedEncoder(folder, tuned, threads)
            # These calls are many small operators, which one thread runs quicker than two.
            self._graphs = {
                call: Graph(folder / f"{call}.onnx", weights_of(call, weights), 1)
                for call in OUTPUTS.keys() - {"encode"}
            }
        except ModelError:
            raise
        except Exception as error:  # The runtime's errors share no narrower root.
            raise ModelError(
                f"The model in {folder} is incomplete or damaged. Copy or train it again."
            ) from error

    def run(self, call: str, known: Inputs) -> Inputs:
        """`known` with the call's outputs added."""
        return {**known, **dict(zip(OUTPUTS[call], self._graphs[call](known), strict=True))}

    def encode(self, tokens: Inputs) -> Inputs:
        ids, sides = tokens["ids"], tokens["sides"]
        lengths = tokens["mask"].sum(axis=1).tolist()
        laid = [(row, *window) for row, length in enumerate(lengths) for window in windows(length)]
        encoded = self._encoder([(self._words[ids[row, at]], sides[row, at]) for row, at, _ in laid])
        states = np.zeros((*ids.shape, self._words.shape[1]), np.float32)
        for (row, places, unused), window in zip(laid, encoded, strict=True):
            states[row, 0] = window[0]
            states[row, places[1 + unused :]] = window[1 + unused :]
        return {**tokens, "states": states}
