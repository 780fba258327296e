"""The network's `route` call."""

import torch
from torch import Tensor, nn
from torch.nn.functional import dropout, normalize

from tracker.models.hybrid.network.layers import ENCODED, WIDTH, Groups, mlp
from tracker.models.hybrid.routing import TOPIC_FEATURES
from tracker.models.hybrid.signatures import ACTS
from tracker.models.layers import mean


class Router(nn.Module):
    """Scores domains and intents against their vectors, and the user's acts."""

    def __init__(self) -> None:
        super().__init__()
        self.query = nn.Linear(ENCODED, ENCODED, bias=False)
        nn.init.zeros_(self.query.weight)
        self.turn = mlp(2 * ENCODED, WIDTH, len(ACTS) + 5)
        self.topic = mlp(TOPIC_FEATURES + 8 + 4, 64, 32)
        self.rivals = mlp(64, 64, 2)

    def forward(
        self,
        states: Tensor,
        sides: Tensor,
        mask: Tensor,
        topic_vectors: Tensor,
        topic_features: Tensor,
        topic_turn: Tensor,
        turn_topics: Tensor,
        topic_group: Tensor,
        topic_members: Tensor,
    ) -> tuple[Tensor, Tensor, Tensor]:
        user, system = mean(states, sides), mean(states, mask - sides)
        about = self.turn(dropout(torch.cat([states[:, 0], user], -1), 0.1, self.training))
        pooled = normalize(torch.stack([system, user + 0.1 * self.query(user)], 2), dim=1)
        near = Groups(topic_turn, turn_topics).product(
            topic_vectors, normalize(states, dim=-1).transpose(1, 2)
        )
        peaks = [(near - 2 * (1 - side[topic_turn, None])).amax(2) for side in (mask - sides, sides)]
        likeness = 4 * torch.cat([(topic_vectors @ pooled[topic_turn]).flatten(1), *peaks], -1)
        hidden = self.topic(torch.cat([likeness, topic_features, about[topic_turn, -4:].tanh()], -1))
        best = Groups(topic_group, topic_members).maximum(hidden)
        logits = self.rivals(torch.cat([hidden, 2 * (hidden - best)], -1))
        is_intent = (topic_group % 2).float()
        topics = logits[:, 0] * (1 - is_intent) + (logits[:, 1] + 2 * likeness[:, 1]) * is_intent
        return topics, about[:, len(ACTS)], about[:, : len(ACTS)]
