"""The network's `score` call."""

import torch
from torch import Tensor, nn
from torch.nn.functional import dropout, normalize, softplus

from tracker.models.hybrid.candidates import Source
from tracker.models.hybrid.network.layers import ENCODED, WIDTH, Groups, mlp
from tracker.models.hybrid.scoring import CANDIDATE_FEATURES, PLACES, RANKS
from tracker.models.layers import coarsely, mean


class Scorer(nn.Module):
    """The joint model's candidate scorer, with SUMBT's distance among its inputs."""

    def __init__(self) -> None:
        super().__init__()
        self.source = nn.Embedding(len(Source), 2 * WIDTH)
        self.place = nn.Embedding(PLACES, WIDTH)
        self.features = mlp(CANDIDATE_FEATURES + 6, WIDTH, WIDTH)
        self.hidden = mlp(5 * WIDTH, 2 * WIDTH, WIDTH)
        self.score = mlp(2 * WIDTH, WIDTH, 2)
        self.choice = mlp(2 * ENCODED, 64, PLACES + len(RANKS))

    def forward(
        self,
        states: Tensor,
        sides: Tensor,
        row_turn: Tensor,
        read: Tensor,
        summary: Tensor,
        vector: Tensor,
        claims: Tensor,
        polarity: Tensor,
        sources: Tensor,
        places: Tensor,
        candidate_features: Tensor,
        candidate_vectors: Tensor,
        bias: Tensor,
        edges: Tensor,
        removes: Tensor,
        scored: Tensor,
        candidate_row: Tensor,
        candidate_members: Tensor,
        candidate_turn: Tensor,
        turn_candidates: Tensor,
    ) -> Tensor:
        row, rows = candidate_row, Groups(candidate_row, candidate_members)
        turns = Groups(candidate_turn, turn_candidates)
        row_turn, read, summary, vector, claims, polarity = (
            item.index_select(0, scored) for item in (row_turn, read, summary, vector, claims, polarity)
        )
        states, sides = (
            item.index_select(0, row_turn[row[turn_candidates[:, 0]]]) for item in (states, sides)
        )
        summary = dropout(summary, 0.1, self.training).index_select(0, row)
        source, query = self.source(sources).chunk(2, -1)
        near = turns.product(candidate_vectors, normalize(states, dim=-1).transpose(1, 2))
        claim = claims[..., 1].clamp(min=-6)[row]
        drawn = rows.product(query, read.transpose(1, 2)) / 32
        attention = (bias + 8 * near + 0.5 * claim + drawn).softmax(1)
        inside = rows.product(attention, read)
        has_span = (edges[:, :1] > 0).float()
        ends = read.flatten(0, 1)[row[:, None] * read.shape[1] + edges].sum(1) * has_span

        listed = (sources == Source.LISTED.value).float()
        distance = (vector[row] * candidate_vectors).sum(-1)
        behind = (distance - rows.maximum((distance + 2 * listed - 2)[:, None])[:, 0]) * listed
        claimed = (attention * claim).sum(1)
        in_reply = (near * sides[turns.group]).amax(1)
        measures = [
            4 * distance,
            8 * behind,
            4 * in_reply,
            4 * (attention * near).sum(1),
            claimed / 3,
            removes,
        ]
        own = self.features(torch.cat([2 * candidate_features, torch.stack(measures, -1)], -1))
        own = own + source + self.place(places)
        parts = torch.cat([summary, own * summary, own, inside, ends], -1)
        hidden = coarsely(self.hidden, parts)
        scores = self.score(torch.cat([hidden, rows.maximum(hidden) - hidden], -1))
        prior = 8 * behind + 0.5 * claimed * has_span[:, 0] + 3 * (sources == Source.KEEP.value)
        truth = (sources == Source.TRUE.value).float() - (sources == Source.FALSE.value).float()
        prior = prior + truth.abs() * (0.7 - softplus(-truth * polarity[row]))
        prior = prior + self._chosen(states, sides, turns.group, sources, places, candidate_features)
        result: Tensor = 2 * (scores[:, 0] * (1 - removes) + scores[:, 1] * removes) + prior
        return result

    def _chosen(
        self, states: Tensor, sides: Tensor, turn: Tensor, sources: Tensor, places: Tensor, features: Tensor
    ) -> Tensor:
        """Which of several options the reply picks. It is one choice for the turn, so that slots agree."""
        choice = 3 * self.choice(2 * torch.cat([states[:, 0], mean(states, sides)], -1))[turn]
        among_several = ((places > 1) & (sources <= Source.OFFER.value)).float()
        by_rank = (choice[:, PLACES:] * features[:, RANKS]).sum(1)
        chosen: Tensor = (choice.gather(1, places[:, None])[:, 0] + by_rank) * among_several
        return chosen
