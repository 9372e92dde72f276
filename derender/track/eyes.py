"""The eyes of a small thing: whether it has any, where they are, and what outline they spoil."""

from __future__ import annotations

import math
from typing import NamedTuple

import cv2
import numpy as np

from derender.geometry.rotation import Array
from derender.track.color import area_around, grow
from derender.track.edges import profiles
from derender.track.outlines import NORMAL, POINT, beyond
from derender.track.patch import Patch

_LUMA = np.array([0.299, 0.587, 0.114], np.float32)
_PALE = 150  # A thing whose least channel is above this is too like the white of an eye.


class Eyes(NamedTuple):
    white: float = 0.0  # As a share of the thing's area.
    pupils: float = 0.0  # The same, of what is dark and beside white.
    column: float = 0.0  # Of the white's middle.


def _halo(color: Array, background: Array) -> Array:
    """The least channel of colours (..., 3), at its greatest as the thing's colour bleeds in.

    Codecs blur colour more than lightness, so a blue agent on an orange floor has a grey rim.
    """
    apart = color - background
    bleed = apart - (apart @ _LUMA)[..., None]
    return np.max([(background + share * bleed).min(axis=-1) for share in (0, 0.2, 0.4)], axis=0)


def _white_and_dark(
    crop: Array, outline: Array, corner: Array, span: float, color: Array, behind: float
) -> Eyes:
    drawn = np.zeros(crop.shape[:2], np.uint8)
    for level, margin in enumerate((0.2 * span, -1), 1):
        polygon = beyond(outline, margin) - corner - 0.5
        cv2.fillConvexPoly(drawn, (polygon * 8).astype(np.int32), level, shift=3)
    red, green, blue = cv2.split(crop)
    whiteness, body = cv2.min(cv2.min(red, green), blue), drawn == 2
    least = int(color.min() + 60)  # Whole numbers, or each pixel is compared as a float.
    outer = max(least, int(behind + 15))
    white = (body & (whiteness > least)) | ((drawn == 1) & (whiteness > outer))
    if not len(places := np.flatnonzero(white)):
        return Eyes()
    near = area_around(white, reach := max(round(0.05 * span), 1))
    light = cv2.max(cv2.max(red[near], green[near]), blue[near])
    dark = body[near] & (light < math.ceil(0.5 * color.max())) & grow(white[near], reach)
    area, column = max(int(np.count_nonzero(body)), 1), (places % white.shape[1]).mean()
    return Eyes(len(places) / area, np.count_nonzero(dark) / area, column + 0.5 + corner[0])


def find_eyes(image: Array, patch: Patch, outline: Array, color: Array) -> tuple[Eyes, Array]:
    """Also the points that have white or black just outside them which the background lacks."""
    if color.min() > _PALE:
        return Eyes(), np.zeros(len(outline), bool)
    span = patch.span
    left, top = corner = np.floor(patch.box[:2] - 0.45 * span - 4).clip(0).astype(int)
    right, bottom = np.ceil(patch.box[2:] + 0.45 * span + 4).astype(int)
    crop = image[top:bottom, left:right]
    offsets = np.array([0.5, 1.5, 0.07 * span + 1, 0.3 * span + 2, 0.4 * span + 2])
    colors = profiles(crop, outline[:, POINT] - corner, outline[:, NORMAL], offsets)
    behind, light = _halo(color, colors[:, 3:]).max(axis=1), colors.max(axis=2)
    white = colors[:, :3].min(axis=2).max(axis=1) > behind.clip(max(color.min(), 60)) + 22
    darkest = np.minimum(light[:, 3:].min(axis=1), color.max())
    dark = (light[:, :3].min(axis=1) < 0.45 * darkest) & (outline[:, 3] < 0.5)
    return _white_and_dark(crop, outline, corner, span, color, behind.max()), white | dark
