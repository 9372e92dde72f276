"""detectron2's Mask R-CNN, with the same calls as `segmenter.MaskRCNN`."""

from __future__ import annotations

import warnings
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import torch
from detectron2.config import CfgNode, get_cfg
from detectron2.modeling import build_model
from detectron2.structures import BitMasks, Boxes, Instances
from detectron2.utils.events import EventStorage
from torch import Tensor, nn
from torchvision.ops import clip_boxes_to_image

from derender.geometry.rotation import Array
from derender.models.detections import Detections
from derender.models.framing import letterbox, unletterbox
from derender.models.resnet import ResNet
from derender.models.segmenter import survivors
from derender.models.specs import ANCHOR_RATIOS, PIXEL_DEVIATION, PIXEL_MEAN, SegmenterSpec
from derender.state.labels import CLASS_COUNT

# detectron2 0.6 calls it in a way that torch warns of.
warnings.filterwarnings("ignore", "torch.meshgrid")


def _config(spec: SegmenterSpec) -> CfgNode:
    """The model zoo's Mask R-CNN FPN at this size, with one box and one mask for all classes."""
    stages = [f"res{k + 2}" for k in range(spec.stages)]
    levels = [f"p{k + 2}" for k in range(spec.stages + 1)]
    side = 16 * spec.width / 416
    options = {
        "DEVICE": "cpu",
        "MASK_ON": True,
        "PIXEL_MEAN": list(PIXEL_MEAN),
        "PIXEL_STD": list(PIXEL_DEVIATION),
        "BACKBONE.NAME": "build_resnet_fpn_backbone",
        "BACKBONE.FREEZE_AT": 0,
        "RESNETS.DEPTH": spec.depth,
        "RESNETS.RES2_OUT_CHANNELS": 256 if spec.depth == 50 else 64,
        "RESNETS.STRIDE_IN_1X1": False,  # As in timm's weights.
        "RESNETS.OUT_FEATURES": stages,
        "FPN.IN_FEATURES": stages,
        "FPN.OUT_CHANNELS": spec.channels,
        "ANCHOR_GENERATOR.SIZES": [[side * 2**k, side * 2**k * 1.5] for k in range(len(levels))],
        "ANCHOR_GENERATOR.ASPECT_RATIOS": [list(ANCHOR_RATIOS)],
        "RPN.IN_FEATURES": levels,
        "RPN.BATCH_SIZE_PER_IMAGE": 128,
        "RPN.PRE_NMS_TOPK_TRAIN": 3 * spec.proposals,
        "RPN.PRE_NMS_TOPK_TEST": 3 * spec.proposals,
        "RPN.POST_NMS_TOPK_TRAIN": spec.proposals,
        "RPN.POST_NMS_TOPK_TEST": spec.proposals,
        "ROI_HEADS.NAME": "StandardROIHeads",
        "ROI_HEADS.IN_FEATURES": levels[:-1],
        "ROI_HEADS.NUM_CLASSES": CLASS_COUNT,
        "ROI_HEADS.BATCH_SIZE_PER_IMAGE": spec.proposals,
        "ROI_BOX_HEAD.NAME": "FastRCNNConvFCHead",
        "ROI_BOX_HEAD.NUM_FC": 2,
        "ROI_BOX_HEAD.FC_DIM": spec.hidden,
        "ROI_BOX_HEAD.POOLER_RESOLUTION": 7,
        "ROI_BOX_HEAD.POOLER_SAMPLING_RATIO": 2,
        "ROI_BOX_HEAD.CLS_AGNOSTIC_BBOX_REG": True,
        "ROI_MASK_HEAD.NUM_CONV": 4,
        "ROI_MASK_HEAD.CONV_DIM": spec.channels,
        "ROI_MASK_HEAD.POOLER_SAMPLING_RATIO": 2,
        "ROI_MASK_HEAD.CLS_AGNOSTIC_MASK": True,
    }
    config = get_cfg()
    config.MODEL.merge_from_list([part for pair in options.items() for part in pair])
    return config


