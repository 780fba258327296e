"""The default model's network in torch: four calls, each exported as one ONNX graph.

No weight belongs to a domain, slot or value. They come in as BERT_sv's vectors.
"""

from pathlib import Path

import torch
from torch import Tensor, nn
from torch.nn.functional import dropout, normalize

from tracker.models.hybrid.bert import Bert
from tracker.models.hybrid.candidates import Source
from tracker.models.hybrid.features import SLOT_FEATURES, TOKEN_FEATURES
from tracker.models.hybrid.layers import BiGru, Groups, mlp
from tracker.models.hybrid.profiles import PROBE_GROUPS
from tracker.models.hybrid.routing import TOPIC_FEATURES
from tracker.models.hybrid.scoring import CANDIDATE_FEATURES, PLACES
from tracker.models.hybrid.signatures import ACTS
from tracker.models.hybrid.tagging import ROLES

ENCODED = 384
WIDTH = 128
HEADS = 4


def _mean(states: Tensor, mask: Tensor) -> Tensor:
    return (states * mask[..., None]).sum(1) / mask.sum(1, keepdim=True)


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
        user, system = _mean(states, sides), _mean(states, mask - sides)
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


class Reader(nn.Module):
    """Reads the turn once for each slot, while the slots compete for its words."""

    def __init__(self) -> None:
        super().__init__()
        self.token = nn.Linear(ENCODED, 2 * WIDTH)
        self.slot = nn.Linear(2 * ENCODED, 2 * WIDTH)
        self.kind = mlp(SLOT_FEATURES + len(ACTS), WIDTH, WIDTH)
        self.gist = nn.Linear(2 * ENCODED, WIDTH)
        self.features = nn.Linear(TOKEN_FEATURES + 2 * len(PROBE_GROUPS), WIDTH)
        self.norms = nn.ModuleList(nn.LayerNorm(WIDTH) for _ in range(3))
        self.first, self.second = BiGru(WIDTH), BiGru(WIDTH)
        self.mix = nn.Linear(2 * WIDTH + 2, WIDTH)
        self.early_claim = nn.Linear(WIDTH, 1)
        self.heads = nn.Linear(WIDTH, 1 + 3 + len(ROLES))
        self.back = nn.Linear(2 + len(ROLES), WIDTH)
        self.attend = nn.Linear(WIDTH, 2 * HEADS)
        self.output = nn.Linear(ENCODED, ENCODED, bias=False)
        nn.init.zeros_(self.output.weight)
        self.summarise = nn.Linear((HEADS + 1) * WIDTH, WIDTH)
        self.questions = mlp(2 * WIDTH, WIDTH, 2)
        self.reconsider = mlp(2 * WIDTH + 2, WIDTH, WIDTH)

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
    ) -> tuple[Tensor, ...]:
        slots, row_mask = Groups(row_turn, row_members), mask[row_turn]
        unit = normalize(states, dim=-1)
        kind = self.kind(torch.cat([slot_features, 2 * acts.sigmoid()[row_turn]], -1))
        x = self._condition(states, unit, probes, contrast, token_features, slots) + kind[:, None]
        x = self.norms[0](x) * dropout(torch.ones_like(x[:, :1]), 0.1, self.training)
        x = x + self.first(x, row_mask)
        early = slots.compete(self.early_claim(x) - 3)
        x = x + self.mix(torch.cat([x, slots.maximum(x) - x, _claim_features(early)], -1)).tanh()
        x = self.norms[1](x) * dropout(torch.ones_like(x[:, :1]), 0.1, self.training)
        x = x + self.second(x, row_mask)
        claim, tags, roles = self.heads(x).split([1, 3, len(ROLES)], -1)
        claim = slots.compete(claim - 3 + 0.5 * early.clamp(min=-6))
        tags = tags + torch.cat([torch.zeros_like(claim), claim, claim], -1).clamp(min=-8)
        roles = roles.log_softmax(-1)
        x = self.norms[2](x + self.back(torch.cat([_claim_features(claim), 2 * (roles + claim).exp()], -1)))

        attention = self.attend(x).transpose(1, 2) + 1e4 * (row_mask[:, None] - 1)
        summary = self.summarise(torch.cat([(attention[:, :HEADS].softmax(2) @ x).flatten(1), kind], -1))
        gist = self.gist(dropout(torch.cat([states[:, 0], _mean(states, sides)], -1), 0.2, self.training))
        summary, questions = self._summary(summary + gist[row_turn], slots)
        vector = self._sumbt(attention[:, HEADS:] + claim.clamp(min=-8).transpose(1, 2), unit, slots)
        return x, summary, vector, tags.log_softmax(-1), roles, questions, torch.cat([early, claim], -1)

    def _condition(
        self, states: Tensor, unit: Tensor, probes: Tensor, contrast: Tensor, features: Tensor, slots: Groups
    ) -> Tensor:
        cosines = torch.split(slots.product(probes, unit.transpose(1, 2)), list(PROBE_GROUPS), 1)
        near = torch.stack([part.max(1).values for part in cosines], 2)
        features = self.features(3 * torch.cat([features, 2 * near, 2 * (near - slots.maximum(near))], -1))
        query = dropout(10 * torch.cat([probes[:, 0], 2 * contrast], -1), 0.3, self.training)
        if self.training:
            # With its vector hidden, a slot must be found by the features, which hold in any domain.
            query = query * (torch.rand_like(states[:, 0, :1]) > 0.2)[slots.group]
        gate, shift = self.slot(query)[:, None].chunk(2, -1)
        plain, gated = (part.index_select(0, slots.group) for part in self.token(states).chunk(2, -1))
        conditioned: Tensor = plain + gated * gate + 0.3 * shift + features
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
        attended = slots.product(attention.softmax(2), unit).reshape(-1, HEADS, HEADS, ENCODED // HEADS)
        joined = torch.cat([attended[:, head, head] for head in range(HEADS)], -1)
        return normalize(joined + 0.1 * self.output(joined), dim=-1)


def _claim_features(log_p: Tensor) -> Tensor:
    return torch.cat([2 * log_p.exp(), log_p.clamp(min=-6) / 3], -1)


class Scorer(nn.Module):
    """The joint model's candidate scorer, with SUMBT's distance among its inputs."""

    def __init__(self) -> None:
        super().__init__()
        self.source = nn.Embedding(len(Source), 2 * WIDTH)
        self.place = nn.Embedding(PLACES, WIDTH)
        self.features = mlp(CANDIDATE_FEATURES + 6, WIDTH, WIDTH)
        self.hidden = mlp(5 * WIDTH, 2 * WIDTH, WIDTH)
        self.score = mlp(2 * WIDTH, WIDTH, 2)

    def forward(
        self,
        states: Tensor,
        sides: Tensor,
        row_turn: Tensor,
        read: Tensor,
        summary: Tensor,
        vector: Tensor,
        claims: Tensor,
        sources: Tensor,
        places: Tensor,
        candidate_features: Tensor,
        candidate_vectors: Tensor,
        bias: Tensor,
        edges: Tensor,
        removes: Tensor,
        candidate_row: Tensor,
        candidate_members: Tensor,
        turn_candidates: Tensor,
    ) -> Tensor:
        row, rows = candidate_row, Groups(candidate_row, candidate_members)
        turns = Groups(row_turn[row], turn_candidates)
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
        hidden = self.hidden(parts)
        scores = self.score(torch.cat([hidden, rows.maximum(hidden) - hidden], -1))
        prior = 8 * behind + 0.5 * claimed * has_span[:, 0] + 3 * (sources == Source.KEEP.value)
        result: Tensor = 2 * (scores[:, 0] * (1 - removes) + scores[:, 1] * removes) + prior
        return result


class Network(nn.Module):
    def __init__(self, encoder_folder: Path) -> None:
        super().__init__()
        self.encode = Bert(encoder_folder)
        self.route = Router()
        self.read = Reader()
        self.score = Scorer()
