"""Edges to a fraction of a pixel, and the outlines of small convex things.

An outline is an array (n, 5): a point, its outward normal, and how far to trust it.
"""

from __future__ import annotations

from collections.abc import Sequence

import cv2
import numpy as np

from derender.geometry import Box, Camera
from derender.geometry.rotation import Array

#: An outline's point is on the silhouette; useless; or merely not outside it, because something
#: hides the rest or because an eye does.
ON_EDGE, UNUSABLE, WITHIN, AT_AN_EYE = 1, 0, -1, -2
OUTLINE_POINTS = 40
_STEP, _HALF = 0.5, 3  # Pixels between samples; samples from an edge to its two pure colours.
# Codecs keep lightness at twice the resolution of colour, so it counts for more.
_TO_YCC = np.array([[0.299, -0.169, 0.5], [0.587, -0.331, -0.419], [0.114, 0.5, -0.081]])
_TO_YCC = (_TO_YCC * (1, 0.7, 0.7)).astype(np.float32)


def sample(image: Array, pixels: Array) -> Array:
    """Bilinear values at pixels (n, m, 2), as float32."""
    if not pixels.size:
        return np.zeros(pixels.shape[:2] + image.shape[2:], np.float32)
    places = (pixels - 0.5).astype(np.float32)
    values = cv2.remap(image, places, None, cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE)  # type: ignore[call-overload]
    return values.astype(np.float32)


def profiles(image: Array, points: Array, normals: Array, offsets: Array, width: int = 1) -> Array:
    """Values (n, len(offsets), ...) along normals, each the mean of `width` parallel lines."""
    line = points[:, None] + normals[:, None] * offsets[:, None]
    tangents = normals[:, None, ::-1] * (1, -1)
    shifts = np.arange(width) - (width - 1) / 2
    return np.mean([sample(image, line + tangents * shift) for shift in shifts], axis=0)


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
    first = (np.linalg.norm(change, axis=2) * nearness).argmax(axis=1)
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


def hull_outline(mask: Array, count: int = OUTLINE_POINTS) -> Array:
    """Evenly spaced points around the convex hull of a boolean mask that is not empty."""
    contours = cv2.findContours(mask.astype(np.uint8), cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)
    centers = cv2.convexHull(np.concatenate(contours[0])) + 0.5
    rim = centers + 0.35 * np.array([(1, 0), (0, 1), (-1, 0), (0, -1)])
    corners = cv2.convexHull(rim.reshape(-1, 2).astype(np.float32))[:, 0]
    loop = np.append(corners[:, 0] + 1j * corners[:, 1], corners[0] @ (1, 1j))
    way = np.append(0, np.abs(np.diff(loop)).cumsum())
    stops = (np.arange(count) + np.array([[0], [-0.7], [0.7]])) * way[-1] / count
    points, before, after = np.interp(stops % way[-1], way, loop)
    normals = -1j * (after - before) / np.abs(after - before)
    columns = points.real, points.imag, normals.real, normals.imag, np.full(count, ON_EDGE)
    return np.column_stack(columns)


def snap_outline(outline: Array, image: Array, reach: float = 1.5) -> Array:
    """Move each point to the edge in the image. One that finds none is not used."""
    offsets, contrast = locate_edges(image, outline[:, :2], outline[:, 2:4], reach)
    snapped = outline.copy()
    snapped[:, :2] += outline[:, 2:4] * offsets[:, None]
    snapped[contrast < 0.25 * np.median(contrast), 4] = UNUSABLE
    return snapped


def cut_by_mask(outline: Array, blocked: Array) -> None:
    """Mark the points that end on blocked pixels or at the border of `blocked`'s image."""
    x, y = np.floor(outline[:, :2] + 2 * outline[:, 2:4]).astype(int).T
    height, width = blocked.shape
    cut = (x < 0) | (y < 0) | (x >= width) | (y >= height)
    outline[cut | blocked[y.clip(0, height - 1), x.clip(0, width - 1)], 4] = WITHIN


def cut_by_boxes(outlines: Array, camera: Camera, boxes: Sequence[Box]) -> None:
    """Mark the points (..., 5) that may be a box's edge rather than the entity's own.

    Such a point has the box just outside it and not just inside, whatever their depths.
    """
    step = 2.5 * outlines[..., 2:4]
    rays = camera.rays(outlines[..., :2] + np.stack([step, -step]))
    for box in boxes:
        enter, leave = box.span(camera.position, rays)
        outside, inside = (enter <= leave) & (leave > 0)
        outlines[outside & ~inside & (outlines[..., 4] == ON_EDGE), 4] = WITHIN
