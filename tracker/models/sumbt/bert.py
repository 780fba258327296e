"""Any BERT-like encoder, and the tokens that it reads."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import torch
from tokenizers import Encoding, Tokenizer
from torch import Tensor, nn
from torch.nn.functional import pad
from torch.nn.utils.rnn import pad_sequence
from transformers import AutoConfig, AutoModel, AutoTokenizer
from transformers.utils import logging

from ontology_store.encoder import for_plain_text
from ontology_store.errors import ModelError
from ontology_store.names import printable
from tracker.models.layers import LENGTH_STEP

TOKENIZER = "tokenizer.json"
MASK = 2
"""A group of tokens holds their ids, their sides, and then their mask."""

_WINDOW = 256
_TOKENS_AT_ONCE = 640


@contextmanager
def _fetching(name: str) -> Iterator[None]:
    logging.set_verbosity_error()  # type: ignore[no-untyped-call]
    logging.disable_progress_bar()  # type: ignore[no-untyped-call]
    try:
        yield
    except Exception as error:  # The hub client and each kind of model fail in their own ways.
        cause = printable(str(error).partition("\n")[0])
        raise ModelError(f"Cannot load the encoder {printable(name)}: {cause}") from error


def read_tokenizer(name: str, trained: bool = False) -> Tokenizer:
    """With `trained`, `name` is a model's folder."""
    with _fetching(name):
        tokenizer: Tokenizer = (
            Tokenizer.from_file(str(Path(name, TOKENIZER)))
            if trained
            else AutoTokenizer.from_pretrained(name, trust_remote_code=False).backend_tokenizer
        )
    return for_plain_text(tokenizer)


class Bert(nn.Module):
    def __init__(self, name: str, dropout: float = 0, trained: bool = False) -> None:
        """With `trained`, `name` is a model's folder, and the weights are loaded afterwards."""
        super().__init__()
        with _fetching(name):
            config = AutoConfig.from_pretrained(name, trust_remote_code=False)
            # On a CPU, and at a turn's length, the fused kernel's backward pass is several times slower.
            how: dict[str, Any] = {
                "attn_implementation": "eager",
                "trust_remote_code": False,
                "dtype": torch.float32,
            }
            self.model = (
                AutoModel.from_config(config, **how)  # type: ignore[no-untyped-call]
                if trained
                else AutoModel.from_pretrained(name, config=config, use_safetensors=True, **how)
            )
        self.model.pooler = None
        # To train the word embeddings costs more than the rest of a step, and leaves unseen words behind.
        self.model.get_input_embeddings().requires_grad_(False)
        for layer in self.model.modules():
            if isinstance(layer, nn.Dropout):
                layer.p = dropout
        self.width: int = config.hidden_size
        self._has_sides = getattr(config, "type_vocab_size", 0) > 1

    def forward(self, tokens: Tensor) -> Tensor:
        """Equation 1. A text longer than the window is read in several."""
        states = []
        for ids, sides, mask in torch.split(tokens, _WINDOW, -1):
            inputs = {"token_type_ids": sides} if self._has_sides else {}
            states.append(self.model(input_ids=ids, attention_mask=mask, **inputs).last_hidden_state)
        return torch.cat(states, 1)


def as_tokens(encoding: Encoding) -> Tensor:
    """A row for each token: its id, its side, and 1."""
    return torch.tensor([encoding.ids, encoding.type_ids, encoding.attention_mask]).T


def by_length(texts: Sequence[Tensor], device: torch.device) -> tuple[list[Tensor], Tensor]:
    """Padded groups of like length, each [3, texts, tokens], and where each text is among them."""
    order = sorted(range(len(texts)), key=lambda n: len(texts[n]))
    groups: list[list[Tensor]] = [[]]
    for n in order:
        if groups[-1] and (len(groups[-1]) + 1) * len(texts[n]) > _TOKENS_AT_ONCE:
            groups.append([])
        groups[-1].append(texts[n])
    stacked = (pad_sequence(group, batch_first=True).permute(2, 0, 1) for group in groups)
    padded = [pad(group, (0, -group.shape[2] % LENGTH_STEP)).to(device) for group in stacked]
    return padded, torch.tensor(order, device=device).argsort()
