"""The network's `read` call."""

import torch
from torch import Tensor, nn
from torch.nn.functional import dropout, normalize

from tracker.models.hybrid.features import NAME, SLOT_FEATURES, TEXT, TOKEN_FEATURES
from tracker.models.hybrid.network.layers import ENCODED, WIDTH, BiGru, Groups, mirror, mlp
from tracker.models.hybrid.profiles import PROBE_GROUPS
from tracker.models.hybrid.signatures import ACTS
from tracker.models.hybrid.tagging import ROLES
from tracker.models.layers import coarsely, mean

HEADS = 4


class Reader(nn.Module):
    """Reads the turn once for each slot, while the slots compete for its words."""

    def __init__(self) -> None:
        super().__init__()
        self.token = nn.Linear(ENCODED, 2 * WIDTH)
        self.slot = nn.Linear(2 * ENCODED, 2 * WIDTH)
        self.kind = mlp(SLOT_FEATURES + len(ACTS), WIDTH, WIDTH)
        self.gist = nn.Linear(2 * ENCODED, WIDTH)
        self.features = nn.Linear(TOKEN_FEATURES + 3 * len(PROBE_GROUPS) + 2, WIDTH)
        self.norms = nn.ModuleList(nn.LayerNorm(WIDTH) for _ in range(3))
        self.first, self.second = BiGru(WIDTH), BiGru(WIDTH)
        self.mix = nn.Linear(3 * WIDTH + 2, WIDTH)
        self.early_claim = nn.Linear(WIDTH, 1)
        self.heads = nn.Linear(WIDTH, 1 + 3 + len(ROLES))
        self.back = nn.Linear(2 + len(ROLES), WIDTH)
        self.attend = nn.Linear(WIDTH, 2 * HEADS)
        self.output = nn.Linear(ENCODED, ENCODED, bias=False)
        nn.init.zeros_(self.output.weight)
        self.summarise = nn.Linear((HEADS + 1) * WIDTH, WIDTH)
        self.questions = mlp(2 * WIDTH, WIDTH, 2)
        self.reconsider = mlp(2 * WIDTH + 2, WIDTH, WIDTH)
        self.polarity = mlp(2 * WIDTH + ENCODED + 2, WIDTH, 1)
        self.stirred = mlp(2 * WIDTH + 2, WIDTH, 1)
        self.name = nn.Linear(ENCODED, ENCODED)
        nn.init.eye_(self.name.weight)
        self.likeness = nn.Linear(12, WIDTH)

    def forward(
        self,
        states: Tensor,
        mask: Tensor,
        probes: Tensor,
        contrast: Tensor,
        slot_features: Tensor,
        token_features: Tensor,
        acts: Tensor,
        sides: Tensor,
        row_turn: Tensor,
        row_members: Tensor,
        row_kind: Tensor,
        kind_members: Tensor,
    ) -> tuple[Tensor, ...]:
        slots, peers, row_mask = Groups(row_turn, row_members), Groups(row_kind, kind_members), mask[row_turn]
        unit, opposite = normalize(states, dim=-1), mirror(row_mask)
        kind = self.kind(torch.cat([slot_features, 2 * acts.sigmoid()[row_turn]], -1))
        x = self._condition(states, probes, contrast, slots) + kind[:, None]
        named = normalize(coarsely(self.name, states), dim=-1)
        x = x + self._compare(unit, probes, token_features, slots, peers)
        x = x + self._match(named, probes, contrast, slots, peers)
        x = self._thinned(self.norms[0](x))
        x = x + coarsely(self.first, x, opposite)
        early = slots.compete(self.early_claim(x) - 3)
        rivals = [x, slots.maximum(x) - x, _claim_features(early), peers.maximum(x) - x]
        x = x + coarsely(self.mix, torch.cat(rivals, -1)).tanh()
        x = self._thinned(self.norms[1](x))
        x = x + coarsely(self.second, x, opposite)
        claim, tags, roles = self.heads(x).split([1, 3, len(ROLES)], -1)
        claim = slots.compete(claim - 3 + 0.5 * early.clamp(min=-6))
        tags = tags + torch.cat([torch.zeros_like(claim), claim, claim], -1).clamp(min=-8)
        roles = roles.log_softmax(-1)
        x = self.norms[2](x + self.back(torch.cat([_claim_features(claim), 2 * (roles + claim).exp()], -1)))

        attention = self.attend(x).transpose(1, 2) + 1e4 * (row_mask[:, None] - 1)
        summary = self.summarise(torch.cat([(attention[:, :HEADS].softmax(2) @ x).flatten(1), kind], -1))
        gist = self.gist(dropout(torch.cat([states[:, 0], mean(states, sides)], -1), 0.2, self.training))
        summary, questions = self._summary(summary + gist[row_turn], slots)
        vector = self._sumbt(attention[:, HEADS:] + claim.clamp(min=-8).transpose(1, 2), unit, slots)
        claimed = (claim[..., 0].clamp(min=-5) + 1e4 * (sides[row_turn] - 1)).softmax(1)[:, None]
        words = torch.cat([claimed @ x, 2 * slots.product(claimed, states)], -1)[:, 0]
        polarity = self._polarity(summary, words, acts[row_turn], questions[:, :1])
        claims = torch.cat([early, claim], -1)
        peaks = (claim.exp() * torch.stack([sides, mask - sides], -1)[row_turn]).amax(1)
        stirred = 4 * self.stirred(torch.cat([summary, words[:, :WIDTH], 3 * peaks], -1))[:, 0]
        return x, summary, vector, tags.log_softmax(-1), roles, questions, claims, polarity, stirred, named

    def _thinned(self, x: Tensor) -> Tensor:
        """Dropout of the same features at every token."""
        return x * dropout(torch.ones_like(x[:, :1]), 0.1) if self.training else x

    def _polarity(self, summary: Tensor, words: Tensor, acts: Tensor, asked: Tensor) -> Tensor:
        """The logit of true against false. It starts from the user's yes or no, if the slot was asked."""
        reply = acts[:, [ACTS.index("affirm"), ACTS.index("negate")]].sigmoid() * asked.exp()
        learnt: Tensor = self.polarity(torch.cat([summary, words, 3 * reply], -1))[:, 0]
        return 2 * learnt + 3 * (reply[:, 0] - reply[:, 1])

    def _compare(
        self, unit: Tensor, probes: Tensor, features: Tensor, slots: Groups, peers: Groups
    ) -> Tensor:
        """Each token's likeness to the slot, and how far that falls short of a rival's."""
        cosines = torch.split(slots.product(probes, unit.transpose(1, 2)), list(PROBE_GROUPS), 1)
        near = torch.cat([part.amax(1, keepdim=True) for part in cosines], 1).transpose(1, 2)
        both = torch.cat([near, features[..., NAME : TEXT + 1]], -1)
        behind = [2 * (near - slots.maximum(near)), 2 * (both - peers.maximum(both))]
        compared: Tensor = self.features(3 * torch.cat([features, 2 * near, *behind], -1))
        return compared

    def _match(self, named: Tensor, probes: Tensor, contrast: Tensor, slots: Groups, peers: Groups) -> Tensor:
        """`named` is each token's guess at the description of its slot. How well does that fit this one?"""
        own = torch.cat([2 * contrast[:, None], probes[:, : sum(PROBE_GROUPS[:3])]], 1)
        cosines = slots.product(own, named.transpose(1, 2))
        near = torch.cat([cosines[:, :3], cosines[:, 3:].amax(1, keepdim=True)], 1).transpose(1, 2)
        behind = [near - group.maximum(near) for group in (slots, peers)]
        matched: Tensor = self.likeness(6 * torch.cat([near, *behind], -1))
        return matched

    def _condition(self, states: Tensor, probes: Tensor, contrast: Tensor, slots: Groups) -> Tensor:
        query = dropout(10 * torch.cat([probes[:, 0], 2 * contrast], -1), 0.3, self.training)
        if self.training:
            # With its vector hidden, a slot must be found by the features, which hold in any domain.
            query = query * (torch.rand_like(states[:, 0, :1]) > 0.2)[slots.group]
        gate, shift = self.slot(query)[:, None].chunk(2, -1)
        plain, gated = (part.index_select(0, slots.group) for part in self.token(states).chunk(2, -1))
        conditioned: Tensor = plain + gated * gate + 0.3 * shift
        return conditioned

    def _summary(self, summary: Tensor, slots: Groups) -> tuple[Tensor, Tensor]:
        """Also whether the system asked for the slot, and whether the user asks about it."""
        summary = summary.tanh()
        both = torch.cat([summary, slots.maximum(summary) - summary], -1)
        asked, requested = self.questions(both).chunk(2, -1)
        asked = slots.compete(4 * asked - 2)
        summary = summary + self.reconsider(torch.cat([both, _claim_features(asked)], -1))
        return summary, torch.cat([asked, 4 * requested - 4], -1)

    def _sumbt(self, attention: Tensor, unit: Tensor, slots: Groups) -> Tensor:
        """SUMBT's multi-head attention over the encoder's states, giving a point in BERT_sv's space."""
        own_part = torch.eye(HEADS, device=unit.device).repeat_interleave(ENCODED // HEADS, 1)
        joined = (slots.product(attention.softmax(2), unit) * own_part).sum(1)
        return normalize(joined + 0.1 * self.output(joined), dim=-1)


def _claim_features(log_p: Tensor) -> Tensor:
    return torch.cat([2 * log_p.exp(), log_p.clamp(min=-6) / 3], -1)
