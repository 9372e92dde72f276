"""Removing noise: over time where the picture is still, and over space where something moves."""

from __future__ import annotations

from collections.abc import Collection, Iterator, Sequence

import cv2
import numpy as np

from derender.geometry.rotation import Array
from derender.video.reader import Frame

NOISY = 1.3  # Grey levels. Codecs leave less than this in a clean video.
_CELL = 4  # Pixels a side, of the cells in which motion is sought.
_GROUP_BYTES, _LONGEST_GROUP = 60e6, 16
_MARGIN = 5  # Pixels that a filter reads around what it cleans.


def group_length(size: tuple[int, int]) -> int:
    """How many frames to clean together."""
    return int(np.clip(_GROUP_BYTES / 3 / np.prod(size), 4, _LONGEST_GROUP))


def _smoothed(image: Array, noise: float) -> Array:
    if noise > 4:
        image = cv2.GaussianBlur(image, (3, 3), 0.55 if noise < 10 else 0.8)
    return cv2.bilateralFilter(image, 7 if noise > 8 else 5, 4 + 3 * noise, 2.5)


def _coarse(image: Array) -> Array:
    rows, columns = (side // _CELL for side in image.shape[:2])
    cells = cv2.resize(
        image[: rows * _CELL, : columns * _CELL], (columns, rows), interpolation=cv2.INTER_AREA
    )
    return cv2.GaussianBlur(cells, (3, 3), 0)


def _moving(coarse: Sequence[Array]) -> Array:
    """The boxes (n, 4), as left, top, width and height in pixels, in which anything moves."""
    low, high = np.min(coarse, axis=0), np.max(coarse, axis=0)
    ranges = (high - low).max(axis=2)
    moving = (ranges > 2 + 2.2 * np.quantile(ranges, 0.4)).view(np.uint8)
    moving = cv2.morphologyEx(moving, cv2.MORPH_OPEN, np.ones((2, 2), np.uint8))
    boxes = cv2.connectedComponentsWithStats(cv2.dilate(moving, np.ones((5, 5), np.uint8)))[2]
    return boxes[1:, :4] * _CELL


def denoised(frames: Sequence[Frame], wanted: Collection[int], noise: float) -> Iterator[Frame]:
    """Of consecutive frames of one scene. `noise` is a pixel's standard deviation over time."""
    images = [frame.image for frame in frames]
    total = np.zeros(images[0].shape, np.float32)
    for image in images:
        cv2.accumulate(image, total)
    # A codec repeats some noise from frame to frame, so the mean keeps more than its share.
    still = _smoothed(cv2.convertScaleAbs(total, alpha=1 / len(images)), noise / len(images) ** 0.4)
    boxes = _moving([_coarse(image) for image in images]).tolist()
    moving = np.zeros(len(still), bool)
    for _, top, _, height in boxes:
        moving[top : top + height] = True
    for number, frame in enumerate(frame for frame in frames if frame.index in wanted):
        image, clean = frame.image, still.copy() if boxes else still
        for left, top, width, height in boxes:
            x, y = max(left - _MARGIN, 0), max(top - _MARGIN, 0)
            own = _smoothed(image[y : top + height + _MARGIN, x : left + width + _MARGIN], noise)
            clean[top : top + height, left : left + width] = own[top - y :, left - x :][
                :height, :width
            ]
        yield Frame(frame.index, frame.time, clean, moving if number else None)
