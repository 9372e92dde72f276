"""A camera as seven variables. It stands over the origin, and the floor is at y = 0."""

from __future__ import annotations

import math
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike

from derender.fit.solver import differentiate
from derender.geometry import Camera
from derender.geometry.rotation import Array, matrix_from_euler, quaternion_from_matrix

#: The log of its height; Euler angles in degrees; the log of fx; the principal point in pixels.
HEIGHT, PITCH, HEADING, ROLL, FOCAL, CX, CY = range(7)
ANGLES, CENTER = slice(PITCH, FOCAL), slice(CX, None)


@dataclass(frozen=True, eq=False)
class CameraModel:
    """The values, and a prior. A spread of 0 fixes a value."""

    values: Array
    usual: Array
    spreads: Array
    aspect: float = 1.0  # fy / fx

    @classmethod
    def of(cls, camera: Camera, ground: float = 0.0) -> CameraModel:
        """A fixed one."""
        height, focal = math.log(camera.position[1] - ground), math.log(camera.fx)
        values = np.array([height, *camera.euler, focal, camera.cx, camera.cy])
        return cls(values, values, np.zeros(7), camera.fy / camera.fx)

    def at(self, which: ArrayLike | slice, values: ArrayLike) -> CameraModel:
        changed = self.values.copy()
        changed[which] = values  # type: ignore[index]
        return replace(self, values=changed)

    def pinned(self, which: list[int], values: ArrayLike) -> CameraModel:
        spreads = self.spreads.copy()
        spreads[which] = 0
        return replace(self.at(which, values), spreads=spreads)

    @property
    def limits(self) -> Array:
        shift = 0.06 * math.exp(self.values[FOCAL])
        return np.array([0.3, 5, 6, 2, 0.15, shift, shift]) * (self.spreads > 0)

    @cached_property
    def matrix(self) -> Array:
        return self.projection(self.values)

    @cached_property
    def slopes(self) -> Array:
        """(3, 4, 7): of its matrix."""
        return differentiate(self.projection, self.values)[1]

    @cached_property
    def pinhole(self) -> Camera:
        rotation = quaternion_from_matrix(matrix_from_euler(*self.values[ANGLES].tolist()))
        height, focal = np.exp(self.values[[HEIGHT, FOCAL]]).tolist()
        cx, cy = self.values[CENTER].tolist()
        return Camera.model_construct(
            position=(0.0, height, 0.0),
            rotation=tuple(rotation.tolist()),
            fx=focal,
            fy=focal * self.aspect,
            cx=cx,
            cy=cy,
        )

    def projection(self, values: Array) -> Array:
        """Matrices (..., 3, 4) from world points to pixels times depth, and depth."""
        axes = matrix_from_euler(*np.moveaxis(values[..., ANGLES], -1, 0))
        right, up, forward = np.moveaxis(axes, -1, 0)
        focal, cx, cy = np.exp(values[..., [FOCAL]]), values[..., [CX]], values[..., [CY]]
        rows = focal * right + cx * forward, cy * forward - self.aspect * focal * up, forward
        turn = np.stack(rows, axis=-2)
        return np.concatenate([turn, -turn[..., 1:2] * np.exp(values[..., [HEIGHT], None])], -1)
