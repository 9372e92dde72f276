"""The factor that ties a body to the picture: points on it, each pinned to a line in the image."""

from __future__ import annotations

from dataclasses import dataclass, replace
from functools import lru_cache
from typing import NamedTuple, Protocol

import numpy as np

from derender.compiled import In2, In3, In4, kernel
from derender.fit.camera import CameraModel
from derender.fit.model import Model
from derender.fit.solver import Bound, Loss, as_a_whole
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
    residuals = np.zeros((copies, views, pins))
    jacobian = np.zeros((copies, views, pins, count + zoom.shape[2]))
    world, image, pull = np.ones(4), np.empty(3), np.empty(3)
    for c, v, p in np.ndindex(copies, views, pins):
        nx, ny = normals[c, v, p, 0], normals[c, v, p, 1]
        if nx == 0 and ny == 0:
            continue
        for i in range(3):
            world[i] = 0
            for k in range(weights):
                world[i] += points[c, v, p, k] * frames[c, v, k // 4, 4 * i + k % 4]
        for i in range(3):
            image[i] = matrix[i, 3]
            for j in range(3):
                image[i] += matrix[i, j] * world[j]
        depth = max(image[2], NEAR)
        along = (nx * image[0] + ny * image[1]) / depth
        residuals[c, v, p] = along - nx * pixels[c, v, p, 0] - ny * pixels[c, v, p, 1]
        pull[0], pull[1], pull[2] = nx / depth, ny / depth, -along / depth
        for i in range(3):
            moved = pull[0] * matrix[0, i] + pull[1] * matrix[1, i] + pull[2] * matrix[2, i]
            for k in range(weights):
                share, entry = moved * points[c, v, p, k], 12 * (k // 4) + 4 * i + k % 4
                if share != 0:
                    for m in range(count):
                        jacobian[c, v, p, m] += share * slopes[c, v, entry, m]
            for m in range(zoom.shape[2]):
                for j in range(4):
                    jacobian[c, v, p, count + m] += pull[i] * zoom[i, j, m] * world[j]
    return residuals, jacobian


@dataclass(frozen=True, eq=False)
class PinFactor:
    """Its columns are the model's; then the camera's, unless that is fixed."""

    name: str
    columns: Array
    camera: CameraModel
    model: Model
    evidence: Evidence
    limit: float = np.inf  # The cost past which the model is taken not to suit the body.

    def bind(self, values: Array, slack: float) -> Bound:
        count, rows = self.model.values.shape[-1], values.shape[:2]
        is_free, built = values.shape[-1] > count, self.model.linearized(values[..., :count])

        def camera_at(values: Array) -> CameraModel:
            return _moved(self.camera, tuple(values[0, 0, count:])) if is_free else self.camera

        pins = self.evidence.pins(camera_at(values).pinhole, self.model.shape, built[0], slack)

        def linearize(now: Array) -> tuple[Array, Array]:
            frames, slopes = built if now is values else self.model.linearized(now[..., :count])
            camera = camera_at(now)
            zoom = camera.slopes if is_free else _NO_ZOOM
            frames, slopes = frames.reshape(*rows, -1, 12), slopes.reshape(*rows, -1, count)
            return _linearized(*pins[:3], frames, slopes, camera.matrix, zoom)

        return Bound(linearize, as_a_whole(pins.loss, self.limit))
