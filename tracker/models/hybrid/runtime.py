"""The default model's network on ONNX Runtime."""

from pathlib import Path

import numpy as np
from safetensors.numpy import load_file

from ontology_store.encoder import GRAPH, Encoder
from ontology_store.errors import ModelError
from ontology_store.runtime import Array, Graph
from tracker.models.description import WEIGHTS
from tracker.models.hybrid.scene import Inputs
from tracker.models.hybrid.signatures import OUTPUTS

# The encoder was pretrained and tuned on turns no longer than this.
WINDOW = 224
_OVERLAP = 48


class OnnxNetwork:
    def __init__(self, folder: Path, encoder: Encoder, threads: int | None = None) -> None:
        self._words = encoder.word_embeddings
        try:
            weights = load_file(folder / WEIGHTS)
            self._graphs = {
                call: Graph(
                    GRAPH if call == "encode" else folder / f"{call}.onnx",
                    {
                        name.removeprefix(f"{call}."): w
                        for name, w in weights.items()
                        if name.startswith(call)
                    },
                    # The other calls are many small operators, which one thread runs quicker than two.
                    threads if call == "encode" else 1,
                )
                for call in OUTPUTS
            }
        except Exception as error:  # The runtime's errors share no narrower root.
            raise ModelError(
                f"The model in {folder} is incomplete or damaged. Copy or train it again."
            ) from error

    def run(self, call: str, known: Inputs) -> Inputs:
        """`known` with the call's outputs added."""
        return {**known, **dict(zip(OUTPUTS[call], self._graphs[call](known), strict=True))}

    def encode(self, tokens: Inputs) -> Inputs:
        """Turns that fit the window are encoded together. A longer one is read in windows, alone."""
        fits = tokens["mask"].sum(axis=1) <= WINDOW
        states = np.zeros((*tokens["ids"].shape, self._words.shape[1]), np.float32)
        if fits.any():
            states[fits, :WINDOW] = self._states({name: item[fits, :WINDOW] for name, item in tokens.items()})
        for row in np.flatnonzero(~fits):
            # Last window first, so that the reply is whole; each keeps [CLS], and overlaps the one before.
            for end in range(int(tokens["mask"][row].sum()), 1, 1 + _OVERLAP - WINDOW):
                places = np.r_[0, max(1, end + 1 - WINDOW) : end]
                window = self._states({name: item[row, places][None] for name, item in tokens.items()})[0]
                unread = ~states[row, places].any(axis=1)
                unread[1 : 1 + (_OVERLAP // 2 if places[1] > 1 else 0)] = False
                states[row, places[unread]] = window[unread]
        return {**tokens, "states": states}

    def _states(self, tokens: Inputs) -> Array:
        return self._graphs["encode"]({**tokens, "words": self._words[tokens["ids"]]})[0]
