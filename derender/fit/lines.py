"""The factor of the room's lines: many of them run along the world's axes."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from derender.fit.camera import CameraModel
from derender.fit.solver import Bound, optional
from derender.geometry.rotation import Array

_LOOSEST = 0.04  # Radians by which a segment may miss its axis, at the start of a fit.
_MOST_ALIGNED = 0.9
_NEARNESS, _NEARNESS_SPREAD = 0.35, 0.1  # The things' distance, over that of the floor's far edge.
_ENDLESS = 6.0  # The cost of a floor that reaches the horizon.


class Segments(NamedTuple):
    ends: Array  # (n, 2, 2)
    errors: Array  # In pixels.
    weights: Array  # How much of an independent measurement each is, 0 to 1.
    #: A pixel of the floor's far edge, and one of the floor under the things; if that edge shows.
    floor: Array | None = None

    @property
    def halves(self) -> Array:
        return (self.ends[:, 1] - self.ends[:, 0]) / 2


@dataclass(frozen=True, eq=False)
class LineFactor:
    """Each segment either points at an axis's vanishing point, or any way at all.

    The share that do the first is estimated too, so a floor of random shapes says nothing. The cost
    is against all being random, so it is negative.
    """

    camera: CameraModel
    segments: Segments
    columns: Array
    name: str = "lines"

    @cached_property
    def _forms(self) -> tuple[Array, Array]:
        """Each segment's line (3, n); and the terms (4, n) of a squared distance to its middle."""
        (x, y), (dx, dy) = self.segments.ends.mean(axis=1).T, self.segments.halves.T
        return np.array([-dy, dx, dy * x - dx * y]), np.array([x**0, -2 * x, -2 * y, x * x + y * y])

    def strays(self, values: Array) -> Array:
        """(..., 3, n): by how many pixels each segment's end misses the way to each axis."""
        points, (lines, terms) = (
            self.camera.projection(values)[..., :3].swapaxes(-1, -2),
            self._forms,
        )
        x, y, w = (flat := points.reshape(-1, 3)).T
        squares = np.column_stack([x * x + y * y, x * w, y * w, w * w]) @ terms
        return (flat @ lines / np.sqrt(squares.clip(1e-18))).reshape(
            *points.shape[:-1], len(lines.T)
        )

    def _noise(self, slack: float) -> tuple[Array, Array]:
        """Each segment's, in pixels; and how much likelier a hit is if it lies along an axis."""
        half = np.linalg.norm(self.segments.halves, axis=1)
        noise = np.hypot(self.segments.errors, slack * _LOOSEST * half)
        # Any pattern on a floor that is seen at a slant looks nearly level.
        crowding = 1 + 3 * np.exp(-((self.segments.halves[:, 1] / half / 0.25) ** 2))
        return noise, np.maximum(0.42 * half / noise / crowding, 1.5)

    def scan(self, values: Array, slack: float) -> Array:
        """A quick cost for each of many cameras (m, 7)."""
        noise, peak = self._noise(slack)
        misses = np.abs(self.strays(values)).min(axis=-2) / noise
        return (
            -np.log(0.6 + 0.4 * peak * np.exp(-(np.minimum(misses, 6) ** 2) / 2))
            @ self.segments.weights
        )

    def bind(self, values: Array, slack: float) -> Bound:
        (noise, peak), weights = self._noise(slack), self.segments.weights
        axes = np.abs(self.strays(values)).argmin(axis=-2)[..., None, :] == np.arange(3)[:, None]

        def residuals(values: Array) -> Array:
            return (self.strays(values) * axes).sum(axis=-2) / noise

        def loss(residuals: Array) -> tuple[Array, Array]:
            # Errors have long tails: this is Student's t with five degrees of freedom.
            pull = 1 / (1 + residuals**2 / 5)
            odds, share = peak * pull**3, np.full((*residuals.shape[:2], 1), 0.4)
            for _ in range(5):
                aligned = share * odds / (share * odds + 1 - share)
                total = (aligned * weights).sum(axis=2, keepdims=True) + 1
                share = np.minimum(total / (weights.sum() + 2), _MOST_ALIGNED)
            return aligned * pull * weights, -np.log(share * odds + 1 - share) * weights

        return Bound.numerically(residuals, loss)


@dataclass(frozen=True, eq=False)
class FloorFactor:
    """A floor seldom ends very far behind the things on it, so the horizon is well above that edge.

    Lines alone favour a horizon on the edge, which then points at every vanishing point at once.
    """

    camera: CameraModel
    pixels: Array  # As `Segments.floor`.
    columns: Array
    name: str = "floor"

    def bind(self, values: Array, slack: float) -> Bound:
        def residuals(values: Array) -> Array:
            x, _, z = np.moveaxis(self.camera.projection(values)[..., :3], -1, 0)
            below = np.cross(z, x) @ np.insert(self.pixels, 2, 1, axis=1).T  # The horizon.
            nearness = 1 - np.diff(below) / below[..., 1:].clip(1e-9)
            return (_NEARNESS - nearness).clip(0) / (_NEARNESS_SPREAD * (1 + 4 * slack))

        return Bound.numerically(residuals, optional(_ENDLESS))
