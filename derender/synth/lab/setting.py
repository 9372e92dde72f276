"""The camera, room and light of a lab scene."""

from __future__ import annotations

import math
from dataclasses import dataclass, replace

import numpy as np
from numpy.random import Generator

from derender.geometry import Camera
from derender.geometry.camera import focal_length
from derender.geometry.rotation import Array, as_tuple, matrix_from_euler
from derender.synth.looks import any_surface, dull_color
from derender.synth.scene import Color, Look, Mark, Room
from derender.synth.textures import any_color

MIDDLE = np.array([0.0, -3.0])  # As in AGENT, so that one head can regress the cameras of both.
_ASPECTS = (0.6, 1, 4 / 3, 1.5, 16 / 9, 4 / 3, 1.39, 1.5, 1.5, 1.5, 16 / 9, 16 / 9, 2.2)
_PITCHES = ((1, 12), (12, 30), (30, 50), (50, 82))
_PIXELS = (420 * 280, 840 * 560)  # Small, large.


@dataclass(frozen=True)
class Arena:
    """The part of the floor that is filmed. Its things are about `unit` metres wide."""

    unit: float
    radius: float
    heading: float  # Of the room, and of the things that are square to it.
    camera: Camera
    size: tuple[int, int]

    @property
    def eye(self) -> Array:
        return np.array(self.camera.position)

    def shows(self, place: Array, margin: float = 0.04) -> bool:
        """Whether a thing here is in view, by `margin` of the picture, and not too near."""
        point = np.insert(place, 1, self.unit / 2)
        share = self.camera.project(point) / self.size
        far = self.camera.to_camera([point, np.insert(MIDDLE, 1, 0)])[:, 2]
        return bool((np.abs(share - 0.5) < 0.5 - margin).all() and far[0] > 0.55 * far[1])

    def any_place(self, rng: Generator, spread: float = 1.0) -> Array:
        for _ in range(30):
            place = MIDDLE + rng.uniform(-1, 1, 2) * self.radius * spread
            if self.shows(place):
                return place
        return MIDDLE


def log_uniform(rng: Generator, low: float, high: float) -> float:
    return math.exp(rng.uniform(math.log(low), math.log(high)))


def sample_arena(
    rng: Generator, large: bool, maze: bool, radii: tuple[float, float] = (2.8, 12)
) -> Arena:
    """Unless it holds a maze, its radius in units is within `radii`."""
    unit = log_uniform(rng, 0.11, 0.52)
    radius = unit * (rng.uniform(7, 15) if maze else log_uniform(rng, *radii))
    aspect = rng.choice(_ASPECTS) * rng.uniform(0.96, 1.04)
    width = math.sqrt(_PIXELS[large] * aspect)
    size = 2 * round(width / 2), 2 * round(width / aspect / 2)
    focal = focal_length(size[0], rng.uniform(25, 75))
    odds = (0, 0.2, 0.5, 0.3) if maze else (0.28, 0.4, 0.2, 0.12)
    pitch, heading = rng.uniform(*rng.choice(_PITCHES, p=odds)), 180 + rng.uniform(-30, 30)
    span = math.sqrt(1.5 * size[0] * size[1]) / 2  # Pixels that the arena's radius covers.
    distance = max(radius * focal / span * rng.uniform(0.95, 1.35), 1.5 * radius)
    target = np.insert(MIDDLE, 1, unit * rng.uniform(0.3, 1.8 if pitch < 30 else 0.5))
    position = target - matrix_from_euler(pitch, heading)[:, 2] * distance
    # A crop moves the principal point, and the camera turns to keep the arena in the picture.
    shift = rng.uniform(-0.25, 0.25, 2) * size * (rng.random() < 0.4)
    turn = np.degrees(np.arctan(shift / focal)) * 0.9
    euler = pitch + turn[1], heading + turn[0], rng.normal(0, 0.7) * (rng.random() < 0.2)
    camera = Camera.from_euler(position, euler, size, focal).window(*-shift.round())
    askew = rng.choice((0, 45, rng.uniform(-45, 45)), p=(0.3, 0.15, 0.55))
    return Arena(unit, radius, heading - 180 + askew, camera, size)


