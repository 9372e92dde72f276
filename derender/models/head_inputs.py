"""What the 3D head is shown of a frame and its detections."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

import cv2
import numpy as np

from derender.geometry.rotation import Array
from derender.models.detections import Detections, mask_box, resize

_WORKING_WIDTH = 540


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


def stack_inputs(inputs: Sequence[HeadInput]) -> list[Array]:
    """The arguments of `Head.forward`."""
    frame_of_entity = np.repeat(np.arange(len(inputs)), [len(i.crops) for i in inputs])
    arrays = [np.concatenate([getattr(i, n) for i in inputs]) for n in ("crops", "cues", "labels")]
    contexts = np.stack([i.context for i in inputs])
    return [contexts, frame_of_entity, *arrays]
