"""What a camera can see of a set of boxes."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from derender.geometry.box import Box, first_hit
from derender.geometry.camera import Camera
from derender.geometry.rotation import Array

_GRID = np.stack(np.meshgrid(*[np.linspace(0.04, 0.96, 12)] * 2), axis=-1).reshape(-1, 2)


def image_extent(camera: Camera, size: tuple[int, int], points: Array) -> Array:
    """Left, top, right, bottom of world points, cut to the image."""
    pixels = camera.project(points).clip(0, size)
    return np.concatenate([pixels.min(axis=0), pixels.max(axis=0)])


def extent_iou(a: Array, b: Array) -> Array:
    """IoU (n, m) between rectangles (n, 4) and (m, 4), each left, top, right, bottom."""
    sides = np.minimum(a[:, None, 2:], b[:, 2:]) - np.maximum(a[:, None, :2], b[:, :2])
    shared = sides.clip(0).prod(axis=2)
    areas = np.add.outer(*((own[:, 2:] - own[:, :2]).prod(axis=1) for own in (a, b)))
    return shared / np.maximum(areas - shared, 1e-12)


def visible_pixels(
    camera: Camera, size: tuple[int, int], box: Box, others: Sequence[Box], floor: float = 0.0
) -> float:
    """Roughly how many pixels show `box`, above the floor and in front of the `others`."""
    low, high = image_extent(camera, size, box.corners).reshape(2, 2)
    rays = camera.rays(low + _GRID * (high - low))
    own = first_hit([box], camera.position, rays)
    seen = own < first_hit(others, camera.position, rays)
    seen[seen] = camera.position[1] + own[seen] * rays[seen, 1] > floor
    return float(seen.mean() * (high - low).prod())


def surfaces_hit(boxes: Sequence[Box], origin: Sequence[float], rays: Array) -> tuple[Array, Array]:
    """For each ray (n, 3), the t of the first box that it meets and that face's outward normal.

    A ray that meets none has an infinite t and a zero normal.
    """
    nearest, normals = np.full(len(rays), np.inf), np.zeros((len(rays), 3))
    for box in boxes:
        enter, leave = box.span(origin, rays)
        rows = np.flatnonzero((enter <= leave) & (enter > 0) & (enter < nearest))
        local = (origin + rays[rows] * enter[rows, None] - box.center) @ box.world_from_box
        axis = (np.abs(local) - box.size / 2).argmax(axis=1)
        side = np.sign(local[np.arange(len(rows)), axis])
        nearest[rows], normals[rows] = enter[rows], box.world_from_box.T[axis] * side[:, None]
    return nearest, normals
