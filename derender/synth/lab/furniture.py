"""The obstacles and screens of a lab scene, and how they move."""

from __future__ import annotations

import math
from collections.abc import Iterator

import numpy as np
from numpy.random import Generator

from derender.geometry import Box
from derender.geometry.rotation import Array, matrix_from_euler
from derender.geometry.structures import door_boxes, slope_box
from derender.state.labels import OBSTACLE, OCCLUDER
from derender.synth.lab.bookings import Bookings
from derender.synth.lab.setting import MIDDLE, Arena, log_uniform
from derender.synth.lab.things import any_finish, any_paint
from derender.synth.scene import Body
from derender.synth.stage import Stage

Pieces = dict[str, Box]  # By name, where {} takes a number.


def placed(box: Box, place: Array, heading: float) -> Box:
    """Turn a box by `heading` degrees about the origin, then move it to the (x, z) `place`."""
    axes = matrix_from_euler(0, heading)
    return Box(axes @ box.center + np.insert(place, 1, 0), box.size, axes @ box.world_from_box)


def _upright(width: float, height: float, depth: float) -> Box:
    return Box(np.array([0, height / 2, 0]), np.array([width, height, depth]))


def _obstacle(rng: Generator, arena: Arena) -> Pieces:
    """At the origin: a wall, a doorway, a block, or a platform with a ramp."""
    unit, kind = arena.unit, rng.choice(4, p=(0.6, 0.08, 0.2, 0.12))
    length = min(unit * rng.uniform(2.5, 9), 1.6 * arena.radius)
    if kind == 0:
        thickness = unit * log_uniform(rng, 0.15, 1.2)
        return {"barrier_{}": _upright(thickness, unit * log_uniform(rng, 0.4, 3.8), length)}
    if kind == 1:
        wall = _upright(*unit * rng.uniform((0.2, 2.2, 4.5), (0.8, 3.5, 8)))
        boxes = door_boxes(wall, (-1.2 * unit, 1.2 * unit), wall.size[1] * rng.uniform(0.6, 0.8))
        return {f"barrier_{{}}_with_door_{n}": box for n, box in enumerate(boxes, 1)}
    width, height, depth = unit * rng.uniform((2, 0.3, 2), (4, 2, 4.5))
    pieces = {"ramp_platform_{}": _upright(width, height, depth)}
    if kind == 3:
        top, run = np.array([-width / 2, height, 0]), height * rng.uniform(1.3, 3)
        pieces["ramp_slope_{}"] = slope_box(top, run, height, depth, 0, 0.2 * unit)
    return pieces


def _maze(rng: Generator, arena: Arena) -> Iterator[Box]:
    """Low blocks on a grid around the origin, mostly inside a border."""
    count = int(rng.integers(7, 12))
    half = arena.radius * rng.uniform(0.65, 0.95)
    cell, height = 2 * half / count, arena.unit * log_uniform(rng, 0.3, 1.3)
    if rng.random() < 0.75:
        outer = half + cell * rng.uniform(0.2, 1.1)
        for way in (1, -1):
            yield Box.between((way * half, 0, -outer), (way * outer, height, outer))
            yield Box.between((-half, 0, way * half), (half, height, way * outer))
    taken, thin = np.zeros((count + 2, count + 2), bool), rng.random() < 0.3
    for _ in range(rng.integers(3, 14)):
        extent = rng.permutation([1, rng.choice((2, 3, 4) if thin else (1, 1, 1, 2, 3))])
        (x, z), (to_x, to_z) = (low := rng.integers(count - extent + 1)), low + extent
        if not taken[x : to_x + 2, z : to_z + 2].any():
            taken[x + 1 : to_x + 1, z + 1 : to_z + 1] = True
            inset = 0.35 * thin * (extent == 1)
            corners = np.array([low + inset, low + extent - inset]) * cell - half
            yield Box.between(*np.insert(corners, 1, (0, height), axis=1))


