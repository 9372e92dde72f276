"""The looks that published stimuli most often have: a bare studio, or a filmed, cluttered room."""

from __future__ import annotations

from dataclasses import replace

import numpy as np
from numpy.random import Generator

from derender.geometry.rotation import as_tuple
from derender.synth import prints
from derender.synth.lab.setting import Arena, log_uniform
from derender.synth.lab.things import any_paint
from derender.synth.looks import dull_color
from derender.synth.scene import Look, Prop, Surface, as_color


def _plain(rng: Generator, grey: float) -> Surface:
    color = as_color(grey * (1 + rng.choice((0, 0.02)) * rng.normal(size=3)))
    return Surface("plain", color, 0.5, 1.0, int(rng.integers(2**31)))


def bare(rng: Generator, look: Look) -> Look:
    """Replace the floor and the walls with plain greys, as in a modelling program's default."""
    floor = rng.uniform(85, 235)
    wall = _plain(rng, floor * rng.uniform(0.55, 1.1))
    sky = dull_color(rng) if rng.random() < 0.6 else (255, 255, 255)
    room = replace(look.room, sky=sky, marks=look.room.marks[: rng.integers(2)])
    return replace(look, floor=_plain(rng, floor), wall=wall, room=room)


def softly_lit(rng: Generator, look: Look) -> Look:
    """Give it wide, soft shadows. Half the time they are blobs, straight under each thing."""
    sun = look.sun if rng.random() < 0.5 else (0.01, -1.0, 0.01)
    return replace(look, sun=sun, shadows=True, softness=log_uniform(rng, 0.003, 0.018), halo=False)


def cluttered(rng: Generator, arena: Arena, look: Look) -> Look:
    """Line the back of the room with panels, posts, boxes and cables, which are no entities."""
    props, radius = [], arena.radius
    for _ in range(rng.integers(6, 30)):
        sides = (
            rng.uniform((0.2, 0.2, 0.01), (1.2, 1.2, 0.05)),
            rng.uniform((0.02, 0.8, 0.02), (0.08, 3, 0.08)),
            rng.uniform((0.8, 0.02, 0.02), (4, 0.08, 0.08)),
            rng.uniform((0.15, 0.3, 0.1), (0.8, 1.5, 0.3)),
        )[rng.integers(4)]
        height = sides[1] / 2 + rng.uniform(0, 1.3) * (rng.random() < 0.6)
        center = radius * np.array([rng.uniform(-2.5, 2.5), height, sides[2] / 2])
        center[2] -= look.room.back
        roll = rng.uniform(-40, 40) * (rng.random() < 0.15)
        pattern = int(rng.integers(prints.PRINT_COUNT)) if rng.random() < 0.5 else None
        size, color = as_tuple(radius * sides), any_paint(rng, 0.75)
        props.append(Prop(as_tuple(center), size, roll, color, pattern))
    tint = as_tuple(np.array(look.tint) * rng.uniform((0.85, 0.8, 0.5), 1.05))
    return replace(look, room=replace(look.room, props=tuple(props)), tint=tint)
