"""Telling an entity from its surroundings by colour."""

from __future__ import annotations

import cv2
import numpy as np
from numpy.typing import ArrayLike

from derender.geometry.rotation import Array

_ONES = np.ones((3, 1), np.float32)
_DARK = 24  # Added to R + G + B, so that noise in black pixels is not read as colour.
_BINS = (28, 28, 8)


def _chromaticities(rgb: ArrayLike) -> tuple[Array, Array]:
    values = np.asarray(rgb)
    red, green, blue = (values[..., channel].astype(np.float32) for channel in range(3))
    yellow = red + green
    scale = 1 / (yellow + blue + _DARK)
    return (red - green) * scale * 0.5**0.5, (yellow - 2 * blue) * scale * 6**-0.5


def chromaticity(rgb: ArrayLike) -> Array:
    """(..., 2), which shade and shadow leave nearly alone. Grey is 0; pure red is 0.75 from it."""
    return np.stack(_chromaticities(rgb), axis=-1)


def lightness(rgb: ArrayLike) -> Array:
    """Logarithmic, so that a shadow is the same step on any floor."""
    return np.log(np.asarray(rgb, np.float32) @ _ONES + _DARK)[..., 0]


def color_distance(a: ArrayLike, b: ArrayLike) -> Array:
    (x, y), (u, v) = _chromaticities(a), _chromaticities(b)
    return np.sqrt((x - u) ** 2 + (y - v) ** 2)


def differs(a: Array, b: Array, threshold: int) -> Array:
    """The pixels of two uint8 images where any channel differs by more than `threshold`."""
    return cv2.inRange(cv2.absdiff(a, b), (0, 0, 0), (threshold,) * 3) == 0


def grow(mask: Array, pixels: int) -> Array:
    """Dilate a boolean mask; or with negative `pixels`, erode it."""
    kernel = np.ones((2 * abs(pixels) + 1,) * 2, np.uint8)
    return (cv2.dilate if pixels > 0 else cv2.erode)(mask.astype(np.uint8), kernel) > 0


def _cells(image: Array, center: Array) -> Array:
    """Each pixel's histogram cell. Cells are finest around the chromaticity `center`."""
    offset = chromaticity(image) - center
    warped = offset / (np.abs(offset) + 0.16) * (_BINS[0] / 2) + _BINS[0] / 2
    light = ((lightness(image) - 3.4) * (_BINS[2] / 3.3)).clip(0, _BINS[2] - 1)
    cell = warped.astype(np.int32)
    return (cell[..., 0] * _BINS[1] + cell[..., 1]) * _BINS[2] + light.astype(np.int32)


def _density(cells: Array) -> Array:
    counts = np.bincount(cells, minlength=np.prod(_BINS)).reshape(_BINS).astype(np.float32)
    counts = 0.8 * counts + 0.2 * counts.mean(axis=2, keepdims=True)  # Any shade is possible.
    return cv2.GaussianBlur(counts, (0, 0), 0.8).ravel() / len(cells) + 2e-5


def sharpen(image: Array, mask: Array, blocked: Array) -> Array:
    """Move a soft mask's border to where the colours change; it stays where they do not.

    The mask is a prior, and the colours inside it and around it give the likelihood. What is
    neither inside the mask nor joined to it is left out.
    """
    inside = (mask > 0.5) & ~blocked
    slack = max(round(np.sqrt(inside.sum()) * 0.04), 1)
    core, around = grow(inside, -slack), ~grow(mask > 0.3, slack + 1) & ~blocked
    core = core if core.sum() > 0.2 * inside.sum() else inside
    if core.sum() < 4 or around.sum() < 16:
        return mask
    cells = _cells(image, np.median(chromaticity(image[core][:: core.sum() // 999 + 1]), axis=0))
    evidence = np.log(_density(cells[core]) / _density(cells[around])).clip(-5, 5)
    prior = cv2.GaussianBlur(mask, (0, 0), slack).clip(0.04, 0.95)
    odds = cv2.GaussianBlur(evidence.astype(np.float32)[cells], (0, 0), 0.6)
    sharp = 1 / (1 + np.exp(-odds - np.log(prior / (1 - prior))))
    count, parts = cv2.connectedComponents((sharp > 0.5).astype(np.uint8))
    joined = np.bincount(parts[core], minlength=count) > 0.02 * core.sum()
    joined[0] = False
    return sharp * grow(joined[parts], 1) if joined.any() else mask
