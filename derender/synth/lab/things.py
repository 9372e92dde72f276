"""How the agents and objects of a lab scene look."""

from __future__ import annotations

import numpy as np
from numpy.random import Generator

from derender.geometry import Box
from derender.geometry.rotation import Array, as_tuple, matrix_from_euler
from derender.geometry.shapes import SHAPES
from derender.state import labels
from derender.synth.lab.setting import log_uniform
from derender.synth.looks import dull_color
from derender.synth.prints import LIGHT_PRINTS
from derender.synth.scene import Body, Color, Face, Finish, Part, as_color
from derender.synth.textures import any_color

AGENT_WIDTHS = (0.1, 0.6)
_FACES: tuple[Face, ...] = ("eyes", "smile", "none")


def any_paint(rng: Generator, dull: float) -> Color:
    """`dull` is the chance of a grey."""
    return dull_color(rng) if rng.random() < dull else any_color(rng)


def any_finish(rng: Generator, patterned: float = 0.15) -> Finish:
    gloss = rng.uniform(0.4, 1.5) if rng.random() < 0.35 else rng.uniform(0, 0.15)
    pattern = int(rng.integers(len(LIGHT_PRINTS))) if rng.random() < patterned else None
    return Finish(gloss, rng.uniform(0.1, 0.9), pattern)


def on_floor(size: Array, heading: float) -> list[Box]:
    return [Box(np.array([0, size[1] / 2, 0]), size, matrix_from_euler(0, heading))]


def sample_agent(rng: Generator, name: str, unit: float, twin: Color | None) -> Body:
    """At the origin. `twin` is another agent's colour, which this one may share."""
    shape = str(rng.choice(SHAPES[:5], p=(0.25, 0.35, 0.15, 0.2, 0.05)))
    width = np.clip(unit * rng.uniform(0.8, 1.25), *AGENT_WIDTHS)
    tall = 1 if shape == "sphere" or rng.random() < 0.55 else rng.uniform(1, 2)
    size = np.array([width, min(width * tall, AGENT_WIDTHS[1]), width])
    color = twin if twin and rng.random() < 0.25 else any_paint(rng, 0.08)
    poses = on_floor(size, rng.uniform(-100, 100))
    face = _FACES[rng.choice(3, p=(0.45, 0.3, 0.25))]
    return Body(name, labels.AGENT, shape, color, poses, face=face, finish=any_finish(rng, 0.05))


def _parts(rng: Generator, color: Color) -> tuple[Part, ...]:
    """A toy: solids in a stack, or a top on legs. They fill its box."""

    def part(shape: str, center: tuple[float, ...], size: tuple[float, ...]) -> Part:
        own = color if rng.random() < 0.8 else any_color(rng, 0)
        return Part(shape, as_tuple(center), as_tuple(size), own)

    if rng.random() < 0.4:
        leg, rise = rng.uniform(0.15, 0.35), rng.uniform(0.2, 0.7)
        ends = (leg - 1) / 2, (1 - leg) / 2
        legs = [part("cube", (x, (rise - 1) / 2, z), (leg, rise, leg)) for x in ends for z in ends]
        return part("cube", (0, rise / 2, 0), (1, 1 - rise, 1)), *legs
    cuts = np.array([-0.5, *np.sort(rng.uniform(-0.3, 0.3, rng.integers(1, 3))), 0.5])
    widths = rng.uniform(0.3, 1, (len(cuts) - 1, 2))
    widths[np.diff(cuts).argmax()] = 1
    shapes = rng.choice(("cube", "cylinder", "sphere"), len(widths), p=(0.5, 0.3, 0.2))
    rows = zip(shapes, cuts, cuts[1:], widths, strict=False)
    return tuple(part(str(s), (0, (a + b) / 2, 0), (x, b - a, z)) for s, a, b, (x, z) in rows)


def sample_object(rng: Generator, name: str, unit: float, heading: float) -> Body:
    """At the origin."""
    shape = str(rng.choice(SHAPES, p=(0.38, 0.22, 0.1, 0.14, 0.06, 0.05, 0.05)))
    size = np.full(3, unit * log_uniform(rng, 0.55, 1.45))
    if shape == "cube" and rng.random() < 0.6:
        size *= [log_uniform(rng, 0.3, 1.6) for _ in range(3)]
    elif shape != "sphere":
        size[1] *= 0.5 if shape == "bowl" else log_uniform(rng, 0.6, 1.8)
    code = as_color(labels.GOAL_COLORS[rng.integers(8)] + rng.normal(0, 12, 3))
    color = code if rng.random() < 0.4 else any_paint(rng, 0.12)
    parts = _parts(rng, color) if shape == "cube" and rng.random() < 0.3 else ()
    poses = on_floor(size, heading if rng.random() < 0.5 else rng.uniform(0, 360))
    label = labels.nearest_goal_label(color)
    return Body(name, label, shape, color, poses, finish=any_finish(rng), parts=parts)
