"""Mask R-CNN's matching and losses, for a whole batch at once.

torchvision matches and samples one image at a time, and waits for the GPU a dozen times for each.
Here every tensor has a fixed shape, so a step launches the same few kernels whatever the batch.
"""

from __future__ import annotations

from typing import Any, NamedTuple

import torch
from torch import Tensor
from torch.nn import functional as F
from torchvision.ops import box_iou, roi_align

from derender.models.specs import MASK_SIDE

ANCHOR_IOUS = 0.3, 0.55  # An anchor below the first is background, and above the second a thing.
PROPOSAL_OVERLAP = 0.7  # The IoU at which a better proposal suppresses another.
_MATCH_IOU = 0.5  # Of a proposal with its true box.
_HARD_NEGATIVES = 64  # Background anchors of one image that enter the loss.
_ANCHORS_A_THING = 6  # However many anchors match a thing, together they weigh as this many.
_SMOOTH_L1 = 1 / 9

_ious = torch.vmap(box_iou)


class Targets(NamedTuple):
    """The true instances of n images, padded to m each with label 0."""

    boxes: Tensor  # (n, m, 4)
    labels: Tensor  # (n, m)
    ids: Tensor  # (n, h, w): 1 + the index of each pixel's instance, or 0.


def _taken(boxes: Tensor, indices: Tensor) -> Tensor:
    return boxes.take_along_dim(indices[..., None], 1)


def _box_errors(coder: Any, deltas: Tensor, references: Tensor, wanted: Tensor) -> Tensor:
    encoded = coder.encode_single(wanted.flatten(0, 1), references.flatten(0, 1)).view_as(deltas)
    return F.smooth_l1_loss(deltas, encoded, reduction="none", beta=_SMOOTH_L1).sum(2)


def anchor_losses(
    coder: Any, anchors: Tensor, logits: Tensor, deltas: Tensor, targets: Targets
) -> dict[str, Tensor]:
    """The region proposal network's losses, for anchors (n, a, 4) and their logits (n, a).

    Each thing weighs the same, so that a thin bar with one poor anchor is learnt as well as a cube.
    """
    ious = _ious(targets.boxes, anchors) * (targets.labels > 0)[..., None]
    is_best = (ious == ious.amax(2, keepdim=True)) & (ious > 0)
    overlaps, matches = (ious + is_best).max(1)
    is_thing = (overlaps >= ANCHOR_IOUS[1]).float()
    counts = torch.zeros_like(targets.boxes[..., 0]).scatter_add_(1, matches, is_thing)
    weights = is_thing * _ANCHORS_A_THING / counts.gather(1, matches).clamp(min=1)
    entropies = F.binary_cross_entropy_with_logits(logits, is_thing, reduction="none")
    background = entropies * (overlaps < ANCHOR_IOUS[0])
    hardest = background.topk(min(_HARD_NEGATIVES, logits.shape[1])).values
    errors = _box_errors(coder, deltas, anchors, _taken(targets.boxes, matches))
    share = 1 / (2 * _HARD_NEGATIVES * len(logits))
    return {
        "loss_objectness": share * ((weights * entropies).sum() + hardest.sum()),
        "loss_rpn_box_reg": share * (weights * errors).sum(),
    }


def best_proposals(boxes: Tensor, logits: Tensor, count: int) -> Tensor:
    """(n, count, 4), by Fast NMS: a box is dropped if any better one overlaps it."""
    scores, order = logits.topk(min(6 * count, logits.shape[1]))
    boxes = _taken(boxes, order)
    is_suppressed = _ious(boxes, boxes).triu(1).amax(1) > PROPOSAL_OVERLAP
    ranks = (scores.sigmoid() - is_suppressed.float()).topk(min(count, scores.shape[1])).indices
    return _taken(boxes, ranks)


def jittered_truth(targets: Targets, count: int, share: float) -> tuple[Tensor, Tensor]:
    """`count` of each image's true boxes, with their indices. All are taken before any is repeated.

    Each side moves by a normal amount, whose deviation is up to `share` of the box's extent.
    """
    is_true = targets.labels > 0
    order = (torch.rand_like(targets.boxes[..., 0]) + is_true).argsort(1, descending=True)
    turns = torch.arange(count, device=order.device) % is_true.sum(1, keepdim=True).clamp(min=1)
    boxes = _taken(targets.boxes, indices := order.gather(1, turns))
    deviations = share * torch.rand_like(boxes[..., :1]) * (boxes[..., 2:] - boxes[..., :2])
    return boxes + torch.randn_like(boxes).clamp(-2, 2) * deviations.repeat(1, 1, 2), indices


def proposal_losses(
    coder: Any, proposals: Tensor, logits: Tensor, deltas: Tensor, targets: Targets
) -> dict[str, Tensor]:
    """The box head's losses, for proposals (n, p, 4) and a row of outputs for each."""
    overlaps, matches = (_ious(targets.boxes, proposals) * (targets.labels > 0)[..., None]).max(1)
    labels = targets.labels.gather(1, matches) * (overlaps >= _MATCH_IOU)
    errors = _box_errors(
        coder, deltas.view_as(proposals), proposals, _taken(targets.boxes, matches)
    )
    return {
        "loss_classifier": F.cross_entropy(logits, labels.flatten()),
        "loss_box_reg": (errors * (labels > 0)).mean(),
    }


def mask_loss(logits: Tensor, windows: Tensor, indices: Tensor, targets: Targets) -> Tensor:
    """For a grid of logits over each of `windows` (n, k, 4), which shows the instance `indices`."""
    masks = (targets.ids[:, None] == indices[..., None, None] + 1).flatten(0, 1)
    numbers = torch.arange(len(masks), device=masks.device)[:, None]
    regions = torch.cat([numbers, windows.flatten(0, 1)], 1)
    wanted = roi_align(masks[:, None].float(), regions, MASK_SIDE, aligned=True)[:, 0]
    entropies = F.binary_cross_entropy_with_logits(logits, wanted, reduction="none").mean((1, 2))
    return (entropies * (targets.labels.gather(1, indices) > 0).flatten()).mean()
