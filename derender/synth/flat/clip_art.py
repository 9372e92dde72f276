"""Faces, and small pictures of several colours."""

from __future__ import annotations

from collections.abc import Callable

import numpy as np
from numpy.random import Generator

from derender.scene import Color
from derender.synth.flat.pen import Pen, oval, rectangle, ring
from derender.synth.flat.style import BLACK, WHITE

Art = Callable[[Generator, Pen, list[Color]], None]  # It is given four colours, the main one first.


def face(rng: Generator, pen: Pen, skin: Color, y: float = 0.0, scale: float = 1.0) -> None:
    pen.has_face = True
    dark = BLACK if max(skin) > 90 else WHITE
    radius, apart, high = scale * rng.uniform((0.13, 0.26, 0.1), (0.28, 0.42, 0.35))
    tall, gaze = rng.uniform(1, 1.5), rng.uniform(-0.4, 0.4, 2) * radius
    whites = rng.random() < 0.7
    for x in (-apart, apart) if rng.random() < 0.9 else (0,):
        if whites:
            pen.fill(oval(x, y - high, radius, radius * tall), WHITE)
        pupil = oval(x + gaze[0], y - high + gaze[1], radius * 0.55, radius * tall * 0.55)
        pen.fill(pupil, BLACK if whites else dark, False)
    if rng.random() < 0.55:
        x = np.linspace(-1, 1, 9)
        mouth = np.column_stack([0.35 * x, 0.38 + rng.uniform(-0.1, 0.2) * (1 - x * x)])
        pen.line(mouth * scale + (0, y), 0.08 * scale, dark)


def _person(rng: Generator, pen: Pen, colors: list[Color]) -> None:
    arm, thick = rng.uniform(-0.3, 0.6), rng.uniform(0.1, 0.25)
    for side in (-1, 1):
        pen.line([(0.15 * side, 0.4), (0.3 * side, 1.2)], thick, colors[1])
        pen.line([(0, -0.2), (0.8 * side, arm)], thick, colors[2])
    pen.fill([(-0.25, -0.35), (0.25, -0.35), (0.42, 0.6), (-0.42, 0.6)], colors[0])
    pen.fill(oval(0, -0.85, 0.47), colors[3])
    pen.fill(oval(0, -0.72, 0.43), colors[2])
    face(rng, pen, colors[2], -0.72, 0.43)


def _animal(rng: Generator, pen: Pen, colors: list[Color]) -> None:
    ear, corners = rng.uniform(0.25, 0.55), int(rng.choice([3, 48]))
    for side in (-1, 1):
        pen.fill(ring(corners) * (0.3, ear) + (0.5 * side, -0.8), colors[1])
        pen.fill(oval(0.45 * side, 0.9, 0.3, 0.17), colors[2])
    pen.fill(oval(0, 0, rng.uniform(0.75, 1), 0.9), colors[0])
    pen.fill(oval(0, 0.45, 0.45, 0.35), colors[3], False)
    face(rng, pen, colors[0], -0.1, 0.8)


def _fish(rng: Generator, pen: Pen, colors: list[Color]) -> None:
    pen.fill([(-0.4, 0), (-1.1, -0.5), (-1.1, 0.5)], colors[1])
    pen.fill([(-0.3, -0.3), (0, -0.85), (0.5, -0.3)], colors[2])
    pen.fill(oval(0.15, 0, 0.85, rng.uniform(0.45, 0.65)), colors[0])
    pen.fill(oval(0, 0, 0.12, 0.44), colors[3], False)
    pen.has_face = True
    pen.fill(oval(0.55, -0.1, 0.17), WHITE)
    pen.fill(oval(0.6, -0.1, 0.08), BLACK, False)


def _car(rng: Generator, pen: Pen, colors: list[Color]) -> None:
    roof = -rng.uniform(0.5, 0.8)
    pen.fill([(-0.7, 0), (-0.45, roof), (0.3, roof), (0.6, 0)], colors[1])
    pen.fill(rectangle(-0.35, roof + 0.12, 0.2, -0.15), colors[2], False)
    pen.fill(rectangle(-1, -0.12, 1, 0.4), colors[0])
    for x in (-0.55, 0.55):
        pen.fill(oval(x, 0.42, 0.27), colors[3])
        pen.fill(oval(x, 0.42, 0.1), colors[2], False)


def _fruit(rng: Generator, pen: Pen, colors: list[Color]) -> None:
    pen.line([(0, -0.5), (0.1, -1.1)], 0.12, colors[1])
    pen.fill(oval(0.4, -0.92, 0.33, 0.15), colors[2])
    pen.fill(oval(0, 0.1, rng.uniform(0.6, 0.95), 0.85), colors[0])
    pen.fill(oval(-0.3, -0.2, 0.1, 0.2), WHITE, False)


def _flower(rng: Generator, pen: Pen, colors: list[Color]) -> None:
    if rng.random() < 0.5:
        pen.line([(0, 0), (0, 1.5)], 0.14, colors[2])
        pen.fill(oval(0.3, 1.15, 0.3, 0.13), colors[2])
    for x, y in ring(int(rng.integers(5, 9)), 0.58):
        pen.fill(oval(x, y, 0.34), colors[0])
    pen.fill(oval(0, 0, 0.4), colors[1])


def _gift(rng: Generator, pen: Pen, colors: list[Color]) -> None:
    top = -rng.uniform(0.3, 0.7)
    for side in (-1, 1):
        pen.fill([(0, top), (0.5 * side, top - 0.45), (0.6 * side, top)], colors[1])
    pen.fill(rectangle(-0.85, top, 0.85, 0.9), colors[0])
    pen.fill(rectangle(-1, top, 1, top + 0.3), colors[2])
    pen.fill(rectangle(-0.15, top, 0.15, 0.9), colors[1])


def _beach_ball(rng: Generator, pen: Pen, colors: list[Color]) -> None:
    rim, step = ring(48), int(rng.choice([6, 8, 12, 24]))
    for number, start in enumerate(range(0, 48, step)):
        arc = rim.take(range(start, start + step + 1), axis=0, mode="wrap")
        pen.fill(np.vstack([arc, (0, 0)]), colors[number % 4])


def _trinket(rng: Generator, pen: Pen, colors: list[Color]) -> None:
    """Any few shapes that overlap."""
    pen.fill(ring(rng.choice([4, 5, 48])) * rng.uniform(0.6, 0.9, 2), colors[0])
    for _ in range(rng.integers(2, 6)):
        piece = ring(rng.choice([3, 4, 48]), turn=rng.uniform(0, 6)) * rng.uniform(0.3, 0.6, 2)
        pen.fill(piece + rng.uniform(-0.45, 0.45, 2), colors[rng.integers(4)])


CREATURES: tuple[Art, ...] = (_person, _animal, _animal, _fish, _car)
GOODS: tuple[Art, ...] = (_fruit, _flower, _gift, _beach_ball, _trinket, _trinket)
