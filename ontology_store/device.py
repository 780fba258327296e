"""Where encoding, search and tracking run. It holds for the whole process and for those that it starts."""

import os

from ontology_store.errors import InvalidInputError
from ontology_store.names import quoted

VARIABLE = "DST_DEVICE"

# A turn's matrices are too small to keep more threads busy.
_MAX_THREADS = 4


def on_gpu() -> bool:
    device = os.environ.get(VARIABLE) or "cpu"
    if device not in ("cpu", "cuda"):
        raise InvalidInputError(f"{VARIABLE} is {quoted(device)}. Set it to cpu or cuda.")
    return device == "cuda"


def usual_threads(workers: int = 1) -> int:
    """A worker's share of the cores that this process may use, which in a container can be few."""
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    return max(1, min(cores // workers, _MAX_THREADS))
