"""What the 3D head is shown of a frame and its detections."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Protocol

import cv2
import numpy as np

from derender.geometry.rotation import Array
from derender.models.detections import Detections, mask_box, resize
from derender.models.specs import HeadSpec

_WORKING_WIDTH = 540
#: A crop's side over its mask's. A head that describes masks also sees the shadow and the support.
_CROP_SHARE, _DESCRIBED_CROP_SHARE = 1.3, 1.6
_NEIGHBOR_SCORE = 0.5  # Detections that score less are left out of the other things' mask.


@dataclass(frozen=True)
class HeadInput:
    """One frame and its n entities, as the head sees them."""

    context: Array  # (crop, 1.5 crop, 3): the whole frame.
    #: (n, crop, crop, 3): each entity, with what is outside its mask faded. For a head that
    #: describes masks, two more channels hold its mask and the other things'.
    crops: Array
    boxes: Array  # (n, 4): the masks' extents, in the frame's pixels.
    cues: Array  # (n, 7): where each mask is and how large, each about 0 to 1.
    labels: Array  # (n,)

    def __getitem__(self, rows: Array) -> HeadInput:
        arrays = self.crops, self.boxes, self.cues, self.labels
        return HeadInput(self.context, *(array[rows] for array in arrays))

    @staticmethod
    def joined(inputs: Sequence[HeadInput]) -> HeadInput:
        """The entities of several frames, with the context of the first."""
        arrays = ((each.crops, each.boxes, each.cues, each.labels) for each in inputs)
        return HeadInput(inputs[0].context, *map(np.concatenate, zip(*arrays, strict=True)))

    def mirrored(self) -> HeadInput:
        """What the head would see of the mirrored frame. `boxes` stay as they are."""
        cues = self.cues.copy()
        cues[:, [0, 2]] = 1 - cues[:, [2, 0]]
        return replace(self, context=self.context[:, ::-1], crops=self.crops[:, :, ::-1], cues=cues)


class HeadNetwork(Protocol):
    spec: HeadSpec

    def predict(self, inputs: Sequence[HeadInput]) -> list[Array]:
        """For each frame, a row of outputs for each entity."""


def head_input(
    image: Array, detections: Detections, spec: HeadSpec, rows: Sequence[int] | None = None
) -> HeadInput:
    """For the detections at `rows`, or for all."""
    (width, height), side = detections.size, spec.crop
    rows = list(range(len(detections)) if rows is None else rows)
    scale = min(_WORKING_WIDTH / width, 1)
    size = max(round(width * scale), 1), max(round(height * scale), 1)
    image, things = resize(image, size), np.zeros(size[::-1], np.float32)
    for row in (
        np.flatnonzero(detections.scores > _NEIGHBOR_SCORE).tolist() if spec.describes else ()
    ):
        np.maximum(things, detections.soft_mask(row, size), out=things)
    share = _DESCRIBED_CROP_SHARE if spec.describes else _CROP_SHARE
    crops, boxes, cues = [], [], []
    for row in rows:
        soft = detections.soft_mask(row, size)
        mask = soft >= min(0.5, soft.max())
        box = mask_box(mask)
        middle, extent = (box[:2] + box[2:]) / 2, box[2:] - box[:2]
        step = (share * extent.max() + 6) / side
        image_from_crop = np.column_stack([np.eye(2) * step, middle - step * (side - 1) / 2 - 0.5])
        flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
        crop, alpha, covered = (
            cv2.warpAffine(plane, image_from_crop, (side, side), flags=flags)
            for plane in (image, soft, things)
        )
        crop = 128 + (crop - 128.0) * (0.4 + 0.6 * alpha[..., None])
        masks = [255 * alpha, 255 * (covered - alpha).clip(0)]
        crops.append(np.dstack([crop, *masks]) if spec.describes else crop)
        boxes.append(box / scale)
        logs = np.log([*extent, np.sqrt(mask.sum())]) - np.log(size[0])
        cues.append([*(box / np.tile(size, 2)), *(1 + logs / 4.5)])
    return HeadInput(
        resize(image, (side * 3 // 2, side)),
        np.array(crops, np.uint8).reshape(-1, side, side, 5 if spec.describes else 3),
        np.array(boxes).reshape(-1, 4),
        np.array(cues, np.float32).reshape(-1, 7),
        detections.labels[rows],
    )


def stack_inputs(inputs: Sequence[HeadInput]) -> list[Array]:
    """The arguments of `Head.forward`."""
    frame_of_entity = np.repeat(np.arange(len(inputs)), [len(i.crops) for i in inputs])
    arrays = [np.concatenate([getattr(i, n) for i in inputs]) for n in ("crops", "cues", "labels")]
    contexts = np.stack([i.context for i in inputs])
    return [contexts, frame_of_entity, *arrays]