@dataclass(frozen=True)
class _Trunk:
    """What training asks of a `ResNet`, for detectron2's."""

    module: Any
    spec: SegmenterSpec

    def parameters(self) -> Iterator[nn.Parameter]:
        return self.module.parameters()

    def freeze(self, stages: int) -> None:
        self.module.freeze(stages and stages + 1)  # It counts the stem.

    @torch.no_grad()
    def load_imagenet(self, name: str) -> None:
        """Norms come folded in, since their variances would underflow when stored as float16."""
        source: Any = ResNet(self.spec.depth, self.spec.stages)
        source.load_imagenet(name)
        pairs = [(self.module.stem.conv1, source.stem)]
        for stages in zip(self.module.stages, source.stages, strict=True):
            for block, ours in zip(*stages, strict=True):
                pairs += [(getattr(block, f"conv{k}"), c) for k, c in enumerate(ours.convs, 1)]
                pairs += [] if block.shortcut is None else [(block.shortcut, ours.shortcut)]
        for conv, folded in pairs:
            conv.weight.copy_(folded.weight)
            conv.norm.bias.copy_(folded.bias)


class DetectronMaskRCNN(nn.Module):
    def __init__(self, spec: SegmenterSpec) -> None:
        super().__init__()
        self.spec = spec
        self.model: Any = build_model(_config(spec))
        self.model.backbone.top_block.in_feature = f"p{spec.stages + 1}"  # It assumes 4 stages.
        self.trunk = _Trunk(self.model.backbone.bottom_up, spec)

    def forward(self, images: Tensor, *truth: Tensor) -> dict[str, Tensor]:
        """Losses for uint8 images (n, h, w, 3) and the fields of their `Targets`."""
        inputs = []
        for image, boxes, labels, ids in zip(images, *truth, strict=True):
            rows = labels.nonzero()[:, 0]
            instances = Instances(
                tuple(ids.shape),
                gt_boxes=Boxes(boxes[rows]),
                gt_classes=labels[rows] - 1,
                gt_masks=BitMasks(ids == rows[:, None, None] + 1),
            )
            inputs.append({"image": image.permute(2, 0, 1), "instances": instances})
        with EventStorage():
            return self.model(inputs)

    @torch.inference_mode()
    def detect(self, images: Sequence[Array], threshold: float = 0.5) -> list[Detections]:
        """detectron2's own inference keeps only the best class; tracks need the odds of each."""
        canvas, inner = letterbox(images, self.spec.width)
        planes = torch.from_numpy(canvas).permute(0, 3, 1, 2)
        batch, heads = (
            self.model.preprocess_image([{"image": p} for p in planes]),
            self.model.roi_heads,
        )
        features = self.model.backbone(batch.tensor)
        proposals = self.model.proposal_generator(batch, features)[0]
        maps = [features[level] for level in heads.box_in_features]
        pooled = heads.box_pooler(maps, [own.proposal_boxes for own in proposals])
        outputs, found = heads.box_predictor(heads.box_head(pooled)), []
        for boxes, odds in zip(
            heads.box_predictor.predict_boxes(outputs, proposals),
            heads.box_predictor.predict_probs(outputs, proposals),
            strict=True,
        ):
            boxes, odds = clip_boxes_to_image(boxes, inner[::-1]), odds[:, :-1]
            rows = survivors(boxes, odds, threshold)
            boxes, odds = Boxes(boxes[rows]), odds[rows]
            found.append(
                Instances(inner[::-1], pred_boxes=boxes, pred_classes=odds.argmax(1), odds=odds)
            )
        return [
            unletterbox(
                images[0],
                inner,
                *(
                    np.asarray(t.cpu())
                    for t in (own.pred_boxes.tensor, own.odds, own.pred_masks[:, 0])
                ),
            )
            for own in heads.forward_with_given_boxes(features, found)
        ]
