"""Toys, patterned solids, stacks and furniture. Each is made at the origin."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace

import numpy as np
from numpy.random import Generator

from derender.geometry import Box
from derender.geometry.rotation import Array, matrix_from_euler
from derender.state.labels import AGENT, OBSTACLE, nearest_goal_label
from derender.synth import prints
from derender.synth.lab.setting import log_uniform
from derender.synth.lab.things import any_finish, any_paint, on_floor, sample_agent, sample_object
from derender.synth.lab.toys import creatures, furnishings, vehicles, wares
from derender.synth.lab.toys.kit import Kit
from derender.synth.scene import Body, Color, Finish

_MOVERS = (
    *(vehicles.car, vehicles.car, vehicles.truck, vehicles.engine),
    *(creatures.bear, creatures.quadruped, creatures.duck, creatures.figure),
)
_WARES = (
    *(wares.ring, wares.ring, wares.knot, wares.gear, wares.mug, wares.teapot, wares.bottle),
    *(wares.plate, wares.open_box, wares.cage, wares.tool, wares.headphones, wares.plant),
    *(wares.cluster, wares.cluster, vehicles.aeroplane),
)
_FURNITURE = {"table": furnishings.table, "chair": furnishings.chair, "shelf": furnishings.shelves}


def painted(body: Body, color: Color) -> Body:
    """An object's label follows its colour."""
    label = nearest_goal_label(color) if body.label < AGENT else body.label
    return replace(body, color=color, label=label)


def patterned(rng: Generator, body: Body, pictures: float = 0.5) -> Body:
    """In a picture, with this chance, or else in metal, stone or wood."""
    if rng.random() < pictures:
        number = int(rng.choice(prints.PICTURES))
        body = replace(body, finish=replace(any_finish(rng), print=number))
        return painted(body, prints.mean_color(number))
    if rng.random() < 0.5 and body.label <= AGENT:
        finish = Finish(rng.uniform(1.2, 3), rng.uniform(0.15, 0.7), int(rng.choice(prints.METALS)))
        return replace(body, finish=finish)
    return replace(body, finish=replace(any_finish(rng), print=int(rng.choice(prints.MATERIALS))))


def _built(
    kit: Kit, name: str, label: int, scale: Callable[[Array], float], heading: float
) -> Body:
    size, parts = kit.assembled()
    poses, finish = on_floor(size * scale(size), heading), any_finish(kit.rng, 0.1)
    body = Body(name, label, "cube", kit.main, poses, face="none", finish=finish, parts=parts)
    return painted(replace(body, has_eye_parts=kit.has_eyes), kit.main)


def any_toy(rng: Generator, name: str, unit: float, agent: bool = False) -> Body:
    kit = Kit(rng, any_paint(rng, 0.15), face=agent and rng.random() < 0.65)
    builders = _MOVERS if agent or rng.random() < 0.5 else _WARES
    builders[rng.integers(len(builders))](kit)
    longest = unit * log_uniform(rng, 1.1, 2 if agent else 2.6)
    heading = rng.uniform(-110, 110) if rng.random() < 0.7 else rng.uniform(0, 360)
    body = _built(kit, name, AGENT if agent else 1, lambda size: longest / size.max(), heading)
    return patterned(rng, body, 0.2) if rng.random() < 0.15 and not agent else body


def any_object(rng: Generator, name: str, unit: float, toys: float) -> Body:
    """`toys` is the chance of a thing of several parts."""
    if rng.random() < toys:
        return any_toy(rng, name, unit)
    body = replace(sample_object(rng, name, unit, rng.uniform(0, 360)), parts=())
    return patterned(rng, body) if rng.random() < 0.4 else body


def any_agent(rng: Generator, name: str, unit: float, toys: float) -> Body:
    if rng.random() < 0.7 * toys:
        return any_toy(rng, name, unit, agent=True)
    body = sample_agent(rng, name, unit, None)
    return patterned(rng, body) if rng.random() < 0.12 else body


def solid(rng: Generator, name: str, shape: str, size: Array, heading: float = 0.0) -> Body:
    color = any_paint(rng, 0.15)
    poses = on_floor(size, heading)
    body = Body(name, nearest_goal_label(color), shape, color, poses, finish=any_finish(rng, 0.05))
    return patterned(rng, body) if rng.random() < 0.3 else body


def moved(body: Body, offset: Array) -> Body:
    return replace(body, poses=[body.last.moved(offset)])


def turned(body: Body, heading: float) -> Body:
    return replace(
        body, poses=[Box(body.last.center, body.last.size, matrix_from_euler(0, heading))]
    )


def any_stack(rng: Generator, names: Callable[[], str], unit: float, toys: float) -> list[Body]:
    """Two to four things, from the bottom up. Each is well inside the one below."""
    count, alike, cubes = rng.integers(2, 5), rng.random() < 0.3, rng.random() < 0.5
    width, heading, height = unit * rng.uniform(0.85, 1.4), rng.uniform(0, 90), 0.0
    stack: list[Body] = []
    for level in range(count):
        shape = "cube" if cubes or rng.random() < 0.6 else "cylinder"
        size = width * np.array((1, 1 if cubes else rng.uniform(0.4, 1.1), 1))
        body = solid(rng, names(), shape, size, heading + rng.normal(0, 18))
        if level == count - 1 and rng.random() < 0.35:
            body = any_object(rng, body.name, 0.65 * width, toys)
        elif alike and stack:
            body = replace(body, color=stack[0].color, label=stack[0].label, finish=stack[0].finish)
        x, z = rng.uniform(-0.09, 0.09, 2) * width
        stack.append(moved(body, np.array((x, height, z))))
        height += body.last.size[1]
        width *= rng.choice((1, rng.uniform(0.75, 1)))
    return stack


def any_furniture(rng: Generator, number: int, unit: float) -> tuple[Body, float]:
    """A piece, and the height at which things stand on it."""
    kind = str(rng.choice(list(_FURNITURE), p=(0.55, 0.25, 0.2)))
    kit = Kit(rng, any_paint(rng, 0.3))
    width = unit * rng.uniform(3, 5) * (0.5 if kind == "chair" else 1)
    surface = _FURNITURE[kind](kit) * width
    body = _built(kit, f"{kind}_{number}", OBSTACLE, lambda _: width, rng.normal(0, 40))
    return patterned(rng, body, 0) if rng.random() < 0.3 else body, surface
