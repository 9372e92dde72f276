"""How the segmenter sees a frame, whichever library runs it."""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import Any

import numpy as np

from derender.geometry.rotation import Array
from derender.models.detections import Detections, resize
from derender.state.labels import AGENT

_STRIDE = 32
_COVERED = 0.9


def letterbox(images: Sequence[Array], width: int) -> tuple[Array, tuple[int, int]]:
    """The images at the area of a 3:2 one of this width, padded with black; and that size."""
    rows, columns = images[0].shape[:2]
    scale = width / math.sqrt(1.5 * rows * columns)
    inner = max(round(columns * scale), 1), max(round(rows * scale), 1)
    canvas = np.zeros((len(images), *(-(-n // _STRIDE) * _STRIDE for n in inner[::-1]), 3), "u1")
    for target, image in zip(canvas, images, strict=True):
        target[: inner[1], : inner[0]] = resize(image, inner)
    return canvas, inner


def _distinct(found: Detections, size: tuple[int, int]) -> Array:
    """False for an obstacle or screen that lies almost wholly on better ones.

    A slope in front of its platform has nearly the same box, but other pixels.
    """
    kept, taken = np.ones(len(found), bool), np.zeros(size[::-1], bool)
    for row in np.flatnonzero(found.labels > AGENT).tolist():
        mask = found.mask(row, size)
        kept[row] = np.count_nonzero(mask & taken) <= _COVERED * np.count_nonzero(mask)
        taken |= mask & kept[row]
    return kept


def unletterbox(
    image: Array, inner: tuple[int, int], windows: Array, probabilities: Array, grids: Array
) -> Detections:
    """What was found in an image's letterbox, in the pixels of the image itself."""
    size = image.shape[1], image.shape[0]
    found = Detections(size, windows * np.tile(np.divide(size, inner), 2), probabilities, grids)
    return found[_distinct(found, (max(inner[0] // 2, 1), max(inner[1] // 2, 1)))]


def color_planes(red: Any, green: Any, blue: Any) -> list[Any]:
    """Two chromaticities and a lightness, which shading mostly leaves apart."""
    total = red + green + blue + 30
    return [3 * (red - green) / total, 2 * (red + green - 2 * blue) / total, total / 200 - 1.5]


def mask_windows(boxes: Any) -> list[Any]:
    """Boxes' low and high corners with a margin, so that a tight box does not cut its mask."""
    margin = (boxes[:, 2:] - boxes[:, :2]) * 0.08 + 1.5
    return [boxes[:, :2] - margin, boxes[:, 2:] + margin]
