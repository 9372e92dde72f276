"""Frame counters and clocks that are burnt into a video: text that changes in place."""

from __future__ import annotations

import itertools
from collections.abc import Iterator, Sequence

import cv2
import numpy as np

from derender.geometry.rotation import Array
from derender.video.cuts import largest_channel

_CHANGED = 10  # Grey levels, in a thumbnail.
_TICKING = 0.4  # The share of the frames in which a pixel of the last digit changes.
_FEWEST_FRAMES, _SAMPLED_FRAMES = 24, 97  # The second is prime, so that it meets every digit.
_TALLEST, _RIM = 0.15, 0.22  # Shares of the picture: a digit's size, and its distance from a side.
_INK = 40  # Grey levels from the background.
_THICKEST = 0.3  # The most that a stroke is thick, as a share of the digit's height.
_LONGEST = 8  # Heights of a digit, for which its line is followed to either side.


def ticking_boxes(thumbnails: Sequence[Array]) -> Iterator[Array]:
    """Small regions near the rim that change in most frames, as shares of the picture's size."""
    if len(thumbnails) < _FEWEST_FRAMES:
        return
    numbers = np.unique(np.linspace(1, len(thumbnails) - 1, _SAMPLED_FRAMES).astype(int))
    changes = [largest_channel(cv2.absdiff(thumbnails[n - 1], thumbnails[n])) for n in numbers]
    ticking = (np.array(changes) > _CHANGED).mean(axis=0) > _TICKING
    _, _, boxes, middles = cv2.connectedComponentsWithStats(ticking.view(np.uint8))
    size = np.array(ticking.shape[::-1])
    for box, middle in zip(boxes[1:], middles[1:], strict=True):
        if box[3] / size[1] < _TALLEST and np.abs(middle / size - 0.5).max() > 0.5 - _RIM:
            yield np.array([box[:2] - 1, box[:2] + box[2:4] + 1]).clip(0, size) / size


def counter_mask(image: Array, boxes: Sequence[Array]) -> Array:
    """The pixels (h, w) of each line of text that passes through one of the `ticking_boxes`.

    A solid thing that spins or trembles there is no counter.
    """
    mask = np.zeros(image.shape[:2], bool)
    for box in boxes:
        (left, top), (right, bottom) = (box * image.shape[1::-1]).round().astype(int)
        band, height = image[top:bottom], bottom - top
        around = band[[0, -1], left:right].reshape(-1, 3)
        ink = np.abs(band - np.median(around, axis=0)).max(axis=2) > _INK
        radius = cv2.distanceTransform(ink.view(np.uint8), cv2.DIST_L2, 3)[:, left:right].max()
        strokes = cv2.connectedComponentsWithStats(ink.view(np.uint8))[2][1:]
        is_glyph = (strokes[:, 3] > height / 3) & (strokes[:, 2:4].max(axis=1) < height)
        glyphs = np.count_nonzero(is_glyph & (np.abs(strokes[:, 0] - left) < 2 * height))
        if glyphs < 2 or not 0 < 2 * radius <= _THICKEST * height + 1:
            continue
        inked = np.flatnonzero(ink.any(axis=0))
        inked = inked[np.abs(inked - left) < _LONGEST * height]
        lines = np.split(inked, np.flatnonzero(np.diff(inked) > height) + 1)
        ends = [(line[0], line[-1]) for line in lines if line[0] < right and line[-1] >= left]
        columns = [left, right, *itertools.chain(*ends)]
        mask[top:bottom, max(min(columns) - height // 4, 0) : max(columns) + height // 2] = True
    return mask
