"""A flat animation while it is being laid out. Everything is in pixels, with y down."""

from __future__ import annotations

from dataclasses import dataclass, field
from pathlib import Path

import cv2
import numpy as np
from numpy.random import Generator
from numpy.typing import ArrayLike

from derender.geometry.flat import Rectangle
from derender.geometry.rotation import Array
from derender.scene import Color
from derender.state.labels import AGENT, OBSTACLE, OCCLUDER, category_of, nearest_goal_label
from derender.synth.flat.art import art_sprite
from derender.synth.flat.pen import Sprite
from derender.synth.flat.sprites import bar_sprite, thing_sprite
from derender.synth.flat.style import Style

THINNEST = 2.0  # Of walls, in pixels.


@dataclass(eq=False)
class Actor:
    name: str
    label: int
    sprite: Sprite
    track: Array  # (frames, 3): x, y and the clockwise turn in degrees. It keeps the last.

    @property
    def radius(self) -> float:
        return self.sprite.size[0] / 2

    @property
    def place(self) -> Array:
        """Where its track ends."""
        return self.track[-1, :2]

    def pose(self, frame: int) -> Array:
        return self.track[min(frame, len(self.track) - 1)]

    def rectangle(self, frame: int) -> Rectangle:
        x, y, turn = self.pose(frame)
        return Rectangle(x, y, *self.sprite.size, turn)

    def corners(self, frame: int) -> Array:
        return self.rectangle(frame).corners

    def wait(self, until: int) -> None:
        self.track = np.pad(self.track, ((0, max(until - len(self.track), 0)), (0, 0)), "edge")

    def go(self, places: Array, turns: ArrayLike | None = None) -> None:
        angles = np.broadcast_to(self.track[-1, 2] if turns is None else turns, len(places))
        self.track = np.vstack([self.track, np.column_stack([places, angles])])


@dataclass
class Sheet:
    rng: Generator
    style: Style
    area: Array  # The width and height of the picture, less its panel.
    unit: float  # The usual width of a thing.
    frames: int
    actors: list[Actor] = field(default_factory=list)
    ground: float | None = None  # The floor's row, in a side view.
    grid: tuple[Array, Array] | None = None  # The x and the y of a grid world's lines.
    behind: tuple[Color, ...] = ()  # Colours that things must show against, besides the paper's.
    marks: list[tuple[Array, Color]] = field(default_factory=list)  # Polygons on the floor.
    art: tuple[Path, ...] = ()  # Sources of pictures for things and scenery.
    is_painted: bool = False  # Its backdrop is a landscape or a tile map.

    def __post_init__(self) -> None:
        self.wall_color = self.style.paint(self.rng, *self.behind)
        if self.ground is None and self.rng.random() < 0.5:
            self.wall_color = self.style.ink
        self._brick = self.unit * self.rng.uniform(0.2, 0.4) * (self.rng.random() < 0.2)

    def add(self, label: int, sprite: Sprite, place: ArrayLike, turn: float = 0.0) -> Actor:
        kind = category_of(label).replace("goal", "object")
        name = f"{kind}_{sum(actor.name.startswith(kind) for actor in self.actors) + 1}"
        self.actors.append(Actor(name, label, sprite, np.append(place, turn)[None].astype(float)))
        return self.actors[-1]

    def sprites(
        self, count: int, alive: bool, shape: str | None = None, vary: float | None = None
    ) -> list[Sprite]:
        """A set that is identical, alike but for its colours, or all different. Unless told to
        `vary`, agents are all of one width."""
        vary = 0.25 * (not alive) if vary is None else vary
        rng, likeness = self.rng, self.rng.choice(3, p=(0.25, 0.3, 0.45))
        seeds = rng.integers(2**32, size=count)
        colors = [self.style.paint(rng, *self.behind) for _ in seeds]
        widths = self.unit * np.exp(rng.uniform(-vary, vary, count))
        sprites = []
        for number in range(count):
            design, paint = number * (likeness == 2), number * (likeness > 0)
            seeded = np.random.default_rng(seeds[design])
            width, color = widths[design], colors[paint]
            if self.art and shape is None:
                sprites.append(art_sprite(seeded, self.art, 1.3 * width, alive))
            else:
                sprites.append(thing_sprite(seeded, self.style, width, color, alive, shape))
        return sprites

    def thing(self, sprite: Sprite, place: ArrayLike, agent: bool, turn: float = 0.0) -> Actor:
        return self.add(AGENT if agent else nearest_goal_label(sprite.color), sprite, place, turn)

    def wall(self, a: ArrayLike, b: ArrayLike, thickness: float) -> Actor:
        """Along the line from `a` to `b`."""
        (dx, dy), thick = np.subtract(b, a), thickness > 0.4 * self.unit
        size, turn = (np.hypot(dx, dy), max(thickness, THINNEST)), np.degrees(np.arctan2(dy, dx))
        if dx == 0:  # An upright wall is tall, not turned.
            size, turn = size[::-1], 0
        rim = self.style.ink if thick and self.style.stroke else None
        sprite = bar_sprite(size, self.wall_color, rim, self._brick * thick)
        return self.add(OBSTACLE, sprite, np.add(a, b) / 2, turn)

    def screen(self, place: ArrayLike, size: tuple[float, float]) -> Actor:
        things = [actor.sprite.color for actor in self.actors[:3]]
        rim = self.style.ink if self.style.stroke else None
        return self.add(
            OCCLUDER, bar_sprite(size, self.style.paint(self.rng, *things), rim, 0), place
        )

    def clearance(self, actors: list[Actor], step: float) -> Array:
        """Pixels to the nearest of these actors or to the border, on a grid of this step."""
        width, height = (self.area / step).astype(int)
        free = np.pad(np.ones((height - 2, width - 2), np.uint8), 1)
        for actor in actors:
            cv2.fillConvexPoly(free, (actor.corners(self.frames) / step).astype(np.int32), (0,))
        return cv2.distanceTransform(free, cv2.DIST_L2, 3) * step

    def any_place(self) -> Array:
        """Clear of everything, if there is room."""
        step = self.unit / 4
        clear = self.clearance(self.actors, step)
        spots = np.argwhere(clear >= min(1.1 * self.unit, clear.max()))
        return (self.rng.choice(spots)[::-1] + self.rng.uniform(0.3, 0.7, 2)) * step
