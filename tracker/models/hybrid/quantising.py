"""The turn encoder's weights in 8 bits, made as a model is loaded, so that one copy serves training too."""

from collections.abc import Mapping

import numpy as np

from ontology_store.runtime import Array

# Seven bits, because with eight a processor without VNNI overflows its sums.
_LARGEST = 63
_ATTENTION = ("query", "key", "value")


def quantised(weights: Mapping[str, Array]) -> dict[str, Array]:
    """Each matrix gets a scale for each output. Those of a layer's query, key and value become one."""
    found = {}
    for name, weight in weights.items():
        owner, _, kind = name.rpartition(".")
        if owner.endswith(_ATTENTION[1:]) or owner.endswith("_embeddings"):
            continue
        if owner.endswith(_ATTENTION[0]):
            owner = owner.rpartition(".")[0]
            weight = np.concatenate([weights[f"{owner}.{part}.{kind}"] for part in _ATTENTION])
        weight = weight.astype(np.float32)
        if weight.ndim == 2:
            found[f"{owner}.scale"] = scale = np.abs(weight).max(axis=1).clip(min=1e-8) / _LARGEST
            weight /= scale[:, None]
            weight = np.ascontiguousarray(np.rint(weight, out=weight).astype(np.int8).T)
        found[f"{owner}.{kind}"] = weight
    return found
