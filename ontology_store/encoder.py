"""BERT_sv: the frozen sentence encoder that turns each domain, slot, intent and value into a vector."""

import hashlib
import os
from collections.abc import Sequence
from functools import cache, cached_property
from pathlib import Path

import numpy as np
from safetensors import SafetensorError, safe_open
from tokenizers import Tokenizer

from ontology_store.errors import ModelError
from ontology_store.lookup import Vectors
from ontology_store.runtime import Array, Graph

NAME = "sentence-transformers/all-MiniLM-L6-v2"
REVISION = "1110a243fdf4706b3f48f1d95db1a4f5529b4d41"
FILES = ("config.json", "model.safetensors", "tokenizer.json")
GRAPH = Path(__file__).with_name("bert.onnx")
WORD_EMBEDDINGS = "embeddings.word_embeddings.weight"

_NOT_IN_GRAPH = (WORD_EMBEDDINGS, "embeddings.position_ids", "pooler.")
_MAX_TOKENS = 128
_BATCH = 32


def _from_hub() -> Path:
    # Imported here because a user who names a folder need not pay for it.
    import huggingface_hub

    cached = [huggingface_hub.try_to_load_from_cache(NAME, file, revision=REVISION) for file in FILES]
    if all(isinstance(path, str) for path in cached):
        return Path(str(cached[0])).parent
    try:
        # Asked first because it fails at once, where a download would retry for half a minute.
        huggingface_hub.get_hf_file_metadata(huggingface_hub.hf_hub_url(NAME, FILES[0], revision=REVISION))
        paths = [huggingface_hub.hf_hub_download(NAME, file, revision=REVISION) for file in FILES]
    except Exception as error:  # The hub client lets its HTTP library's errors through.
        raise ModelError(
            f"Cannot download the encoder {NAME} ({type(error).__name__}). It is fetched once, so check "
            f"the connection and retry, or set DST_ENCODER to a folder with its {', '.join(FILES)}."
        ) from error
    return Path(paths[0]).parent


def for_plain_text(tokenizer: Tokenizer) -> Tokenizer:
    tokenizer.no_padding()
    tokenizer.no_truncation()
    # A user who types "[SEP]" has typed text.
    tokenizer.encode_special_tokens = True
    return tokenizer


class Encoder:
    """Mean-pooled unit vectors. Nothing is fetched or loaded before it is needed."""

    pooling = "mean"
    dimension = 384

    def __init__(self, folder: Path | None = None) -> None:
        self._named_folder = folder

    @cached_property
    def folder(self) -> Path:
        if self._named_folder is None:
            return _from_hub()
        if missing := [file for file in FILES if not (self._named_folder / file).is_file()]:
            raise ModelError(
                f"The encoder folder {self._named_folder} lacks {', '.join(missing)}. Copy them from {NAME}."
            )
        return self._named_folder

    @cached_property
    def fingerprint(self) -> str:
        """Names the weights and the pooling. Stored vectors and trained models are tied to it."""
        # The last layer's output norm changes under any fine-tuning, and is quick to read.
        sample = self._read("encoder.layer.5.output.LayerNorm.bias")
        return hashlib.sha256(sample.tobytes() + self.pooling.encode()).hexdigest()[:16]

    @cached_property
    def tokenizer(self) -> Tokenizer:
        return for_plain_text(Tokenizer.from_file(str(self.folder / "tokenizer.json")))

    @cached_property
    def word_embeddings(self) -> Vectors:
        return self._read(WORD_EMBEDDINGS)

    def encode(self, texts: Sequence[str]) -> Vectors:
        """One row a text. Rounded to half precision, so that a vector is the same before and after SQL."""
        tokens = [encoding.ids[:_MAX_TOKENS] for encoding in self.tokenizer.encode_batch_fast(list(texts))]
        order = sorted(range(len(texts)), key=lambda i: len(tokens[i]))
        vectors = np.empty((len(texts), self.dimension), np.float32)
        for start in range(0, len(order), _BATCH):
            rows = order[start : start + _BATCH]
            vectors[rows] = self._encode_batch([tokens[i] for i in rows]).astype(np.float16)
        return vectors

    def _encode_batch(self, tokens: Sequence[Sequence[int]]) -> Array:
        ids = np.zeros((len(tokens), len(tokens[-1])), np.int64)
        mask = np.zeros_like(ids)
        for row, sequence in enumerate(tokens):
            ids[row, : len(sequence)] = sequence
            mask[row, : len(sequence)] = 1
        (states,) = self._graph({"words": self.word_embeddings[ids], "sides": mask * 0, "mask": mask})
        pooled = (states * mask[..., None]).sum(axis=1)
        unit: Array = pooled / np.linalg.norm(pooled, axis=1, keepdims=True)
        return unit

    @cached_property
    def _graph(self) -> Graph:
        with self._open() as file:
            names = [name for name in file.keys() if not name.startswith(_NOT_IN_GRAPH)]  # noqa: SIM118
        return Graph(GRAPH, {f"bert.{name}": self._read(name) for name in names})

    def _read(self, name: str) -> Array:
        with self._open() as file:
            if name not in file.keys():  # noqa: SIM118
                raise ModelError(f"{self.folder} holds another kind of encoder than {NAME}.")
            tensor: Array = file.get_tensor(name)
            return tensor

    def _open(self) -> safe_open:
        path = self.folder / "model.safetensors"
        try:
            return safe_open(path, "numpy")
        except (OSError, SafetensorError) as error:
            raise ModelError(f"Cannot read {path}: {error}. Delete it and fetch {NAME} again.") from error


@cache
def default_encoder() -> Encoder:
    """The process's BERT_sv: the folder in `DST_ENCODER`, or else the hub's copy at a pinned revision."""
    folder = os.environ.get("DST_ENCODER")
    return Encoder(Path(folder) if folder else None)
