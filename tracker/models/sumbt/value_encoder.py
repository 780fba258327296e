"""BERT_sv for a model whose encoder or pooling is not the store's usual one."""

import hashlib
from collections.abc import Sequence
from functools import cache, cached_property

import numpy as np
import torch
from torch import Tensor
from torch.nn.functional import normalize

from ontology_store.encoder import Encoder, default_encoder
from ontology_store.lookup import Vectors
from tracker.models.layers import mean
from tracker.models.sumbt.bert import MASK, Bert, as_tokens, by_length, read_tokenizer
from tracker.models.sumbt.options import Options


def pooled(states: Tensor, mask: Tensor, pooling: str) -> Tensor:
    return states[:, 0] if pooling == "cls" else mean(states, mask)


class TorchEncoder(Encoder):
    """Equation 2. Its vectors are kept in SQL and searched by FAISS like those of the usual encoder."""

    def __init__(self, name: str, pooling: str) -> None:
        super().__init__()
        self.pooling = pooling
        self._bert = Bert(name).eval()
        self._tokenizer = read_tokenizer(name)
        self.dimension = self._bert.width

    @cached_property
    def fingerprint(self) -> str:
        *_, last = self._bert.parameters()
        sample = last.detach().numpy().tobytes()
        return hashlib.sha256(sample + f"torch {self.pooling}".encode()).hexdigest()[:16]

    @torch.inference_mode()
    def encode(self, texts: Sequence[str]) -> Vectors:
        if not texts:
            return np.empty((0, self.dimension), np.float32)
        tokens = [as_tokens(self._tokenizer.encode(text)) for text in texts]
        groups, places = by_length(tokens, torch.device("cpu"))
        vectors = torch.cat([pooled(self._bert(group), group[MASK], self.pooling) for group in groups])
        return normalize(vectors[places]).half().float().numpy()


def pretrained(options: Options) -> str:
    return options.encoder or str(default_encoder().folder)


def value_encoder(options: Options) -> Encoder:
    if (options.encoder, options.pooling) == (None, Encoder.pooling):
        return default_encoder()
    return _loaded(pretrained(options), options.pooling)


@cache
def _loaded(name: str, pooling: str) -> Encoder:
    return TorchEncoder(name, pooling)
