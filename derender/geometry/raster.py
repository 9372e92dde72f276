"""Which pixels a solid covers, and how far away each is."""

from __future__ import annotations

from functools import cache

import numpy as np
from scipy.spatial import ConvexHull

from derender.geometry.box import Box
from derender.geometry.camera import NEAR, Camera
from derender.geometry.rotation import Array
from derender.geometry.shapes import shape_points
from derender.geometry.visibility import image_extent

Area = tuple[slice, slice]


@cache
def _faces(shape: str) -> Array:
    """(n, 4): a point p of the unit cube is inside when every `row[:3] @ p + row[3]` <= 0."""
    return np.unique(ConvexHull(shape_points(shape)).equations.round(9) + 0.0, axis=0)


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
    enter, leave = np.zeros(rays.shape[:2]), np.full(rays.shape[:2], np.inf)
    for face in _faces(shape):
        closing = steps @ face[:3]
        depth = -(start @ face[:3] + face[3]) / np.where(closing == 0, 1e-12, closing)
        np.maximum(enter, depth, out=enter, where=closing < 0)
        np.minimum(leave, depth, out=leave, where=closing >= 0)
    seen = (enter > 0) & (enter <= leave) & (camera.position[1] + enter * rays[..., 1] > -1e-6)
    return np.s_[top:bottom, left:right], np.where(seen, enter, np.inf)
