"""Simulated flat scenes: billiards in an arena with a gate, and balls that fall among bars."""

from __future__ import annotations

import itertools
import string
from collections.abc import Sequence

import numpy as np

from derender.geometry.flat import turned
from derender.geometry.rotation import Array
from derender.state.labels import OBSTACLE
from derender.synth.flat.pen import rectangle
from derender.synth.flat.sheet import Actor, Sheet
from derender.synth.flat.sprites import marble_sprite
from derender.synth.flat.style import mix

_SUBSTEPS = 6  # Of a frame.
_GRAVITY = 0.022  # Widths of a thing, per frame squared.
_FALLING_SHAPES = ("disc", "disc", "disc", "square", "triangle")  # All are simulated as discs.


def simulate(
    sheet: Sheet, discs: Sequence[Actor], velocities: Array, gravity: float, restitution: float
) -> None:
    """Move discs of equal mass among the sheet's walls and ground. Units are pixels and frames."""
    walls = [actor.rectangle(0) for actor in sheet.actors if actor.label == OBSTACLE]
    frames = [(np.array(w[:2]), turned(w.turn), np.array(w[2:4]) / 2) for w in walls]
    places, radii = np.array([disc.place for disc in discs]), [disc.radius for disc in discs]
    path, share = [], 1 / _SUBSTEPS
    for _ in range(sheet.frames * _SUBSTEPS):
        velocities[:, 1] += gravity * share
        places += velocities * share
        for place, velocity, radius in zip(places, velocities, radii, strict=True):
            offsets = [
                place - middle - axes @ ((place - middle) @ axes).clip(-half, half)
                for middle, axes, half in frames
            ]
            offsets += [np.array([0, min(place[1] - sheet.ground, -1e-3)])] if sheet.ground else []
            for offset in offsets:
                if 0 < (distance := np.hypot(*offset)) < radius:
                    normal = offset / distance
                    place += normal * (radius - distance)
                    velocity -= (1 + restitution) * min(velocity @ normal, 0) * normal
        for a, b in itertools.combinations(range(len(discs)), 2):
            if 0 < (distance := np.hypot(*places[a] - places[b])) < radii[a] + radii[b]:
                normal = (places[a] - places[b]) / distance
                push = (1 + restitution) / 2 * min((velocities[a] - velocities[b]) @ normal, 0)
                velocities[[a, b]] -= np.outer((push, -push), normal)
        path.append(places.copy())
    for disc, track in zip(discs, np.swapaxes(path[_SUBSTEPS - 1 :: _SUBSTEPS], 0, 1), strict=True):
        disc.go(track)


def _arena(sheet: Sheet) -> None:
    """Walls along the picture's edge, or inset from it. A side may be open, or have a gate."""
    rng, thickness = sheet.rng, sheet.unit * sheet.rng.uniform(0.12, 0.55)
    inset = thickness / 2 + sheet.area * rng.uniform(0.02, 0.15, 2) * (rng.random() < 0.35)
    corners = rectangle(*inset, *(sheet.area - inset))
    for number, side in enumerate(rng.permutation(4)):
        a, b = corners[side], corners[(side + 1) % 4]
        a, b = a - np.sign(b - a) * thickness / 2, b + np.sign(b - a) * thickness / 2
        if number == 0 and rng.random() < 0.75:
            start, stop = (a + (b - a) * (0.5 + w * rng.uniform(0.12, 0.2)) for w in (-1, 1))
            across = np.abs(np.sign(b - a))[::-1] * thickness / 2
            color = mix(sheet.style.paint(rng), sheet.style.paper, rng.uniform(0, 0.6))
            sheet.marks.append((rectangle(*start - across, *stop + across), color))
            sheet.wall(a, start, thickness)
            sheet.wall(stop, b, thickness)
        elif number != 1 or rng.random() < 0.6:
            sheet.wall(a, b, thickness)


def billiards(sheet: Sheet) -> None:
    """Balls, perhaps shaded and lettered, collide and rebound in an arena."""
    rng = sheet.rng
    _arena(sheet)
    for _ in range(rng.choice(3, p=(0.6, 0.25, 0.15))):
        middle, reach = sheet.any_place(), turned(rng.uniform(0, 180))[0] * 1.5 * sheet.unit
        sheet.wall(middle - reach, middle + reach, sheet.unit * rng.uniform(0.15, 0.6))
    lettered, shine, balls = rng.random() < 0.5, rng.uniform(0.4, 1) * rng.integers(2), []
    for letter in string.ascii_uppercase[: rng.integers(1, 6)]:
        color = sheet.style.paint(rng)
        sprite = marble_sprite(sheet.style, sheet.unit, color, letter * lettered, shine)
        balls.append(sheet.thing(sprite, sheet.any_place(), False))
    aims = [balls[n - 1].place - ball.place + rng.normal(0, 9, 2) for n, ball in enumerate(balls)]
    speeds = sheet.area.max() * rng.uniform(0.004, 0.012, len(balls))
    speeds[1:] *= rng.random(len(balls) - 1) < 0.6
    simulate(sheet, balls, np.array(aims) * (speeds / np.hypot(*np.transpose(aims)))[:, None], 0, 1)


def bars(sheet: Sheet) -> None:
    """Seen from the side, balls fall onto slanted bars and shelves, and perhaps into a basket."""
    rng, (width, _), ground = sheet.rng, sheet.area, sheet.ground or 0
    thickness, balls = sheet.unit * rng.uniform(0.1, 0.4), []
    for level in np.linspace(0.3, 0.72, rng.integers(1, 5)) * ground:
        middle = np.array([width * rng.uniform(0.15, 0.85), level])
        slant = rng.uniform(8, 40) * rng.choice((-1, 0, 1))
        reach = turned(slant)[:, 0] * width * rng.uniform(0.1, 0.2)
        sheet.wall(middle - reach, middle + reach, thickness)
        (sprite,) = sheet.sprites(1, False, rng.choice(_FALLING_SHAPES), 0.4)
        above = abs(reach[1]) + sheet.unit * rng.uniform(1, 2)
        balls.append(
            sheet.thing(sprite, middle + reach * rng.uniform(-0.7, 0.7) - (0, above), False)
        )
    if rng.random() < 0.6:
        x, half, tall = width * rng.uniform(0.2, 0.8), *sheet.unit * rng.uniform(0.9, 1.6, 2)
        for way in (-1, 1):
            sheet.wall((x + way * half, ground), (x + way * half * 1.2, ground - tall), thickness)
    if rng.random() < 0.25:
        place, (wide, tall) = sheet.area * rng.uniform([[0.35], [0.12]], [[0.65], [0.6]], (2, 2))
        sheet.screen(place, (wide, tall))
    velocities = np.zeros((len(balls), 2))
    simulate(sheet, balls, velocities, _GRAVITY * sheet.unit, rng.uniform(0.1, 0.6))
