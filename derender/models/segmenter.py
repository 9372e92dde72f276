"""Mask R-CNN for the 11 classes, assembled from torchvision's parts and sized for a CPU."""

from __future__ import annotations

from collections.abc import Sequence

import torch
from torch import Tensor, nn
from torch.nn import functional as F
from torchvision.models.detection._utils import BoxCoder
from torchvision.models.detection.anchor_utils import AnchorGenerator
from torchvision.models.detection.faster_rcnn import TwoMLPHead
from torchvision.models.detection.image_list import ImageList
from torchvision.models.detection.rpn import RegionProposalNetwork, RPNHead
from torchvision.ops import batched_nms, clip_boxes_to_image, nms, roi_align

from derender.geometry.rotation import Array
from derender.models import segmenter_losses as losses
from derender.models.detections import Detections
from derender.models.framing import color_planes, letterbox, mask_windows, unletterbox
from derender.models.pooling import PyramidPool, numbered
from derender.models.precision import quick
from derender.models.resnet import ResNet, normalize
from derender.models.specs import (
    ANCHOR_RATIOS,
    MASK_SIDE,
    MAX_INSTANCES,
    SAME_ANYWAY,
    SAME_IF_SMALL,
    SegmenterSpec,
)
from derender.state.labels import AGENT, CLASS_COUNT

_BOX_CODER = BoxCoder((10.0, 10.0, 5.0, 5.0))
_TRAINED_MASKS = 6  # Of each image in a step.
#: The largest deviation of a true box's sides in training, as a share of its extent.
_BOX_JITTER, _MASK_JITTER = 0.18, 0.08


def _conv(inputs: int, outputs: int, stride: int = 1, dilation: int = 1) -> nn.Sequential:
    conv = nn.Conv2d(inputs, outputs, 3, stride, dilation, dilation)
    nn.init.kaiming_normal_(conv.weight)
    return nn.Sequential(conv, nn.ReLU(inplace=True))


class _Pyramid(nn.Module):
    """A feature pyramid at strides 4 to 32. Its last three channels are the image's colours."""

    def __init__(self, widths: Sequence[int], channels: int) -> None:
        super().__init__()
        self.lateral = nn.ModuleList(nn.Conv2d(width, channels, 1) for width in widths)
        self.down = _conv(channels, channels, 2) if len(widths) == 3 else None
        self.context = nn.Sequential(_conv(channels, channels), _conv(channels, channels, 1, 2))
        self.whole = nn.Conv2d(channels, channels, 1)
        self.output = nn.ModuleList(_conv(channels, channels - 3) for _ in range(4))

    def forward(self, stages: list[Tensor], colors: Tensor) -> list[Tensor]:
        maps = [conv(stage) for conv, stage in zip(self.lateral, stages, strict=True)]
        if self.down is not None:
            maps.append(self.down(maps[-1]))
        context = self.context(maps[3])
        maps[3] = maps[3] + context + self.whole(context.mean((2, 3), keepdim=True))
        for level in (2, 1, 0):
            maps[level] = maps[level] + F.interpolate(maps[level + 1], scale_factor=2.0)
        levels = []
        for conv, level, shrink in zip(self.output, maps, (4, 2, 2, 2), strict=True):
            colors = F.avg_pool2d(colors, shrink)
            levels.append(torch.cat([conv(level), colors], 1))
        return levels


class _BoxPredictor(nn.Module):
    """One box for all classes: a goal's extent does not depend on its colour."""

    def __init__(self, hidden: int) -> None:
        super().__init__()
        self.label, self.box = nn.Linear(hidden, CLASS_COUNT + 1), nn.Linear(hidden, 4)

    def forward(self, x: Tensor) -> tuple[Tensor, Tensor]:
        return self.label(x), self.box(x)


