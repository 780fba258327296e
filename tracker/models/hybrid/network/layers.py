"""Small torch layers that export to ONNX, and whose results do not depend on padding."""

import torch
from torch import Tensor, nn

ENCODED = 384
WIDTH = 128

ABSENT = -1e4


def mean(states: Tensor, mask: Tensor) -> Tensor:
    return (states * mask[..., None]).sum(1) / mask.sum(1, keepdim=True)


def mlp(inputs: int, hidden: int, outputs: int) -> nn.Sequential:
    return nn.Sequential(nn.Linear(inputs, hidden), nn.GELU(), nn.Linear(hidden, outputs))


class BiGru(nn.Module):
    """Each row is turned round within its own length, which is quicker than packing and does the same."""

    def __init__(self, width: int) -> None:
        super().__init__()
        self.ahead = nn.GRU(width, width // 2, batch_first=True)
        self.behind = nn.GRU(width, width // 2, batch_first=True)

    def forward(self, x: Tensor, mask: Tensor) -> Tensor:
        position = torch.ones_like(mask).cumsum(1) - 1
        row_start = (torch.ones_like(mask).cumsum(0) - 1) * mask.shape[1]
        mirror = (row_start + (mask.sum(1, keepdim=True) - 1 - position).clamp(min=0)).flatten()

        def turned(rows: Tensor) -> Tensor:
            return rows.flatten(0, 1).index_select(0, mirror).reshape_as(rows)

        return torch.cat([self.ahead(x)[0], turned(self.behind(turned(x))[0])], -1)


class Groups:
    """Items in groups of unequal size, as `scene.grouping` lays them out."""

    def __init__(self, group: Tensor, members: Tensor) -> None:
        self.group = group
        self._members = members

    def table(self, items: Tensor, fill: float) -> Tensor:
        """One row for each group, padded with `fill`."""
        filled = torch.cat([items, torch.full_like(items[:1], fill)]).index_select(0, self._members.flatten())
        return filled.reshape(*self._members.shape, *items.shape[1:])

    def product(self, items: Tensor, matrices: Tensor) -> Tensor:
        """Each item times its group's matrix, without a copy of that matrix for each item."""
        table = self.table(items, 0)
        result = (table.flatten(1, -2) @ matrices).reshape(-1, *items.shape[1:-1], matrices.shape[-1])
        position = torch.ones_like(self.group).cumsum(0) - 1 - self._members[:, 0][self.group]
        return result.index_select(0, self.group * self._members.shape[1] + position)

    def maximum(self, items: Tensor) -> Tensor:
        """For each item, the maximum over its group."""
        return self.table(items, ABSENT).max(1).values.index_select(0, self.group)

    def compete(self, logits: Tensor) -> Tensor:
        """A log-softmax over each group and a "none" whose logit is 0."""
        table = self.table(logits, ABSENT)
        return logits - torch.cat([table, torch.zeros_like(table[:, :1])], 1).logsumexp(1)[self.group]
