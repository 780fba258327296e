"""The one door to ONNX Runtime."""

import os
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ontology_store.device import on_gpu, usual_threads
from ontology_store.errors import ModelError

# Official builds send telemetry unless this is set before their first import.
os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")

import onnxruntime

Array = NDArray[Any]

_CPU, _CUDA = "CPUExecutionProvider", "CUDAExecutionProvider"
_NO_GPU = (
    "ONNX Runtime finds no GPU. It needs an NVIDIA card, CUDA, and onnxruntime-gpu installed in place of "
    "onnxruntime. Or use --device cpu."
)


def check_device() -> None:
    if on_gpu() and _CUDA not in onnxruntime.get_available_providers():
        raise ModelError(_NO_GPU)


class Graph:
    """A graph exported without its weights, joined with them here, so that weights stay in safetensors."""

    def __init__(self, path: Path, weights: Mapping[str, Array], threads: int | None = None) -> None:
        check_device()
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = threads or usual_threads()
        # Threads spin between the operators of one run, which is quicker than waking, and never after it.
        options.add_session_config_entry("session.force_spinning_stop", "1")
        # Shapes differ from turn to turn, so a memory plan would seldom be used twice.
        options.enable_mem_pattern = False
        options.log_severity_level = 4
        # The runtime reads this memory without owning it, so it must outlive the session's creation.
        arrays = [w.astype(np.float32) if w.dtype == np.float16 else w for w in weights.values()]
        values = list(map(onnxruntime.OrtValue.ortvalue_from_numpy, arrays))
        options.add_external_initializers(list(weights), values)
        self._session = onnxruntime.InferenceSession(
            path,
            options,
            providers=[_CUDA if on_gpu() else _CPU],
            # On a CPU the fused operator takes three times as long as the two that it replaces.
            disabled_optimizers=["SkipLayerNormFusion"],
        )
        # The runtime falls back to the CPU in silence.
        if on_gpu() and _CUDA not in self._session.get_providers():
            raise ModelError(_NO_GPU)
        self._inputs = [item.name for item in self._session.get_inputs()]

    def __call__(self, inputs: Mapping[str, Array]) -> Sequence[Array]:
        outputs: Sequence[Array] = self._session.run(None, {name: inputs[name] for name in self._inputs})
        return outputs
