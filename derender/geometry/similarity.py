"""Changes of frame that keep up as up."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property

from derender.geometry.box import Box
from derender.geometry.camera import Camera
from derender.geometry.rotation import Array, as_tuple, matrix_from_euler, quaternion_from_matrix


@dataclass(frozen=True, eq=False)
class Similarity:
    """A turn about the vertical, then a scale, then a shift."""

    degrees: float
    scale: float
    shift: Array

    @cached_property
    def axes(self) -> Array:
        return matrix_from_euler(0, self.degrees)

    @property
    def inverse(self) -> Similarity:
        return Similarity(-self.degrees, 1 / self.scale, -self.shift @ self.axes / self.scale)

    def carry(self, box: Box) -> Box:
        center = self.scale * self.axes @ box.center + self.shift
        return Box(center, self.scale * box.size, self.axes @ box.world_from_box)

    def carry_camera(self, camera: Camera) -> Camera:
        position = as_tuple(self.scale * self.axes @ camera.position + self.shift)
        rotation = as_tuple(quaternion_from_matrix(self.axes @ camera.world_from_camera), 8)
        return Camera(**dict(camera) | {"position": position, "rotation": rotation})