def side_on(rng: Generator, arena: Arena) -> Arena:
    """The arena filmed square to its room, by a camera that is level or nearly so."""
    pitch, distance = rng.choice((0, rng.uniform(0, 9))), math.dist(arena.eye[::2], MIDDLE)
    target = np.insert(MIDDLE, 1, arena.radius * rng.uniform(0.2, 0.5))
    position = target - matrix_from_euler(pitch, 180)[:, 2] * max(distance, 1.5 * arena.radius)
    camera = Camera.from_euler(position, (pitch, 180, 0), arena.size, arena.camera.fx)
    return replace(arena, heading=0.0, camera=camera)


def _marks(rng: Generator, arena: Arena) -> tuple[Mark, ...]:
    """Mats, tape and start squares; and at times a large sheet under the rest."""
    marks = []
    if rng.random() < 0.15:
        sheet = as_tuple(arena.radius * rng.uniform(1.2, 2.4, 2))
        marks.append(Mark("cube", dull_color(rng, 90), as_tuple(MIDDLE), sheet, arena.heading))
    for _ in range(rng.choice(5, p=(0.55, 0.25, 0.1, 0.05, 0.05))):
        side = arena.unit * rng.uniform(1, 3)
        size = (side, side) if rng.random() < 0.7 else (0.15 * side, side * rng.uniform(1, 4))
        shape = "cube" if rng.random() < 0.7 else "cylinder"
        heading = arena.heading if rng.random() < 0.7 else rng.uniform(0, 90)
        marks.append(Mark(shape, any_color(rng, 0), as_tuple(arena.any_place(rng)), size, heading))
    return tuple(marks)


def any_sky(rng: Generator) -> Color:
    return any_color(rng, 0.1) if rng.random() < 0.55 else dull_color(rng)


def sample_room(rng: Generator, arena: Arena) -> Room:
    """Its walls, if it has any, stand clear of the things and of the camera."""
    away = float(np.linalg.norm(arena.eye[::2] - MIDDLE))
    back, side = arena.radius * rng.uniform(1.7, 3.5), max(40, 2 * away)
    sky = any_sky(rng)
    room = Room(
        as_tuple(MIDDLE), arena.heading, back, away + 5, side, "back", 2.6 * arena.radius, sky
    )
    room, choice = replace(room, marks=_marks(rng, arena)), rng.random()
    if choice < 0.25:
        return replace(room, walls="none", back=40)
    if choice < 0.4:  # The floor ends, like a table.
        return replace(room, walls="none", side=back + 1)
    if choice < 0.6:
        across = abs((arena.eye[::2] - MIDDLE) @ matrix_from_euler(0, arena.heading)[::2, 0])
        return replace(room, walls="three", side=max(back, across + 0.5))
    return room


def sample_lab_look(rng: Generator, room: Room, unit: float) -> Look:
    """`unit` is the width of the things in it, which its patterns follow."""
    sun = np.array([rng.uniform(-1, 1), -1, rng.uniform(-1.1, 0.7)])
    shadows = rng.choice(("hard", "soft", "none"), p=(0.42, 0.33, 0.25))
    powers = rng.uniform((0.25, 0.1, 0.22), (0.8, 0.55, 0.62))
    sun_power, fill_power, ambient = as_tuple(powers / powers.sum() * rng.uniform(1.05, 1.6))
    return Look(
        floor=any_surface(rng, unit * log_uniform(rng, 1.2, 12), 0.25),
        wall=any_surface(rng, unit * log_uniform(rng, 3, 20), 0.6),
        sun=as_tuple(sun / np.linalg.norm(sun)),
        sun_power=sun_power,
        fill_power=fill_power,
        ambient=ambient,
        tint=as_tuple(rng.uniform((0.95, 0.96, 0.9), (1.05, 1.04, 1.04))),
        gloss=0.1,
        gamma=rng.uniform(0.8, 1.25),
        shadows=bool(shadows != "none"),
        eye_radius=rng.uniform(0.08, 0.18),
        room=room,
        softness=log_uniform(rng, 0.002, 0.014) * (shadows == "soft"),
        mirror=rng.uniform(0.05, 0.3) * (rng.random() < 0.12),
    )
