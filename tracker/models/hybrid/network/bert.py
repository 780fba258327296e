"""The transformer that BERT_sv and the turn encoder both are, in torch."""

from pathlib import Path

from safetensors.torch import load_file
from torch import Tensor, nn
from transformers import BertConfig, BertModel


class Bert(nn.Module):
    """Takes word embeddings, not ids: they stay frozen, so one copy outside the graph serves both uses."""

    def __init__(self, folder: Path) -> None:
        super().__init__()
        config = BertConfig.from_json_file(folder / "config.json")
        config.update({"vocab_size": 1, "attention_probs_dropout_prob": 0.0, "hidden_dropout_prob": 0.0})
        # On a CPU, and at a turn's length, the fused kernel's backward pass is several times slower.
        config._attn_implementation = "eager"
        self.bert = BertModel(config, add_pooling_layer=False)
        del self.bert.embeddings.word_embeddings
        pretrained = load_file(folder / "model.safetensors")
        self.bert.load_state_dict({name: pretrained[name] for name in self.bert.state_dict()})

    def forward(self, words: Tensor, sides: Tensor, mask: Tensor) -> Tensor:
        embedded = self.bert.embeddings(inputs_embeds=words, token_type_ids=sides)
        padding = (mask[:, None, None, :] - 1) * 1e4
        states: Tensor = self.bert.encoder(embedded, attention_mask=padding).last_hidden_state
        return states