class _MaskHead(nn.Module):
    """One mask for all classes, sharpened at full grid size by the image's own colours."""

    def __init__(self, channels: int) -> None:
        super().__init__()
        width = channels * 3 // 4
        self.first = _conv(channels + 2, width)
        self.rest = nn.ModuleList(_conv(width, width, 1, dilation) for dilation in (2, 3, 1))
        self.up = nn.ConvTranspose2d(width, 16, 2, 2)
        self.fine = nn.Sequential(_conv(16 + 3, 16), nn.Conv2d(16, 1, 1))

    def forward(self, features: Tensor, colors: Tensor) -> Tensor:
        ramp = torch.linspace(-1, 1, features.shape[-1], device=features.device)
        place = torch.stack(torch.meshgrid(ramp, ramp, indexing="ij"))
        x = self.first(torch.cat([features, place.expand(features.shape[0], -1, -1, -1)], 1))
        for conv in self.rest:
            x = x + 0.5 * conv(x)
        return self.fine(torch.cat([self.up(x).relu(), colors], 1))[:, 0]


def _mask_windows(boxes: Tensor) -> Tensor:
    return torch.cat(mask_windows(boxes.reshape(-1, 4)), 1).view_as(boxes)


def _by_anchor(maps: list[Tensor], width: int) -> Tensor:
    """The proposal head's outputs at each level, as (n, anchors, width)."""
    return torch.cat([each.permute(0, 2, 3, 1).reshape(len(each), -1, width) for each in maps], 1)


def survivors(boxes: Tensor, probabilities: Tensor, threshold: float) -> Tensor:
    """One thing never gets two labels. Obstacles' boxes may overlap more; their masks decide."""
    scores, small = probabilities.sum(1), probabilities.argmax(1) < AGENT
    group = torch.arange(1, len(boxes) + 1, device=boxes.device) * ~small
    roomy = (boxes[:, 2:] - boxes[:, :2]).amin(1) > 1
    rows = torch.nonzero((scores > threshold) & roomy)[:, 0]
    rows = rows[batched_nms(boxes[rows], scores[rows], group[rows], SAME_IF_SMALL)]
    return rows[nms(boxes[rows], scores[rows], SAME_ANYWAY)][:MAX_INSTANCES]


