"""The batched matching and losses, against torchvision's one image at a time."""

import pytest
import torch
from torchvision.models.detection._utils import BoxCoder
from torchvision.models.detection.roi_heads import fastrcnn_loss, maskrcnn_loss
from torchvision.ops import box_iou

from derender.models import segmenter_losses as losses

CODER = BoxCoder((10.0, 10.0, 5.0, 5.0))


def any_boxes(*shape):
    corners = 40 * torch.rand(*shape, 2)
    return torch.cat([corners, corners + 8 + 16 * torch.rand(*shape, 2)], -1)


@pytest.fixture
def targets():
    """Two images, with three instances and one."""
    torch.manual_seed(0)
    ids = torch.randint(4, (2, 8, 8)).repeat_interleave(8, 1).repeat_interleave(8, 2)
    return losses.Targets(any_boxes(2, 3), torch.tensor([[4, 9, 10], [0, 2, 0]]), ids)


def test_the_box_heads_losses_are_torchvisions(targets):
    proposals = torch.cat([any_boxes(2, 20), targets.boxes + torch.rand(2, 3, 4)], 1)
    logits, deltas, labels, wanted = torch.randn(46, 12), torch.randn(46, 4), [], []
    for boxes, classes, each in zip(targets.boxes, targets.labels, proposals, strict=True):
        overlaps, rows = box_iou(boxes[classes > 0], each).max(0)
        labels.append(classes[classes > 0][rows] * (overlaps >= 0.5))
        wanted.append(CODER.encode_single(boxes[classes > 0][rows], each))
    ours = losses.proposal_losses(CODER, proposals, logits, deltas, targets)
    theirs = fastrcnn_loss(logits, deltas.repeat(1, 12), labels, wanted)
    assert torch.allclose(torch.stack([*ours.values()]), torch.stack(theirs))


def test_the_mask_loss_is_near_torchvisions(targets):
    """Theirs samples the true mask half a pixel off, so it is given windows that undo that."""
    windows, indices = losses.jittered_truth(targets, 4, 0.1)
    logits, masks = (
        torch.randn(8, 28, 28),
        [i == torch.arange(1, 4)[:, None, None] for i in targets.ids],
    )
    zeros = torch.zeros(2, 3, dtype=torch.int64)
    theirs = maskrcnn_loss(logits[:, None], list(windows - 0.5), masks, zeros, indices)
    assert torch.isclose(losses.mask_loss(logits, windows, indices, targets), theirs, atol=1e-4)


def test_every_true_box_is_taken_before_any_is_repeated(targets):
    boxes, indices = losses.jittered_truth(targets, 3, 0)
    assert indices.sort().values.tolist() == [[0, 1, 2], [1, 1, 1]]
    assert torch.equal(boxes[1, 0], targets.boxes[1, 1])


def test_a_proposal_yields_to_a_better_one_that_overlaps_it():
    boxes = torch.tensor([[[0.0, 0, 10, 10], [0, 0, 10, 11], [20, 0, 30, 10]]])
    kept = losses.best_proposals(boxes, torch.tensor([[2.0, 3, -1]]), 2)
    assert torch.equal(kept, boxes[:, 1:])


def test_a_thin_bar_is_learnt_by_its_best_anchor_however_poor():
    anchors = torch.tensor([[[0.0, 0, 20, 20], [30, 0, 50, 20]]])
    bar = torch.tensor([[[0.0, 9, 24, 10]]])
    targets = losses.Targets(bar, torch.tensor([[10]]), torch.zeros(1, 1, 1))
    deltas = CODER.encode_single(bar[0].repeat(2, 1), anchors[0])[None]
    right, missed = (
        sum(losses.anchor_losses(CODER, anchors, torch.tensor([logits]), deltas, targets).values())
        for logits in ([20.0, -20], [-20.0, -20])
    )
    assert right < 1e-6
    assert missed > 0.5
