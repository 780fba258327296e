"""Training, which alone needs torch."""

from importlib.util import find_spec

from ontology_store.errors import ModelError

if not all(map(find_spec, ("onnx", "torch", "transformers"))):
    raise ModelError('Training needs the `train` extra. In a clone of dst, run: pip install ".[train]"')
