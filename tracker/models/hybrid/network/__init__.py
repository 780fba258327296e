"""The default model's network in torch: four calls, each exported as one ONNX graph.

No weight belongs to a domain, slot or value. They come in as BERT_sv's vectors.
"""

from pathlib import Path

from torch import nn

from tracker.models.hybrid.network.bert import Bert
from tracker.models.hybrid.network.reader import Reader
from tracker.models.hybrid.network.router import Router
from tracker.models.hybrid.network.scorer import Scorer


class Network(nn.Module):
    def __init__(self, encoder_folder: Path) -> None:
        super().__init__()
        self.encode = Bert(encoder_folder)
        self.route = Router()
        self.read = Reader()
        self.score = Scorer()