def _footprint(box: Box, heading: float) -> Box:
    """The upright box around one that may be tilted."""
    axes = matrix_from_euler(0, heading)
    size = np.ptp(box.corners @ axes, axis=0)
    return Box(box.center, size, axes)


def add_obstacles(rng: Generator, arena: Arena, stage: Stage, floor: Bookings, maze: bool) -> None:
    paint, finish = any_paint(rng, 0.45), any_finish(rng)
    if maze:
        boxes = [placed(box, MIDDLE, arena.heading) for box in _maze(rng, arena)]
        floor.add_furniture(boxes, 0)
        for number, box in enumerate(boxes, 1):
            stage.add(Body(f"barrier_{number}", OBSTACLE, "cube", paint, [box], finish=finish))
        return
    for number in range(1, 1 + rng.choice(5, p=(0.27, 0.38, 0.2, 0.1, 0.05))):
        square = arena.heading + rng.choice((0, 0, 90, 180))
        heading = square if rng.random() < 0.6 else rng.uniform(0, 360)
        place, pieces = arena.any_place(rng, 0.7), _obstacle(rng, arena)
        pieces = {k.format(number): placed(box, place, heading) for k, box in pieces.items()}
        if not floor.add_furniture([_footprint(b, heading) for b in pieces.values()], arena.unit):
            continue
        paint = paint if rng.random() < 0.6 else any_paint(rng, 0.4)
        stage.add(
            *(Body(k, OBSTACLE, "cube", paint, [b], finish=finish) for k, b in pieces.items())
        )
        if f"barrier_{number}" not in pieces:
            stage.floors += [box for name, box in pieces.items() if name.startswith("ramp")]
        elif (choice := rng.random()) < 0.25:
            stage.clock = int(rng.integers(5, 50))
            if choice < 0.15:
                stage.drop_in([list(pieces)], 1.2 * arena.radius)
            else:
                stage.lift(f"barrier_{number}", 1.5 * arena.radius, 0.03 * arena.radius)


def add_screen(rng: Generator, arena: Arena, stage: Stage, floor: Bookings, name: str) -> None:
    """It faces the camera, more or less, and stands, swings, topples or slides."""
    width, height = arena.radius * rng.uniform((0.35, 0.3), (0.95, 0.7))
    board = _upright(width, height, width * log_uniform(rng, 0.008, 0.08))
    toward = arena.eye[::2] - MIDDLE
    place = MIDDLE + toward / np.linalg.norm(toward) * arena.radius * rng.uniform(0, 0.45)
    place += rng.normal(0, 0.2 * arena.radius, 2)
    heading = math.degrees(math.atan2(*toward)) + rng.normal(0, 14)
    act = rng.choice(("stand", "swing", "topple", "slide"), p=(0.2, 0.4, 0.15, 0.25))
    way = arena.radius * rng.uniform(0.4, 1) * rng.choice((1, -1)) * (act == "slide")
    depth = height * (act in ("swing", "topple"))
    swept = Box.between(
        (min(way, 0) - width / 2, 0, -board.size[2]), (max(way, 0) + width / 2, 99, depth + 0.02)
    )
    if not floor.add_furniture([placed(swept, place, heading)], 0.3 * arena.unit):
        return
    board = placed(board, place, heading)
    stage.add(Body(name, OCCLUDER, "cube", any_paint(rng, 0.25), [board], finish=any_finish(rng)))
    stage.clock = int(rng.integers(2, 40))
    if act == "slide":
        stage.slide(name, place + way * board.world_from_box[::2, 0], 0.015 * arena.radius)
    elif act == "topple":
        stage.topple(name, arena.eye, int(rng.integers(20, 40)))
    for lean in (rng.uniform(70, 90), 0) * int(act == "swing"):
        stage.swing(name, arena.eye, lean, int(rng.integers(25, 45)))
        stage.wait(int(rng.integers(0, 20)))
