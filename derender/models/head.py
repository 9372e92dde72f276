"""The 3D head: a ResNet and fully connected layers, from a mask to a box and a camera."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

import cv2
import numpy as np
import torch
from torch import Tensor, nn

from derender.geometry.rotation import Array
from derender.models.detections import Detections, mask_box, resize
from derender.models.head_code import EXTRA_OUTPUTS, PAPER_OUTPUTS
from derender.models.precision import quick
from derender.models.resnet import ResNet, normalize
from derender.models.specs import HeadSpec
from derender.state.labels import CLASS_COUNT

_WORKING_WIDTH = 540
_BUMPS = 12


@dataclass(frozen=True)
class HeadInput:
    """One frame and its n entities, as the head sees them."""

    context: Array  # (crop, 1.5 crop, 3): the whole frame.
    crops: Array  # (n, crop, crop, 3): each entity, with what is outside its mask faded.
    boxes: Array  # (n, 4): the masks' extents, in the frame's pixels.
    cues: Array  # (n, 7): where each mask is and how large, each about 0 to 1.
    labels: Array  # (n,)


def head_input(image: Array, detections: Detections, side: int) -> HeadInput:
    width, height = detections.size
    scale = min(_WORKING_WIDTH / width, 1)
    size = max(round(width * scale), 1), max(round(height * scale), 1)
    image = resize(image, size)
    crops, boxes, cues = [], [], []
    for row in range(len(detections)):
        soft = detections.soft_mask(row, size)
        mask = soft >= min(0.5, soft.max())
        box = mask_box(mask)
        middle, extent = (box[:2] + box[2:]) / 2, box[2:] - box[:2]
        step = (1.3 * extent.max() + 6) / side
        image_from_crop = np.column_stack([np.eye(2) * step, middle - step * (side - 1) / 2 - 0.5])
        flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
        crop, alpha = (
            cv2.warpAffine(plane, image_from_crop, (side, side), flags=flags)
            for plane in (image, soft)
        )
        crops.append(128 + (crop - 128.0) * (0.4 + 0.6 * alpha[..., None]))
        boxes.append(box / scale)
        logs = np.log([*extent, np.sqrt(mask.sum())]) - np.log(size[0])
        cues.append([*(box / np.tile(size, 2)), *(1 + logs / 4.5)])
    return HeadInput(
        resize(image, (side * 3 // 2, side)),
        np.array(crops, np.uint8).reshape(-1, side, side, 3),
        np.array(boxes).reshape(-1, 4),
        np.array(cues, np.float32).reshape(-1, 7),
        detections.labels,
    )


def stack_inputs(inputs: Sequence[HeadInput]) -> list[Tensor]:
    """The arguments of `Head.forward`."""
    frame_of_entity = np.repeat(np.arange(len(inputs)), [len(i.crops) for i in inputs])
    arrays = [np.concatenate([getattr(i, n) for i in inputs]) for n in ("crops", "cues", "labels")]
    contexts = np.stack([i.context for i in inputs])
    return [torch.from_numpy(array) for array in (contexts, frame_of_entity, *arrays)]


class Head(nn.Module):
    """One trunk reads each crop, and the whole frame once. `head_code` explains the outputs."""

    def __init__(self, spec: HeadSpec) -> None:
        super().__init__()
        self.spec = spec
        self.trunk = ResNet(spec.depth, spec.stages)
        self._cells = 2 ** (5 - spec.stages)  # Along each side of a crop.
        seen = self.trunk.widths[-1] * (self._cells**2 + 2 * 3)
        self.hidden = nn.Linear(seen + 7 * (_BUMPS + 1) + CLASS_COUNT, 256)
        self.blocks = nn.ModuleList(
            nn.Sequential(nn.LayerNorm(256), nn.Linear(256, 512), nn.GELU(), nn.Linear(512, 256))
            for _ in range(spec.blocks)
        )
        self.output = nn.Linear(256, EXTRA_OUTPUTS if spec.extra_outputs else PAPER_OUTPUTS)
        nn.init.normal_(self.output.weight, std=0.01)

    def _see(self, images: Tensor, cells: tuple[int, int]) -> Tensor:
        with quick(self):
            features = self.trunk(normalize(images))[-1]
        flat = nn.functional.adaptive_avg_pool2d(features.float(), cells).flatten(1)
        # Thousands of features share a layer with a hundred cues; this keeps them from drowning.
        return 0.15 * nn.functional.layer_norm(flat, flat.shape[1:])

    def forward(
        self, contexts: Tensor, frame_of_entity: Tensor, crops: Tensor, cues: Tensor, labels: Tensor
    ) -> Tensor:
        centers = torch.linspace(0, 1, _BUMPS, device=cues.device)
        bumps = torch.exp(-(((cues[..., None] - centers) * _BUMPS * 0.8) ** 2)).flatten(1)
        label = nn.functional.one_hot(labels - 1, CLASS_COUNT)
        seen = [self._see(crops, (self._cells,) * 2), self._see(contexts, (2, 3))[frame_of_entity]]
        joined = torch.cat([*seen, bumps, 4 * cues - 2, 2 * label], 1)
        x = self.hidden(joined)
        for block in self.blocks:
            x = x + block(x)
        return self.output(x.relu())

    @torch.inference_mode()
    def predict(self, inputs: Sequence[HeadInput]) -> list[Array]:
        """For each frame, a row of outputs for each entity."""
        counts = [len(i.crops) for i in inputs]
        if not sum(counts):
            return [np.zeros((0, self.output.out_features)) for _ in inputs]
        outputs = self(*(tensor.to(self.output.weight.device) for tensor in stack_inputs(inputs)))
        return [rows.numpy().astype(float) for rows in outputs.cpu().split(counts)]
