"""Small torch layers that export to ONNX, and whose results do not depend on padding."""

from functools import cached_property

import torch
from torch import Tensor, nn
from torch.nn.functional import softplus

ENCODED = 384
WIDTH = 128

ABSENT = -1e4


def mlp(inputs: int, hidden: int, outputs: int) -> nn.Sequential:
    return nn.Sequential(nn.Linear(inputs, hidden), nn.GELU(), nn.Linear(hidden, outputs))


def take(items: Tensor, index: Tensor) -> Tensor:
    """`items[index]`: one operator when exported, but in torch its gradient is slow."""
    if torch.onnx.is_in_onnx_export():
        return items[index]
    return items.index_select(0, index.flatten()).reshape(*index.shape, *items.shape[1:])


def mirror(mask: Tensor) -> Tensor:
    """For each token of a padded batch, the flat place of its opposite within its row's own length."""
    ones = torch.ones_like(mask)
    return (ones.cumsum(0) - 1) * mask.shape[1] + (mask.sum(1, keepdim=True) - ones.cumsum(1)).clamp(min=0)


class BiGru(nn.Module):
    """Each row is turned round by `mirror`, which is quicker than packing and does the same."""

    def __init__(self, width: int) -> None:
        super().__init__()
        self.ahead = nn.GRU(width, width // 2, batch_first=True)
        self.behind = nn.GRU(width, width // 2, batch_first=True)

    def forward(self, x: Tensor, opposite: Tensor) -> Tensor:
        start = torch.zeros_like(x[None, :, 0, : self.ahead.hidden_size])
        behind = self.behind(take(x.flatten(0, 1), opposite), start)[0]
        return torch.cat([self.ahead(x, start)[0], take(behind.flatten(0, 1), opposite)], -1)


class Groups:
    """Items in groups of unequal size, as `scene.grouping` lays them out."""

    def __init__(self, group: Tensor, members: Tensor) -> None:
        self.group = group
        count = torch.ones_like(group).sum()
        self._absent = members == count
        # A group is padded with its first item, which leaves a maximum as it was.
        first = members[:, :1].minimum(count - 1)
        self._members = torch.where(self._absent, first, members)

    def table(self, items: Tensor, fill: float) -> Tensor:
        """One row for each group, padded with `fill`."""
        absent = self._absent[(...,) + (None,) * (items.dim() - 1)]
        return take(items, self._members).masked_fill(absent, fill)

    @cached_property
    def _places(self) -> Tensor:
        """Each item's flat place in the table."""
        position = torch.ones_like(self.group).cumsum(0) - 1 - self._members[:, 0][self.group]
        return self.group * self._members.shape[1] + position

    def product(self, items: Tensor, matrices: Tensor) -> Tensor:
        """Each item times its group's matrix, without a copy of that matrix for each item."""
        result = take(items, self._members).flatten(1, -2) @ matrices
        return take(result.reshape(-1, *items.shape[1:-1], matrices.shape[-1]), self._places)

    def maximum(self, items: Tensor) -> Tensor:
        """For each item, the maximum over its group."""
        return take(take(items, self._members).max(1).values, self.group)

    def compete(self, logits: Tensor) -> Tensor:
        """A log-softmax over each group and a "none" whose logit is 0."""
        return logits - take(softplus(self.table(logits, ABSENT).logsumexp(1)), self.group)