class MaskRCNN(nn.Module):
    def __init__(self, spec: SegmenterSpec) -> None:
        super().__init__()
        self.spec = spec
        self.trunk = ResNet(spec.depth, spec.stages)
        self.pyramid = _Pyramid(self.trunk.widths, spec.channels)
        anchors = AnchorGenerator(spec.anchor_sides, (ANCHOR_RATIOS,) * 3)
        self.rpn = RegionProposalNetwork(
            anchors,
            RPNHead(spec.channels, 6),
            fg_iou_thresh=losses.ANCHOR_IOUS[1],
            bg_iou_thresh=losses.ANCHOR_IOUS[0],
            batch_size_per_image=128,
            positive_fraction=0.5,
            pre_nms_top_n={"training": 3 * spec.proposals, "testing": 3 * spec.proposals},
            post_nms_top_n={"training": spec.proposals, "testing": spec.proposals},
            nms_thresh=losses.PROPOSAL_OVERLAP,
        )
        self.box_pool, self.mask_pool = PyramidPool(7), PyramidPool(MASK_SIDE // 2)
        box_head = TwoMLPHead(spec.channels * 7 * 7, spec.hidden)
        self.boxes = nn.ModuleDict(
            {"box_head": box_head, "box_predictor": _BoxPredictor(spec.hidden)}
        )
        self.mask = _MaskHead(spec.channels)

    def _features(self, images: Tensor) -> tuple[ImageList, dict[str, Tensor]]:
        colors = torch.stack(color_planes(*images.float().unbind(-1)), -1).permute(0, 3, 1, 2)
        with quick(self):
            levels = self.pyramid(self.trunk(normalize(images)), colors)
        batch = ImageList(colors, [tuple(images.shape[1:3])] * len(images))
        return batch, {str(i): level.float() for i, level in enumerate(levels)}

    def box_outputs(self, pooled: Tensor) -> tuple[Tensor, Tensor]:
        """Each region's class logits, the background first, and the deltas of its box."""
        return self.boxes["box_predictor"](self.boxes["box_head"](pooled))

    def _mask_logits(
        self, batch: ImageList, features: dict[str, Tensor], windows: Sequence[Tensor]
    ) -> Tensor:
        regions = numbered(windows)
        colors = roi_align(batch.tensors, regions, MASK_SIDE, 1, 2, aligned=True)
        pooled = self.mask_pool(features, regions)
        with quick(self):
            return self.mask(pooled, colors).float()

    def _propose(
        self, batch: ImageList, features: dict[str, Tensor], targets: losses.Targets
    ) -> tuple[Tensor, dict[str, Tensor]]:
        """In training: proposals (n, p, 4), and the proposal network's losses."""
        levels, coder = [features[key] for key in "123"], self.rpn.box_coder
        with quick(self):
            logits, deltas = self.rpn.head(levels)
        logits, deltas = _by_anchor(logits, 1)[..., 0].float(), _by_anchor(deltas, 4).float()
        (anchors,) = self.rpn.anchor_generator(
            ImageList(batch.tensors, batch.image_sizes[:1]), levels
        )
        anchors = anchors.expand_as(deltas)
        boxes = coder.decode_single(deltas.detach().flatten(0, 1), anchors.flatten(0, 1))
        low, high = clip_boxes_to_image(boxes, batch.image_sizes[0]).view_as(deltas).split(2, 2)
        boxes = torch.cat([low, high.maximum(low + 1)], 2)
        return (
            losses.best_proposals(boxes, logits.detach(), self.spec.proposals),
            losses.anchor_losses(coder, anchors, logits, deltas, targets),
        )

    def forward(self, images: Tensor, *truth: Tensor) -> dict[str, Tensor]:
        """Losses for uint8 images (n, h, w, 3) and the fields of their `Targets`."""
        targets, (batch, features) = losses.Targets(*truth), self._features(images)
        proposals, totals = self._propose(batch, features, targets)
        # Boxes near the truth give the heads something to learn from before the proposals do.
        near = losses.jittered_truth(targets, self.spec.proposals // 4, _BOX_JITTER)[0]
        proposals = torch.cat([proposals, near], 1)
        outputs = self.box_outputs(self.box_pool(features, numbered(proposals.unbind())))
        totals |= losses.proposal_losses(_BOX_CODER, proposals, *outputs, targets)
        boxes, indices = losses.jittered_truth(targets, _TRAINED_MASKS, _MASK_JITTER)
        logits = self._mask_logits(batch, features, (windows := _mask_windows(boxes)).unbind())
        return totals | {"loss_mask": 2 * losses.mask_loss(logits, windows, indices, targets)}

    def _classify(
        self, batch: ImageList, features: dict[str, Tensor], proposals: list[Tensor]
    ) -> list[tuple[Tensor, Tensor]]:
        """For each image, its proposals' corrected boxes and their class probabilities."""
        logits, deltas = self.box_outputs(self.box_pool(features, numbered(proposals)))
        boxes = _BOX_CODER.decode_single(deltas, torch.cat(proposals))
        boxes = clip_boxes_to_image(boxes, batch.image_sizes[0])
        counts = [len(own) for own in proposals]
        return list(zip(boxes.split(counts), logits.softmax(1)[:, 1:].split(counts), strict=True))

    @torch.inference_mode()
    def detect(self, images: Sequence[Array], threshold: float = 0.5) -> list[Detections]:
        canvas, inner = letterbox(images, self.spec.width)
        batch, features = self._features(torch.from_numpy(canvas).to(self.mask.up.weight.device))
        batch.image_sizes = [inner[::-1]] * len(images)
        proposals = self.rpn(batch, {key: features[key] for key in "123"})[0]
        # The second pass classifies boxes that the first has corrected.
        for floor in (min(threshold, 0.1), threshold):
            found = []
            for boxes, probabilities in self._classify(batch, features, proposals):
                rows = survivors(boxes, probabilities, floor)
                found.append((boxes[rows], probabilities[rows]))
            proposals = [boxes for boxes, _ in found]
        windows = [_mask_windows(boxes) for boxes in proposals]
        grids = self._mask_logits(batch, features, windows).sigmoid().split([*map(len, windows)])
        return [
            unletterbox(images[0], inner, own.cpu().numpy(), p.cpu().numpy(), g.cpu().numpy())
            for own, (_, p), g in zip(windows, found, grids, strict=True)
        ]
