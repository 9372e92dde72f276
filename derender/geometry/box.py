"""Oriented 3D boxes."""

from __future__ import annotations

import itertools
import math
from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np
from numpy.typing import ArrayLike

from derender.geometry.rotation import Array

UNIT_CORNERS = np.array(list(itertools.product((-0.5, 0.5), repeat=3)))
EDGES = np.array([(a, a | bit) for bit in (4, 2, 1) for a in range(8) if not a & bit])

_SIGNED = [
    np.eye(3)[:, order] * signs
    for order in itertools.permutations(range(3))
    for signs in itertools.product((1, -1), repeat=3)
]
#: The 24 rotations that relabel a box's axes and leave the box where it is; the identity is first.
SYMMETRIES = np.array([matrix for matrix in _SIGNED if np.linalg.det(matrix) > 0])


@dataclass(frozen=True, eq=False)
class Box:
    """A centre (3,), full extents (3,) along the box's own axes, and a local-to-world matrix."""

    center: Array
    size: Array
    world_from_box: Array = field(default_factory=lambda: np.eye(3))

    def __post_init__(self) -> None:
        for name, shape in (("center", (3,)), ("size", (3,)), ("world_from_box", (3, 3))):
            value = np.array(getattr(self, name), float)
            if value.shape != shape or not all(map(math.isfinite, value.flat)):
                raise ValueError(f"a box's {name} must be finite, with shape {shape}")
            object.__setattr__(self, name, value)
        if min(self.size.tolist()) < 0:
            raise ValueError("a box's size cannot be negative")

    @classmethod
    def between(cls, low: ArrayLike, high: ArrayLike) -> Box:
        """The axis-aligned box with these opposite corners."""
        a, b = np.asarray(low, float), np.asarray(high, float)
        return cls((a + b) / 2, np.abs(b - a))

    @property
    def volume(self) -> float:
        return math.prod(self.size.tolist())

    @property
    def corners(self) -> Array:
        """(8, 3) world points; `EDGES` indexes them."""
        return self.place(UNIT_CORNERS)

    @property
    def frame(self) -> Array:
        """The affine map (3, 4) that `place` applies."""
        return np.concatenate([self.world_from_box * self.size, self.center[:, None]], axis=1)

    def place(self, unit_points: Array) -> Array:
        """Carry points of the cube [-0.5, 0.5]^3 onto this box."""
        return (unit_points * self.size) @ self.world_from_box.T + self.center

    def holds(self, point: Array) -> bool:
        return bool((np.abs((point - self.center) @ self.world_from_box) < self.size / 2).all())

    def distance_to(self, point: Array) -> float:
        """From its surface to a point, or 0 if the point is inside."""
        outside = np.abs((point - self.center) @ self.world_from_box) - self.size / 2
        return float(np.linalg.norm(outside.clip(0)))

    def scaled_about(self, point: Array, factor: float) -> Box:
        """Enlarged about a point. From a camera at that point, it looks the same."""
        return Box(point + (self.center - point) * factor, self.size * factor, self.world_from_box)

    def moved(self, offset: ArrayLike) -> Box:
        return Box(self.center + np.asarray(offset), self.size, self.world_from_box)

    def span(self, origins: ArrayLike, directions: Array) -> tuple[Array, Array]:
        """The t at which lines `origin + t * direction` enter and leave; enter > leave if never."""
        start = (np.asarray(origins) - self.center) @ self.world_from_box
        step = directions @ self.world_from_box
        step = np.where(np.abs(step) < 1e-12, 1e-12, step)
        middle, reach = -start / step, np.abs(self.size / 2 / step)
        (a, b, c), (d, e, f) = (middle - reach).T, (middle + reach).T  # Faster than along an axis.
        return np.maximum(np.maximum(a, b), c).T, np.minimum(np.minimum(d, e), f).T


def first_hit(boxes: Sequence[Box], origin: ArrayLike, directions: Array) -> Array:
    """The least t > 0 at which each ray meets any box, or infinity."""
    nearest = np.full(directions.shape[:-1], np.inf)
    for box in boxes:
        enter, leave = box.span(origin, directions)
        nearest = np.where((enter <= leave) & (enter > 0), np.minimum(nearest, enter), nearest)
    return nearest
