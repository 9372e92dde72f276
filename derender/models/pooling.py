"""RoIAlign over a feature pyramid, as one weighted gather.

It gives what torchvision's `MultiScaleRoIAlign` does. That one's backward pass took a fifth of a
training step on a CPU, because it walks channels-last maps one channel at a time.
"""

from __future__ import annotations

from collections.abc import Sequence

import torch
from torch import Tensor, nn

from derender.models.specs import POOLED_SIDE


def numbered(boxes: Sequence[Tensor]) -> Tensor:
    """Each image's boxes as regions (n, 5), with the image's index in front."""
    images = torch.repeat_interleave(torch.tensor([len(each) for each in boxes]))
    joined = torch.cat(tuple(boxes))
    return torch.cat([images.to(joined, non_blocking=True)[:, None], joined], 1)


def _taps(low: Tensor, high: Tensor, cells: Tensor, side: int) -> tuple[Tensor, Tensor]:
    """Along one axis: the cells (n, side, 4) under each bin's two samples, and their weights."""
    steps = (torch.arange(2 * side, device=low.device) + 0.5) / (2 * side)
    at = low[:, None] + (high - low).clamp(min=1)[:, None] * steps
    inside, last = (at >= -1) & (at <= cells[:, None]), cells[:, None] - 1
    at = at.clamp(min=0).minimum(last)
    indices = torch.stack([at.long(), (at.long() + 1).minimum(last)], -1)
    weights = torch.stack([1 - at.frac(), at.frac()], -1) * inside[..., None] / 2
    return indices.reshape(-1, side, 4), weights.reshape(-1, side, 4)


class PyramidPool(nn.Module):
    """Pools each box from stride 4, 8 or 16, whichever suits its size."""

    def __init__(self, side: int) -> None:
        super().__init__()
        self.side = side

    def forward(self, features: dict[str, Tensor], regions: Tensor) -> Tensor:
        """(n, channels, side, side), for regions as `numbered` gives them."""
        maps, image, joined = [features[key] for key in "012"], regions[:, 0].long(), regions[:, 1:]
        extent = (joined[:, 2:] - joined[:, :2]).prod(1).clamp(min=1).sqrt()
        level = (1 + torch.log2(extent / POOLED_SIDE) + 1e-6).floor().clamp(0, 2).long()
        shapes = torch.tensor([own.shape[2:] for own in maps]).to(image, non_blocking=True)
        counts = len(maps[0]) * shapes.prod(1)
        height, width = shapes[level].T
        first = (counts.cumsum(0) - counts)[level] + image * height * width
        left, top, right, bottom = (joined / (4 * 2**level)[:, None]).T
        (xs, across), (ys, down) = (
            _taps(left, right, width, self.side),
            _taps(top, bottom, height, self.side),
        )
        rows = (first[:, None, None] + ys * width[:, None, None])[:, :, None, :, None]
        cells = (rows + xs[:, None, :, None, :]).reshape(-1, 16)
        weights = (down[:, :, None, :, None] * across[:, None, :, None, :]).reshape(-1, 16)
        table = torch.cat([own.permute(0, 2, 3, 1).flatten(0, 2) for own in maps]).float()
        pooled = nn.functional.embedding_bag(cells, table, mode="sum", per_sample_weights=weights)
        return pooled.reshape(len(joined), self.side, self.side, table.shape[1]).permute(0, 3, 1, 2)
