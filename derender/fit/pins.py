"""The factor that ties a body to the picture: points on it, each pinned to a line in the image."""

from __future__ import annotations

from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from typing import NamedTuple, Protocol

import numpy as np

from derender.compiled import In2, In3, In4, kernel
from derender.fit.camera import CameraModel
from derender.fit.model import Model
from derender.fit.solver import Bound, Linearizer, Loss, as_a_whole, remembering
from derender.geometry import Camera
from derender.geometry.camera import NEAR
from derender.geometry.rotation import Array

_NO_ZOOM = np.zeros((3, 4, 0))


class Pins(NamedTuple):
    """Arrays over (copies, views, pins)."""

    points: Array  # (..., 4 * pieces): for each piece, a point of its unit cube and a weight.
    pixels: Array  # (..., 2): on the line.
    normals: Array  # (..., 2): of the line, divided by the pin's noise in pixels; 0 if unused.
    loss: Loss


class Evidence(Protocol):
    @property
    def name(self) -> str: ...

    def pins(self, camera: Camera, shape: str, frames: Array, slack: float) -> Pins:
        """For solids at `frames` (copies, views, pieces, 3, 4)."""


@lru_cache(maxsize=2)
def _moved(camera: CameraModel, values: tuple[float, ...]) -> CameraModel:
    """Every body of a fit asks for the same one."""
    return replace(camera, values=np.array(values))


@kernel
def _linearized(
    points: In4, pixels: In4, normals: In4, frames: In4, slopes: In4, matrix: In2, zoom: In3
) -> tuple[Array, Array]:
    """Each pin's residual, and its derivatives by the model's values and then by the camera's.

    `frames` are (copies, views, pieces, 12), and `slopes` (copies, views, 12 * pieces, m).
    `zoom` (3, 4, 7 or 0) holds the derivatives of the camera's `matrix`.
    """
    copies, views, pins, weights = points.shape
    count = slopes.shape[3]
    residuals = np.empty((copies, views, pins))
    # Pins are the last axis throughout, so that each loop takes several at once.
    jacobian = np.zeros((copies, views, count + zoom.shape[2], pins))
    point, world, pull = np.empty((weights, pins)), np.ones((4, pins)), np.empty((3, pins))
    image, moved = np.empty((3, pins)), np.empty((3, pins))
    for c, v in np.ndindex(copies, views):
        world[:3] = 0
        for k in range(weights):
            for p in range(pins):
                point[k, p] = points[c, v, p, k]
            for i in range(3):
                entry = frames[c, v, k // 4, 4 * i + k % 4]
                for p in range(pins):
                    world[i, p] += point[k, p] * entry
        for i in range(3):
            x, y, z, w = matrix[i, 0], matrix[i, 1], matrix[i, 2], matrix[i, 3]
            for p in range(pins):
                image[i, p] = w + x * world[0, p] + y * world[1, p] + z * world[2, p]
        for p in range(pins):
            nx, ny, depth = normals[c, v, p, 0], normals[c, v, p, 1], max(image[2, p], NEAR)
            along = (nx * image[0, p] + ny * image[1, p]) / depth
            residuals[c, v, p] = along - nx * pixels[c, v, p, 0] - ny * pixels[c, v, p, 1]
            pull[0, p], pull[1, p], pull[2, p] = nx / depth, ny / depth, -along / depth
        for i in range(3):
            x, y, z = matrix[0, i], matrix[1, i], matrix[2, i]
            for p in range(pins):
                moved[i, p] = pull[0, p] * x + pull[1, p] * y + pull[2, p] * z
            for k in range(weights):
                for m in range(count):
                    slope = slopes[c, v, 12 * (k // 4) + 4 * i + k % 4, m]
                    if slope != 0:
                        for p in range(pins):
                            jacobian[c, v, m, p] += moved[i, p] * point[k, p] * slope
            for m in range(zoom.shape[2]):
                for j in range(4):
                    zoomed = zoom[i, j, m]
                    for p in range(pins):
                        jacobian[c, v, count + m, p] += pull[i, p] * zoomed * world[j, p]
    return residuals, jacobian.transpose(0, 1, 3, 2)


@dataclass(frozen=True, eq=False)
class PinFactor:
    """Its columns are the model's; then the camera's, unless that is fixed."""

    name: str
    columns: Array
    camera: CameraModel
    model: Model
    evidence: Evidence
    limit: float = np.inf  # The cost past which the model is taken not to suit the body.

    @cached_property
    def _frames_and_slopes(self) -> Linearizer:
        return remembering(self.model.linearized)

    def bind(self, values: Array, slack: float) -> Bound:
        count, rows = self.model.values.shape[-1], values.shape[:2]
        is_free, built = values.shape[-1] > count, self._frames_and_slopes(values[..., :count])

        def camera_at(values: Array) -> CameraModel:
            return _moved(self.camera, tuple(values[0, 0, count:])) if is_free else self.camera

        pins = self.evidence.pins(camera_at(values).pinhole, self.model.shape, built[0], slack)

        def linearize(now: Array) -> tuple[Array, Array]:
            frames, slopes = self._frames_and_slopes(now[..., :count])
            camera = camera_at(now)
            zoom = camera.slopes if is_free else _NO_ZOOM
            frames, slopes = frames.reshape(*rows, -1, 12), slopes.reshape(*rows, -1, count)
            return _linearized(*pins[:3], frames, slopes, camera.matrix, zoom)

        def residuals(now: Array) -> Array:
            frames = self._frames_and_slopes(now[..., :count])[0].reshape(*rows, -1, 12)
            no_slopes = np.zeros((*rows, 1, 0))
            return _linearized(*pins[:3], frames, no_slopes, camera_at(now).matrix, _NO_ZOOM)[0]

        return Bound(residuals, linearize, as_a_whole(pins.loss, self.limit))
