"""The one door to ONNX Runtime."""

import os
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

# Official builds send telemetry unless this is set before their first import.
os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")

import onnxruntime

Array = NDArray[Any]

# A turn's matrices are too small to keep more threads busy.
_MAX_THREADS = 4


class Graph:
    """A graph exported without its weights, joined with them here.

    BERT_sv and the turn encoder thus share one graph, and weights stay in safetensors.
    """

    def __init__(self, path: Path, weights: Mapping[str, Array], threads: int | None = None) -> None:
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = threads or min(os.cpu_count() or 1, _MAX_THREADS)
        # Threads spin between the operators of one run, which is quicker than waking, and never after it.
        options.add_session_config_entry("session.force_spinning_stop", "1")
        # Shapes differ from turn to turn, so a memory plan would seldom be used twice.
        options.enable_mem_pattern = False
        options.log_severity_level = 4
        # The runtime reads this memory without owning it, so it must outlive the session's creation.
        values = [onnxruntime.OrtValue.ortvalue_from_numpy(w.astype(np.float32)) for w in weights.values()]
        options.add_external_initializers(list(weights), values)
        self._session = onnxruntime.InferenceSession(path, options, providers=["CPUExecutionProvider"])
        self._inputs = [item.name for item in self._session.get_inputs()]

    def __call__(self, inputs: Mapping[str, Array]) -> Sequence[Array]:
        outputs: Sequence[Array] = self._session.run(None, {name: inputs[name] for name in self._inputs})
        return outputs
