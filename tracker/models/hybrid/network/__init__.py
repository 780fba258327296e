"""The default model's network in torch: four calls, each exported as one ONNX graph.

No weight belongs to a domain, slot or value. They come in as BERT_sv's vectors.
"""

from pathlib import Path

import torch
from torch import Tensor, nn
from torch.nn.functional import dropout, normalize, softplus

from tracker.models.hybrid.candidates import Source
from tracker.models.hybrid.features import NAME, SLOT_FEATURES, TEXT, TOKEN_FEATURES
from tracker.models.hybrid.network.bert import Bert
from tracker.models.hybrid.network.layers import ENCODED, WIDTH, BiGru, Groups, mean, mlp
from tracker.models.hybrid.network.reader import Reader
from tracker.models.hybrid.network.router import Router
from tracker.models.hybrid.network.scorer import Scorer
from tracker.models.hybrid.profiles import PROBE_GROUPS
from tracker.models.hybrid.routing import TOPIC_FEATURES
from tracker.models.hybrid.scoring import CANDIDATE_FEATURES, LAST, PLACES, SIZE
from tracker.models.hybrid.signatures import ACTS
from tracker.models.hybrid.tagging import ROLES


class Network(nn.Module):
    def __init__(self, encoder_folder: Path) -> None:
        super().__init__()
        self.encode = Bert(encoder_folder)
        self.route = Router()
        self.read = Reader()
        self.score = Scorer()
