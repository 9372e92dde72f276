"""The fixed apparatus of an experiment: hills, wedges, planks, shelves, bins, bowls and cups.

Each is built at the origin, with x across the picture and z towards the camera.
"""

from __future__ import annotations

import math
from dataclasses import dataclass, replace

import numpy as np
from numpy.random import Generator

from derender.geometry import Box
from derender.geometry.rotation import Array, matrix_from_euler
from derender.geometry.structures import slope_box
from derender.state.labels import OBSTACLE, nearest_goal_label
from derender.synth.lab.furniture import placed
from derender.synth.lab.setting import Arena, log_uniform
from derender.synth.lab.things import any_finish, any_paint, on_floor
from derender.synth.scene import Body, Part

_RIM_BOXES = 10  # The flat colliders that stand in for a round container's wall.


@dataclass(frozen=True)
class Apparatus:
    """Bodies that never move, and the boxes that other things collide with."""

    bodies: list[Body]
    colliders: list[Box]
    release: Array  # A point on or above it, from which a thing is let go.

    def placed(self, place: Array, heading: float) -> Apparatus:
        """Turn it by `heading` degrees, and move it to the (x, z) `place`."""
        return Apparatus(
            [replace(body, poses=[placed(body.last, place, heading)]) for body in self.bodies],
            [placed(box, place, heading) for box in self.colliders],
            matrix_from_euler(0, heading) @ self.release + np.insert(place, 1, 0),
        )


def _obstacles(rng: Generator, boxes: dict[str, Box]) -> list[Body]:
    color, finish = any_paint(rng, 0.5), any_finish(rng, 0.1)
    return [Body(k, OBSTACLE, "cube", color, [box], finish=finish) for k, box in boxes.items()]


def hill(rng: Generator, arena: Arena) -> Apparatus:
    """A solid wedge that falls towards -x, with or without a plateau and a far slope.

    As with AGENT's ramps, a slope's entity is the slab under its upper face.
    """
    run = arena.radius * rng.uniform(0.4, 1.0)
    rise = min(run * math.tan(math.radians(rng.uniform(14, 48))), 0.75 * arena.radius)
    depth, thickness = arena.unit * log_uniform(rng, 1.6, 6), 0.2 * arena.unit
    plateau = arena.radius * rng.uniform(0.3, 1.2) * (rng.random() < 0.55)
    slopes = {"ramp_slope_1": (0.0, 0)}
    if rng.random() < 0.2:
        slopes["ramp_slope_2"] = plateau, 180
    boxes = {
        name: slope_box(np.array([x, rise, 0]), run, rise, depth, heading, thickness)
        for name, (x, heading) in slopes.items()
    }
    if plateau:
        boxes["ramp_platform_1"] = Box.between((0, 0, -depth / 2), (plateau, rise, depth / 2))
    bodies = _obstacles(rng, boxes)
    for number, (x, heading) in enumerate(slopes.values()):
        body, axes = bodies[number], matrix_from_euler(0, heading)
        center = np.array([x - axes[0, 0] * run / 2, rise / 2, 0])
        wedge = Part.at(
            "wedge", Box(center, np.array([run, rise, depth]), axes), body.last, body.color
        )
        bodies[number] = replace(body, parts=(wedge,))
    share = rng.uniform(0.1, 0.35)
    return Apparatus(bodies, list(boxes.values()), np.array([-share * run, (1 - share) * rise, 0]))


def planks(rng: Generator, arena: Arena) -> Apparatus:
    """One to three boards fixed in the air. The first falls towards -x, or is a level shelf."""
    depth, thickness = arena.unit * rng.uniform(1.3, 3), arena.unit * log_uniform(rng, 0.1, 0.4)
    top = arena.radius * np.array([rng.uniform(0.2, 0.6), rng.uniform(0.45, 0.8), 0])
    boxes, way = [], 1
    for _ in range(rng.choice((1, 1, 2, 3))):
        run = arena.radius * rng.uniform(0.35, 0.8)
        rise = min(run * rng.uniform(0.12, 0.6), 0.7 * top[1]) * (rng.random() < 0.8)
        boxes.append(slope_box(top, run, rise, depth, 90 - 90 * way, thickness))
        top = top - (way * (run + 2.5 * arena.unit), rise + 1.6 * arena.unit, 0)
        way = -way
        if top[1] < arena.unit:
            break
    bodies = _obstacles(rng, {f"plank_{n}": box for n, box in enumerate(boxes, 1)})
    return Apparatus(bodies, boxes, boxes[0].place(np.array([-0.5, 0.3, 0])))


def open_bin(rng: Generator, arena: Arena) -> Apparatus:
    """A base with two, three or four walls, which is one obstacle."""
    size = arena.unit * rng.uniform((2.2, 0.9, 1.8), (4.5, 2.6, 3.5))
    (whole,), wall = on_floor(size, 0), arena.unit * rng.uniform(0.08, 0.3)
    sides = [(1, -1), (0, -1), (0, 1), (2, -1), (2, 1)][: rng.choice((3, 4, 5, 5))]
    boxes = []
    for axis, way in sides:
        across = np.eye(3)[axis]
        center = whole.center + way * across * (size - wall) / 2
        boxes.append(Box(center, np.where(across, wall, size)))
    (body,) = _obstacles(rng, {"bin": whole})
    parts = tuple(Part.at("cube", box, whole, body.color) for box in boxes)
    return Apparatus([replace(body, parts=parts)], boxes, np.array([0, size[1], 0]))


def vessel(rng: Generator, arena: Arena) -> Apparatus:
    """A wide bowl or a tall cup, which is an object."""
    is_bowl, color = rng.random() < 0.55, any_paint(rng, 0.4)
    width = arena.unit * (rng.uniform(2.6, 4.5) if is_bowl else rng.uniform(1.4, 2.2))
    height = width * (rng.uniform(0.3, 0.5) if is_bowl else rng.uniform(0.8, 1.5))
    poses, label = on_floor(np.array([width, height, width]), 0), nearest_goal_label(color)
    body = Body("container", label, "bowl", color, poses, finish=any_finish(rng))
    if not is_bowl:
        base = Part("cylinder", (0, -0.47, 0), (1, 0.06, 1), color)
        body = replace(body, shape="cube", parts=(Part("tube", (0, 0, 0), (1, 1, 1), color), base))
    run = width * (0.3 if is_bowl else 0.01)
    side = slope_box(np.array([0.45 * width, height, 0]), run, height, 0.35 * width, 0, width / 20)
    rim = [placed(side, np.zeros(2), 360 * k / _RIM_BOXES) for k in range(_RIM_BOXES)]
    base_box = Box(np.zeros(3), np.array([width / 2, 0.2 * height, width / 2]))
    return Apparatus([body], [*rim, base_box], np.array([0, height, 0]))
