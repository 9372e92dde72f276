"""Edges to a fraction of a pixel."""

from __future__ import annotations

import cv2
import numpy as np

from derender.geometry.rotation import Array

_STEP, _HALF = 0.5, 3  # Pixels between samples; samples from an edge to its two pure colours.
# Codecs keep lightness at twice the resolution of colour, so it counts for more.
_TO_YCC = np.array([[0.299, -0.169, 0.5], [0.587, -0.331, -0.419], [0.114, 0.5, -0.081]])
_TO_YCC = (_TO_YCC * (1, 0.7, 0.7)).astype(np.float32)
_ONES = np.ones(3, np.float32)


def sample(image: Array, pixels: Array) -> Array:
    """Bilinear values at pixels (n, m, 2), as float32."""
    if not pixels.size:
        return np.zeros(pixels.shape[:2] + image.shape[2:], np.float32)
    places = (pixels - 0.5).astype(np.float32)
    values = cv2.remap(image, places, None, cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE)  # type: ignore[call-overload]
    return values.astype(np.float32)


def _complex(pairs: Array) -> Array:
    """From (n, 2) to (n, 1). NumPy is slow along an axis as short as x and y."""
    return np.ascontiguousarray(pairs, float).view(complex)


def profiles(image: Array, points: Array, normals: Array, offsets: Array, width: int = 1) -> Array:
    """Values (n, len(offsets), ...) along normals, each the mean of `width` parallel lines."""
    line = _complex(points) + _complex(normals) * offsets
    if width == 1:
        return sample(image, line[..., None].view(float))
    shifts = 1j * _complex(normals) * (np.arange(width) - (width - 1) / 2)
    lines = (line[:, None] + shifts[..., None]).reshape(len(points), width * len(offsets), 1)
    values = sample(image, lines.view(float))
    return values.reshape(len(points), width, len(offsets), *image.shape[2:]).sum(axis=1) / width


def locate_edges(
    image: Array, points: Array, normals: Array, reach: float, width: int = 1
) -> tuple[Array, Array]:
    """How far along each normal the colour changes, within about `reach`; and by how much.

    A pixel on an edge mixes the colours of the two sides by area, so the sum of the mixing
    shares across the edge says where it is.
    """
    side = int(reach / _STEP) + _HALF
    offsets = np.arange(-side, side + 1) * _STEP
    colors = profiles(image, points, normals, offsets, width) @ _TO_YCC
    change = colors[:, _HALF + 1 : 1 - _HALF] - colors[:, _HALF - 1 : -1 - _HALF]
    nearness = np.exp(-0.3 * (offsets[_HALF:-_HALF] / reach) ** 2)
    first = ((change * change) @ _ONES * nearness**2).argmax(axis=1)
    across = colors[np.arange(len(points))[:, None], first[:, None] + np.arange(2 * _HALF + 1)]
    across -= across[:, -1:]
    contrast = np.linalg.norm(across[:, 0], axis=1)
    shares = (across @ across[:, 0, :, None])[..., 0] / (contrast[:, None] ** 2 + 1e-6)
    return offsets[first] + _STEP * (shares[:, 1:].clip(0, 1).sum(axis=1) + 0.5), contrast


def mask_crossings(mask: Array, points: Array, normals: Array, reach: float) -> tuple[Array, Array]:
    """The offset at which each normal leaves a soft mask, nearest first; and whether it does."""
    offsets = np.linspace(-reach, reach, 2 * int(min(reach, 12)) + 3)
    values = profiles(mask, points, normals, offsets) - 0.5
    leaves = (values[:, :-1] > 0) & (values[:, 1:] <= 0)
    share = values[:, :-1] / np.maximum(values[:, :-1] - values[:, 1:], 1e-6)
    places = np.where(leaves, offsets[:-1] + share * np.diff(offsets), np.inf)
    nearest = places[np.arange(len(points)), np.abs(places).argmin(axis=1)]
    return np.nan_to_num(nearest, posinf=0), np.isfinite(nearest)
