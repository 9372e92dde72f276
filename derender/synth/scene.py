"""A scene with its room and its looks. The renderer and the state files are views of it."""

from __future__ import annotations

from dataclasses import dataclass, field
from functools import cached_property
from typing import Literal

import numpy as np

from derender import scene
from derender.geometry import Box
from derender.geometry.rigs import BACK_WALL_Z
from derender.geometry.rotation import Array, as_tuple, euler_from_matrix, matrix_from_euler
from derender.scene import Color
from derender.state.labels import AGENT

Triple = tuple[float, float, float]
Window = tuple[int, int, int, int]  # Left, top, right, bottom.
Face = Literal["none", "eyes", "smile"]

MAX_THINGS = 250  # Each takes one value of an 8-bit id image.


@dataclass(frozen=True)
class Surface:
    """A tiling texture: `pattern` drawn in `color` from `seed`, repeating every `tile` metres."""

    pattern: str
    color: Color
    contrast: float
    tile: float
    seed: int
    second: Color = (0, 0, 0)  # The other colour of a chequer.


@dataclass(frozen=True)
class Mark:
    """A flat shape on the floor, such as a mat or a strip of tape. It is no entity."""

    shape: str
    color: Color
    place: tuple[float, float]
    size: tuple[float, float]
    heading: float


@dataclass(frozen=True)
class Prop:
    """A box in the background, given in the room's own axes. It is no entity."""

    center: Triple
    size: Triple
    roll: float
    color: Color
    print: int | None


@dataclass(frozen=True)
class Overlay:
    """A caption, counter, logo, pointer, gaze marker, trail, flare or blob, drawn from a seed."""

    kind: str
    seed: int


@dataclass(frozen=True)
class Room:
    """The floor reaches `back`, `front` and `side` metres from `middle`. By default, AGENT's."""

    middle: tuple[float, float] = (0.0, -3.0)
    heading: float = 0.0  # At 0, the back is towards -z.
    back: float = -3.0 - BACK_WALL_Z
    front: float = 7.0
    side: float = 20.0
    walls: Literal["none", "back", "three"] = "back"
    reach: float = 4.0  # Things within this of the middle cast shadows.
    sky: Color = (0, 0, 0)
    marks: tuple[Mark, ...] = ()
    props: tuple[Prop, ...] = ()

    def place(self, box: Box) -> Box:
        """From the room's own axes, whose origin is its middle, to the world's."""
        axes = matrix_from_euler(0, self.heading)
        center = axes @ box.center + (self.middle[0], 0, self.middle[1])
        return Box(center, box.size, axes @ box.world_from_box)


@dataclass(frozen=True)
class Look:
    floor: Surface
    wall: Surface
    sun: Triple  # The direction in which its light travels.
    sun_power: float
    fill_power: float
    ambient: float
    tint: Triple
    gloss: float
    gamma: float
    shadows: bool
    eye_radius: float  # As a share of the agent's width.
    room: Room = field(default_factory=Room)
    softness: float = 0.0  # The blur of shadows on the room, as a share of the picture's diagonal.
    mirror: float = 0.0  # How much the floor reflects.
    halo: bool = True  # With soft shadows, the room is also darker all round each thing.


@dataclass(frozen=True)
class Finish:
    """A body's surface. `print` is the number of one of the patterns in prints.py."""

    gloss: float
    shininess: float
    print: int | None = None


@dataclass(frozen=True)
class Part:
    """A piece of a body that is no single solid, placed in the cube [-0.5, 0.5]^3."""

    shape: str
    center: Triple
    size: Triple  # Shares of its `spans`.
    color: Color
    rotation: Triple = (0, 0, 0)  # Euler angles, from the body's axes.

    @classmethod
    def at(cls, shape: str, solid: Box, body: Box, color: Color | None) -> Part:
        """The part that fills the box `solid` when its body is at the pose `body`."""
        axes = body.world_from_box.T @ solid.world_from_box
        center = (solid.center - body.center) @ body.world_from_box / body.size
        size, rotation = solid.size / np.sqrt(body.size**2 @ axes**2), euler_from_matrix(axes)
        return cls(shape, as_tuple(center), as_tuple(size), color or (0, 0, 0), as_tuple(rotation))

    @cached_property
    def axes(self) -> Array:
        return matrix_from_euler(*self.rotation)

    def spans(self, size: Array) -> Array:
        """The extents of a body of this size, along the part's own axes."""
        return np.sqrt(size**2 @ self.axes**2)

    def within(self, box: Box) -> Box:
        center = box.place(np.array(self.center))
        return Box(center, self.spans(box.size) * self.size, box.world_from_box @ self.axes)


@dataclass(frozen=True, eq=False)
class Body(scene.Body):
    """A body with its looks. Bodies of one name are one entity at different times."""

    transparent: bool = False
    face: Face = "eyes"  # Drawn on agents only.
    finish: Finish | None = None  # By default, the look's.
    parts: tuple[Part, ...] = ()  # Drawn in place of `shape`.
    pole: Part | None = None  # It carries the body, and is no part of the entity.
    has_eye_parts: bool = False

    @property
    def has_face(self) -> bool:
        """Whether eyes are drawn on it, or are among its parts."""
        return self.label == AGENT and (self.face != "none" or self.has_eye_parts)

    def solids(self, box: Box) -> list[tuple[Part, Box]]:
        """What is drawn of it at this pose."""
        whole = Part(self.shape, (0, 0, 0), (1, 1, 1), self.color or (0, 0, 0))
        return [(part, part.within(box)) for part in self.parts] or [(whole, box)]


@dataclass(frozen=True, eq=False)
class Scene(scene.Scene[Body]):
    look: Look
    ground: float
    tags: dict[str, str | bool] = field(default_factory=dict)
    shutter: float = 0.0  # The share of a frame over which motion blurs.
    overlays: tuple[Overlay, ...] = ()

    @property
    def numbers(self) -> dict[str, int]:
        """Each entity's value in an id image, from 1."""
        names = dict.fromkeys(body.name for body in self.bodies)
        return {name: number for number, name in enumerate(names, 1)}

    @property
    def shadow_blur(self) -> float:
        """The standard deviation, in pixels, by which shadows are softened."""
        return self.look.softness * self.look.shadows * float(np.hypot(*self.size))


def as_color(rgb: Array | tuple[int, ...]) -> Color:
    r, g, b = np.clip(np.round(rgb), 0, 255).astype(int).tolist()
    return r, g, b
