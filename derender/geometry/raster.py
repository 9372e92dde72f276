"""Which pixels a solid covers, and how far away each is."""

from __future__ import annotations

from functools import cache

import numpy as np
import scipy

from derender.geometry.box import Box
from derender.geometry.camera import NEAR, Camera
from derender.geometry.rotation import Array
from derender.geometry.shapes import shape_points
from derender.geometry.visibility import image_extent

Area = tuple[slice, slice]

_AT_ONCE = 100_000  # Pairs of a ray and a face, so that they stay in the cache.


@cache
def _faces(shape: str) -> Array:
    """(n, 4): a point p of the unit cube is inside when every `row[:3] @ p + row[3]` <= 0."""
    return np.unique(scipy.spatial.ConvexHull(shape_points(shape)).equations.round(9) + 0.0, axis=0)


def _span(faces: Array, start: Array, steps: Array) -> Array:
    """(2, n): after how many of their `steps` (n, 3) rays enter a solid, and leave it.

    They enter by a face that the start is outside of, and leave by another. At 0 they miss.
    """
    gaps = faces[:, :3] @ start + faces[:, 3]
    rates = faces[:, :3] / -np.where(gaps == 0, -1e-12, gaps)[:, None]  # Inverses of depths.
    inverses, front = np.zeros((2, len(steps))), gaps > 0
    for first in range(0, len(steps) * front.any(), count := _AT_ONCE // len(faces) + 1):
        some = steps[first : first + count].T
        inverses[0, first : first + count] = (rates[front] @ some).min(axis=0)
        inverses[1, first : first + count] = (rates[~front] @ some).max(axis=0, initial=1e-12)
    return np.divide(1, inverses, out=np.zeros_like(inverses), where=inverses > 0)


def depth_patch(camera: Camera, size: tuple[int, int], box: Box, shape: str) -> tuple[Area, Array]:
    """The rows and columns around a solid, and its z-depth in each pixel; infinite if missed.

    What is below the floor is missed.
    """
    extent = image_extent(camera, size, box.corners)
    if camera.to_camera(box.corners)[:, 2].min() < NEAR:
        extent = np.array([0, 0, *size])
    (left, top), (right, bottom) = extent[:2].astype(int), np.ceil(extent[2:]).astype(int)
    rays = camera.rays(np.dstack(np.meshgrid(np.arange(left, right), np.arange(top, bottom))) + 0.5)
    unit_from_world = box.world_from_box / np.maximum(box.size, 1e-6)
    start, steps = (camera.position - box.center) @ unit_from_world, rays @ unit_from_world
    enter, leave = _span(_faces(shape), start, steps.reshape(-1, 3)).reshape(2, *rays.shape[:2])
    seen = (enter > 0) & (enter <= leave) & (camera.position[1] + enter * rays[..., 1] > -1e-6)
    return np.s_[top:bottom, left:right], np.where(seen, enter, np.inf)
