"""The factor that ties a body to the picture: points on it, each pinned to a line in the image."""

from __future__ import annotations

from dataclasses import dataclass, replace
from typing import NamedTuple, Protocol

import numpy as np

from derender.fit.lens import Lens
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


def _outer(a: Array, b: Array) -> Array:
    return np.einsum("...i,...j->...ij", a, b).reshape(*a.shape[:-1], a.shape[-1] * b.shape[-1])


@dataclass(frozen=True, eq=False)
class PinFactor:
    """Its columns are the model's; then the lens's, unless that is fixed."""

    name: str
    columns: Array
    lens: Lens
    model: Model
    evidence: Evidence
    limit: float = np.inf  # The cost past which the model is taken not to suit the body.

    def _maps(self, values: Array) -> Array:
        """(..., 3, 4 * pieces), which carry pins' points into the world."""
        frames = self.model.build(values).swapaxes(-2, -3)
        return frames.reshape(*frames.shape[:-2], -1)

    def bind(self, values: Array, slack: float) -> Bound:
        count = self.model.values.shape[-1]
        free = values.shape[-1] > count
        lens = replace(self.lens, values=values[0, 0, count:]) if free else self.lens
        frames = self.model.build(values[..., :count])
        pins = self.evidence.pins(lens.camera, self.model.shape, frames, slack)

        def linearize(values: Array) -> tuple[Array, Array]:
            maps, slopes = differentiate(self._maps, values[..., :count], self.model.free)
            if free:
                matrix, zoom = differentiate(lens.projection, values[0, 0, count:])
            else:
                matrix = lens.matrix
            points = pins.points @ maps.swapaxes(-1, -2)
            image = points @ matrix[:, :3].T + matrix[:, 3]
            depth = np.maximum(image[..., 2:], NEAR)
            along = (pins.normals * image[..., :2]).sum(axis=-1, keepdims=True) / depth
            pull = np.concatenate([pins.normals, -along], axis=-1) / depth
            slopes = slopes.reshape(*values.shape[:2], -1, count)
            jacobian = _outer(pull @ matrix[:, :3], pins.points) @ slopes
            if free:
                points = np.concatenate([points, np.ones_like(depth)], axis=-1)
                jacobian = np.concatenate(
                    [jacobian, _outer(pull, points) @ zoom.reshape(12, -1)], -1
                )
            return along[..., 0] - (pins.normals * pins.pixels).sum(axis=-1), jacobian

        return Bound(linearize, as_a_whole(pins.loss, self.limit))
