"""Edges to a fraction of a pixel."""

from __future__ import annotations

import cv2
import numpy as np

from derender.compiled import In1, In2, In3, Picture, kernel
from derender.geometry.rotation import Array

_STEP, _HALF = 0.5, 3  # Pixels between samples; samples from an edge to its two pure colours.
# Codecs keep lightness at twice the resolution of colour, so it counts for more.
_TO_YCC = np.array([[0.299, -0.169, 0.5], [0.587, -0.331, -0.419], [0.114, 0.5, -0.081]])
_TO_YCC = _TO_YCC * (1, 0.7, 0.7)


def sample(image: Array, pixels: Array) -> Array:
    """Bilinear values at pixels (n, m, 2), as float32."""
    if not pixels.size:
        return np.zeros(pixels.shape[:2] + image.shape[2:], np.float32)
    places = (pixels - 0.5).astype(np.float32)
    values = cv2.remap(image, places, None, cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE)  # type: ignore[call-overload]
    return values.astype(np.float32)


@kernel
def profiles(image: Picture, points: In2, normals: In2, offsets: In1, width: int) -> Array:
    """Bilinear colours (n, len(offsets), 3) along normals, each the mean of `width` lines."""
    rows, columns, _ = image.shape
    colors = np.zeros((len(points), len(offsets), 3))
    for n in range(len(points)):
        for line in range(width):
            aside = line - (width - 1) / 2
            for k in range(len(offsets)):
                x = points[n, 0] + normals[n, 0] * offsets[k] - normals[n, 1] * aside - 0.5
                y = points[n, 1] + normals[n, 1] * offsets[k] + normals[n, 0] * aside - 0.5
                x = min(x, columns - 1.0) if x > 0 else 0.0  # NaN too is kept in the picture.
                y = min(y, rows - 1.0) if y > 0 else 0.0
                left, top = int(x), int(y)
                right, low = min(left + 1, columns - 1), min(top + 1, rows - 1)
                u, v = x - left, y - top
                for c in range(3):
                    upper = (1 - u) * image[top, left, c] + u * image[top, right, c]
                    lower = (1 - u) * image[low, left, c] + u * image[low, right, c]
                    colors[n, k, c] += ((1 - v) * upper + v * lower) / width
    return colors


@kernel
def _steepest(colors: In3, offsets: In1, weights: In1) -> tuple[Array, Array]:
    """A pixel on an edge mixes the colours of the two sides by area, so the sum of the mixing
    shares across the edge says where it is."""
    places, contrasts = np.empty(len(colors)), np.empty(len(colors))
    for n in range(len(colors)):
        line, first, most = colors[n], 0, -1.0
        for k in range(len(offsets) - 2 * _HALF):
            change = 0.0
            for c in range(3):
                change += (line[k + _HALF + 1, c] - line[k + _HALF - 1, c]) ** 2
            if change * weights[k + _HALF] > most:
                first, most = k, change * weights[k + _HALF]
        last, square, shares = first + 2 * _HALF, 0.0, 0.5
        for c in range(3):
            square += (line[first, c] - line[last, c]) ** 2
        for k in range(first + 1, last):
            along = 0.0
            for c in range(3):
                along += (line[k, c] - line[last, c]) * (line[first, c] - line[last, c])
            shares += min(max(along / (square + 1e-6), 0.0), 1.0)
        places[n], contrasts[n] = offsets[first] + _STEP * shares, square**0.5
    return places, contrasts


def locate_edges(
    image: Array, points: Array, normals: Array, reach: float, width: int = 1
) -> tuple[Array, Array]:
    """How far along each normal the colour changes, within about `reach`; and by how much."""
    side = int(reach / _STEP) + _HALF
    offsets = np.arange(-side, side + 1) * _STEP
    colors = profiles(image, points, normals, offsets, width) @ _TO_YCC
    return _steepest(colors, offsets, np.exp(offsets * offsets * (-0.6 / reach**2)))


def mask_crossings(mask: Array, points: Array, normals: Array, reach: float) -> tuple[Array, Array]:
    """The offset at which each normal leaves a soft mask, nearest first; and whether it does."""
    offsets = np.linspace(-reach, reach, 2 * int(min(reach, 12)) + 3)
    values = sample(mask, points[:, None] + normals[:, None] * offsets[:, None]) - 0.5
    leaves = (values[:, :-1] > 0) & (values[:, 1:] <= 0)
    share = values[:, :-1] / np.maximum(values[:, :-1] - values[:, 1:], 1e-6)
    places = np.where(leaves, offsets[:-1] + share * np.diff(offsets), np.inf)
    nearest = places[np.arange(len(points)), np.abs(places).argmin(axis=1)]
    return np.nan_to_num(nearest, posinf=0), np.isfinite(nearest)
