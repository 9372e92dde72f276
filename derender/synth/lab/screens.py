"""Screens on poles, and twins that pass each other behind a screen."""

from __future__ import annotations

import math
from dataclasses import replace

import numpy as np
from numpy.random import Generator

from derender.geometry import Box
from derender.geometry.rotation import Array, matrix_from_euler
from derender.state.labels import OCCLUDER
from derender.synth.lab.cast import moved, patterned, turned
from derender.synth.lab.setting import MIDDLE, Arena, log_uniform
from derender.synth.lab.things import any_finish, any_paint, on_floor
from derender.synth.motion import slide
from derender.synth.scene import Body, Part

_POLE_LENGTH = 8  # In radii of the arena, so that its far end is out of view.


def _facing(arena: Arena) -> float:
    """The heading of a thing that faces the camera."""
    return math.degrees(math.atan2(*arena.eye[::2] - MIDDLE))


def _board(rng: Generator, arena: Arena, name: str, size: Array, place: Array) -> Body:
    """`place` is from the arena's middle, with z towards the camera."""
    heading = _facing(arena)
    body = Body(name, OCCLUDER, "cube", any_paint(rng, 0.4), on_floor(size, heading))
    body = moved(body, np.insert(MIDDLE, 1, 0) + matrix_from_euler(0, heading) @ place)
    return (
        patterned(rng, body, 0.2) if rng.random() < 0.75 else replace(body, finish=any_finish(rng))
    )


def screen_on_pole(rng: Generator, arena: Arena, name: str, side: int, frames: int) -> Body:
    """It comes down and goes up, or the reverse. On a level pole, it may turn flat as it rises."""
    width, height = arena.radius * rng.uniform((0.22, 0.35), (0.6, 0.7))
    size = np.array((width, height, width * log_uniform(rng, 0.03, 0.15)))
    place = np.array(
        (side * width * rng.uniform(0.6, 1.2), 0, arena.radius * rng.uniform(0.1, 0.5))
    )
    body, level = _board(rng, arena, name, size, place), rng.random() < 0.6
    thickness, length = height * rng.uniform(0.03, 0.08), _POLE_LENGTH * arena.radius
    if level:
        way = side or rng.choice((1, -1))
        center, rotation = (way * (0.5 + length / width / 2), 0.0, 0.0), (0, 0, 90)
    else:
        center, rotation = (0, 0.5 + length / height / 2, 0), (0, 0, 0)
    pole = Part("cylinder", center, (1, 1, 1), any_paint(rng, 0.7), rotation)
    x, y, z = (thickness, length, thickness) / pole.spans(size)

    times = frames * (np.array((0.05, 0.28, 0.68, 0.9)) + rng.uniform(-0.04, 0.04, 4))
    raised = np.interp(
        np.arange(frames), times, (1, 0, 0, 1) if rng.random() < 0.65 else (0, 1, 1, 0)
    )
    box, lift, turn = body.last, height * rng.uniform(0.9, 1.5), 90 * level * (rng.random() < 0.7)
    poses = {
        share: Box(
            box.center + np.array((0, lift * share, 0)),
            size,
            box.world_from_box @ matrix_from_euler(turn * max(2 * share - 1, 0)),
        )
        for share in set(raised)
    }
    return replace(body, poses=[poses[s] for s in raised], pole=replace(pole, size=(x, y, z)))


def passing_twins(
    rng: Generator, arena: Arena, twin: Body, names: list[str], frames: int
) -> list[Body]:
    """A screen, and two copies of `twin` that cross behind it at a steady speed, in two lanes."""
    extent, axes = twin.last.size.max(), matrix_from_euler(0, _facing(arena))
    rise = 2.6 * extent * math.tan(math.radians(min(arena.camera.euler[0], 45)))
    size = np.array(
        (extent * rng.uniform(2, 3.2), extent * rng.uniform(1.3, 2) + rise, 0.1 * extent)
    )
    bodies = [_board(rng, arena, "occluder_1", size, np.array((0, 0, extent)))]
    reach = max(arena.radius * rng.uniform(0.6, 0.9), size[0] / 2 + extent)
    for name, side, lane in zip(names, rng.permutation((1, -1)), (0.2, -0.95), strict=True):
        way = -side * axes[:, 0]
        start = np.insert(MIDDLE, 1, 0) - way * reach + axes[:, 2] * lane * extent
        box = moved(turned(twin, math.degrees(math.atan2(*way[::2]))), start).last
        poses = slide(box, 2 * reach * way, frames - 1, rolls=twin.name.startswith("object"))
        bodies.append(replace(twin, name=name, poses=[box, *poses]))
    return bodies
