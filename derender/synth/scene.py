"""A scene as plain data. The renderer and the state files are views of it."""

from __future__ import annotations

from dataclasses import dataclass, field

import numpy as np

from derender.geometry import Box, Camera
from derender.geometry.rotation import Array

Color = tuple[int, int, int]


@dataclass(frozen=True)
class Surface:
    """A tiling texture: `pattern` drawn in `color` from `seed`, repeating every `tile` metres."""

    pattern: str
    color: Color
    contrast: float
    tile: float
    seed: int


@dataclass(frozen=True)
class Look:
    floor: Surface
    wall: Surface
    wall_z: float
    sun: tuple[float, float, float]  # The direction in which its light travels.
    sun_power: float
    fill_power: float
    ambient: float
    tint: tuple[float, float, float]
    gloss: float
    gamma: float
    shadows: bool
    eye_radius: float  # As a share of the agent's width.


@dataclass
class Body:
    """An entity. It is absent before frame `start`, takes `poses` in turn, then keeps the last."""

    name: str
    label: int
    shape: str
    color: Color | None  # None wears the floor's texture.
    poses: list[Box]
    start: int = 0
    transparent: bool = False

    def pose(self, frame: int) -> Box | None:
        if frame < self.start:
            return None
        return self.poses[min(frame - self.start, len(self.poses) - 1)]


@dataclass
class Scene:
    camera: Camera
    size: tuple[int, int]
    look: Look
    ground: float
    bodies: list[Body]
    frame_count: int
    tags: dict[str, str | bool] = field(default_factory=dict)


def as_color(rgb: Array | tuple[int, ...]) -> Color:
    r, g, b = np.clip(np.round(rgb), 0, 255).astype(int).tolist()
    return r, g, b
