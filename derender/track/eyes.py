"""The eyes of a small thing: their place, which gives its heading, and the outline they spoil."""

from __future__ import annotations

from typing import NamedTuple

import cv2
import numpy as np

from derender.compiled import Bytes, In1, In3, Picture, kernel
from derender.geometry.rotation import Array
from derender.track.edges import profiles
from derender.track.outlines import NORMAL, POINT, beyond
from derender.track.patch import Grid, Patch

_PALE = 150  # A thing whose least channel is above this is too like the white of an eye.


class Eyes(NamedTuple):
    white: float = 0.0  # As a share of the thing's area.
    column: float = 0.0  # Of the white's middle.


@kernel
def _spoiled(colors: In3, color: In1, downward: In1) -> tuple[Array, float]:
    """From three colours just outside each point, and two further out. Also the least channel
    of the background, at its greatest as the thing's colour bleeds in.

    Codecs blur colour more than lightness, so a blue agent on an orange floor has a grey rim.
    """
    spoiled, palest = np.empty(len(colors), np.bool_), 0.0
    least, most = min(color[0], color[1], color[2]), max(color[0], color[1], color[2])
    for n in range(len(colors)):
        white, dark, behind, darkest = 0.0, 255.0, 0.0, most
        for k in range(colors.shape[1]):
            red, green, blue = colors[n, k, 0], colors[n, k, 1], colors[n, k, 2]
            if k < 3:
                white, dark = max(white, min(red, green, blue)), min(dark, max(red, green, blue))
                continue
            r, g, b = color[0] - red, color[1] - green, color[2] - blue
            luma, darkest = 0.299 * r + 0.587 * g + 0.114 * b, min(darkest, max(red, green, blue))
            for share in (0.0, 0.2, 0.4):
                bled = min(red + share * r, green + share * g, blue + share * b) - share * luma
                behind = max(behind, bled)
        is_dark = dark < 0.45 * darkest and downward[n] < 0.5
        spoiled[n], palest = is_dark or white > max(behind, least, 60.0) + 22, max(palest, behind)
    return spoiled, palest


@kernel
def _whites(crop: Picture, zones: Bytes, beside: float, inside: float) -> tuple[int, int]:
    """The count of white pixels, and the sum of their columns.

    A pixel's least channel must be over `beside` in zone 1, and over `inside` in zone 2.
    """
    count, columns, width = 0, 0, crop.shape[1]
    for y in range(len(crop)):
        for x in range(width):
            zone, least = zones[y * width + x], min(crop[y, x, 0], crop[y, x, 1], crop[y, x, 2])
            if zone > 0 and least > (inside if zone > 1 else beside):
                count, columns = count + 1, columns + x
    return count, columns


def find_eyes(image: Array, patch: Patch, outline: Array, color: Array) -> tuple[Eyes, Array]:
    """Also the points that have white or black just outside them which the background lacks."""
    least, span = float(color.min()), patch.span
    if least > _PALE:
        return Eyes(), np.zeros(len(outline), bool)
    offsets = np.array([0.5, 1.5, 0.07 * span + 1, 0.3 * span + 2, 0.4 * span + 2])
    colors = profiles(image, outline[:, POINT], outline[:, NORMAL], offsets, 1)
    spoiled, behind = _spoiled(colors, color.astype(float), outline[:, NORMAL][:, 1])
    grid = Grid.around(patch.box, 0.2 * span + 4, image.shape[1::-1])
    zones = np.zeros(grid.size[::-1], np.uint8)
    for level, margin in enumerate((0.2 * span, -1), 1):
        polygon = beyond(outline, margin) - (grid.window[:2] + 0.5)
        cv2.fillConvexPoly(zones, (polygon * 8).astype(np.int32), level, shift=3)
    beside = max(least + 60, behind + 15)
    count, columns = _whites(grid.take(image), zones.ravel(), beside, least + 60)
    if not count:
        return Eyes(), spoiled
    area = int(np.count_nonzero(zones > 1)) or 1
    return Eyes(count / area, columns / count + 0.5 + grid.window[0]), spoiled
