"""A flat picture as a 3D scene: the conventions that give it a camera, a scale and depth."""

from __future__ import annotations

import math
from dataclasses import dataclass
from functools import cached_property
from typing import Literal, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from derender.geometry.box import Box
from derender.geometry.camera import Camera
from derender.geometry.rotation import Array, matrix_from_euler

FlatView = Literal["above", "side"]

DISTANCE = 500.0  # Metres, of the camera: so far that unseen extents hardly show.
#: A wall's unseen height or depth; and a screen's, which is nearer the camera than the rest.
_UNSEEN, _SCREEN_OFFSET = {"obstacle": 0.4, "occluder": 0.02}, 0.45
_LOWEST = 0.2  # The least height of a side view's camera.


def turned(degrees: float) -> Array:
    """The matrix of a clockwise turn in the picture."""
    c, s = math.cos(math.radians(degrees)), math.sin(math.radians(degrees))
    return np.array([(c, -s), (s, c)])


class Rectangle(NamedTuple):
    """In pixels: its middle and its sides; and its clockwise turn in degrees."""

    x: float
    y: float
    width: float
    height: float
    turn: float = 0.0

    @property
    def corners(self) -> Array:
        signs = np.array([(-1, -1), (1, -1), (1, 1), (-1, 1)]) / 2
        return (signs * (self.width, self.height)) @ turned(self.turn).T + (self.x, self.y)

    def moved(self, offset: Array) -> Rectangle:
        return self._replace(x=self.x + offset[0], y=self.y + offset[1])

    def grown(self, margin: float) -> Rectangle:
        return self._replace(width=self.width + 2 * margin, height=self.height + 2 * margin)

    def holds(self, pixels: ArrayLike) -> Array:
        local = np.abs(np.subtract(pixels, (self.x, self.y)) @ turned(self.turn))
        return (local[..., 0] <= self.width / 2) & (local[..., 1] <= self.height / 2)

    def pixels(self, shape: tuple[int, ...]) -> tuple[tuple[slice, slice], Array]:
        """Its window in a picture of this shape, and which pixels there are inside it."""
        low = np.floor(self.corners.min(axis=0)).clip(0, shape[1::-1]).astype(int)
        high = np.ceil(self.corners.max(axis=0)).clip(0, shape[1::-1]).astype(int)
        area = np.s_[low[1] : high[1], low[0] : high[0]]
        return area, self.holds(np.mgrid[area][::-1].transpose(1, 2, 0) + 0.5)


@dataclass(frozen=True)
class Plane:
    """From above, up in the picture is +z. From the side it is +y, and things stand at z = 0."""

    size: tuple[int, int]
    metres: float  # Of a pixel.
    floor: float | None = None  # Its row, in a side view.

    @property
    def view(self) -> FlatView:
        return "above" if self.floor is None else "side"

    @cached_property
    def camera(self) -> Camera:
        focal = DISTANCE / self.metres
        if self.floor is None:
            return Camera.from_euler((0, DISTANCE, 0), (90, 0, 0), self.size, focal)
        height = max((self.floor - self.size[1] / 2) * self.metres, _LOWEST)
        camera = Camera.from_euler((0, height, -DISTANCE), (0, 0, 0), self.size, focal)
        return camera.model_copy(update={"cy": self.floor - height / self.metres})

    def box(self, rectangle: Rectangle, category: str = "goal") -> Box:
        """An agent's or an object's unseen extent is the shorter of the two that show."""
        x, y, width, height, turn = rectangle
        right = (x - self.size[0] / 2) * self.metres
        up = ((self.size[1] / 2 if self.floor is None else self.floor) - y) * self.metres
        width, height = width * self.metres, height * self.metres
        unseen = _UNSEEN.get(category, min(width, height))
        nearer = _SCREEN_OFFSET * (category == "occluder")
        if self.floor is None:
            center, size = (right, unseen / 2 + nearer, up), (width, unseen, height)
            return Box(np.array(center), np.array(size), matrix_from_euler(y=turn))
        center, size = (right, up, -nearer), (width, height, unseen)
        return Box(np.array(center), np.array(size), matrix_from_euler(z=-turn))
