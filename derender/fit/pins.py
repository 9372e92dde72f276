"""The factor that ties a body to the picture: points on it, each pinned to a line in the image."""

from __future__ import annotations

from dataclasses import dataclass, replace
from functools import lru_cache
from typing import NamedTuple, Protocol

import numpy as np

from derender.fit.camera import CameraModel
from derender.fit.model import Model
from derender.fit.solver import Bound, Loss, as_a_whole, differentiate
from derender.geometry import Camera
from derender.geometry.camera import NEAR
from derender.geometry.rotation import Array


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


def dot(a: Array, b: Array) -> Array:
    """Of the first two components. A sum along so short an axis is far slower."""
    return a[..., 0] * b[..., 0] + a[..., 1] * b[..., 1]


@lru_cache(maxsize=2)
def _moved(camera: CameraModel, values: tuple[float, ...]) -> CameraModel:
    """Every body of a fit asks for the same one."""
    return replace(camera, values=np.array(values))


def _outer(a: Array, b: Array) -> Array:
    return np.einsum("...i,...j->...ij", a, b).reshape(*a.shape[:-1], a.shape[-1] * b.shape[-1])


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
        count = self.model.values.shape[-1]
        free = values.shape[-1] > count
        camera = _moved(self.camera, tuple(values[0, 0, count:].tolist())) if free else self.camera
        start = values[..., :count]
        built = differentiate(self.model.build, start, self.model.free)
        pins = self.evidence.pins(camera.pinhole, self.model.shape, built[0], slack)
        levels = dot(pins.normals, pins.pixels)

        def linearize(values: Array) -> tuple[Array, Array]:
            frames, slopes = built
            if not (values[..., :count] == start).all():
                frames, slopes = differentiate(
                    self.model.build, values[..., :count], self.model.free
                )
            if free:
                own = _moved(self.camera, tuple(values[0, 0, count:].tolist()))
                matrix, zoom = own.matrix, own.slopes
            else:
                matrix = camera.matrix
            points = pins.points @ frames.swapaxes(-1, -2).reshape(*values.shape[:2], -1, 3)
            image = points @ matrix[:, :3].T + matrix[:, 3]
            depth = np.maximum(image[..., 2], NEAR)
            along = dot(pins.normals, image) / depth
            pull = np.concatenate([pins.normals, -along[..., None]], axis=-1) / depth[..., None]
            slopes = slopes.swapaxes(2, 3).reshape(*values.shape[:2], -1, count)
            jacobian = _outer(pull @ matrix[:, :3], pins.points) @ slopes
            if free:
                moves = _outer(pull, points) @ zoom[:, :3].reshape(9, -1) + pull @ zoom[:, 3]
                jacobian = np.concatenate([jacobian, moves], axis=-1)
            return along - levels, jacobian

        return Bound(linearize, as_a_whole(pins.loss, self.limit))
