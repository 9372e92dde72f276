"""What flat things, walls and screens look like."""

from __future__ import annotations

import string

import numpy as np
from numpy.random import Generator

from derender.geometry.rotation import Array
from derender.scene import Color
from derender.synth.flat.clip_art import CREATURES, GOODS, face
from derender.synth.flat.pen import OVERSAMPLING, Pen, Sprite, rectangle, ring
from derender.synth.flat.style import BLACK, WHITE, Style, mix

_SHAPES = {
    "disc": 6.0, "square": 2.5, "triangle": 2.0, "polygon": 1.5, "star": 1.5,
    "oblong": 0.7, "oval": 0.5, "blob": 0.7, "dart": 0.5, "cross": 0.4, "heart": 0.4,
}  # fmt: skip
_SOLIDS = {"disc": "sphere", "square": "cube", "oblong": "cube"}
_HOLLOW_STROKE = 0.06


def _outline(rng: Generator, shape: str) -> Array:
    t = np.linspace(0, 2 * np.pi, 48, endpoint=False)
    match shape:
        case "square" | "oblong":
            return rectangle(-1, -1, 1, 1) * (1, 1 if shape == "square" else rng.uniform(0.5, 1.4))
        case "triangle":
            return ring(3, 1.15) * (1, rng.uniform(0.9, 1.2))
        case "polygon":
            return ring(rng.choice([4, 5, 6, 8]))
        case "star":
            points = rng.choice([4, 5, 5, 5, 6, 8])
            return ring(2 * points, np.tile([1, rng.uniform(0.4, 0.65)], points))
        case "oval":
            return ring() * (1, rng.uniform(0.6, 1.35))
        case "blob":
            return ring(48, 0.9 + sum(0.09 * np.sin(k * t + rng.uniform(0, 6)) for k in (2, 3, 5)))
        case "dart":
            return np.array([(0, -1.1), (0.9, 1), (0, rng.uniform(0.3, 0.7)), (-0.9, 1)])
        case "cross":
            arm = np.array([(-0.35, -1), (0.35, -1), (0.35, -0.35)])
            quarter = np.array([(0, 1), (-1, 0)])
            return np.vstack([arm @ np.linalg.matrix_power(quarter, k) for k in range(4)])
        case "heart":
            y = 13 * np.cos(t) - 5 * np.cos(2 * t) - 2 * np.cos(3 * t) - np.cos(4 * t)
            return np.column_stack([np.sin(t) ** 3, -y / 16])
    return ring()


def thing_sprite(
    rng: Generator, style: Style, width: float, color: Color, alive: bool, shape: str | None = None
) -> Sprite:
    """Only what is `alive` may have a face. The same `rng` state gives the same design."""
    art, hollow, mark = rng.random(3)
    if shape is None and art < 0.25:
        pen, choices = Pen(width, style.ink, style.stroke / 2), CREATURES if alive else GOODS
        draw = choices[rng.integers(len(choices))]
        draw(rng, pen, [color, *(style.paint(rng) for _ in range(3))])
        return pen.sprite(color)
    odds = np.array([*_SHAPES.values()])
    shape = shape or str(rng.choice([*_SHAPES], p=odds / odds.sum()))
    pen, fill = Pen(width, style.ink, style.stroke), color
    if hollow < (0.25 if style.mono else 0.07):
        pen, fill = Pen(width, color, style.stroke or _HOLLOW_STROKE), style.paper
    pen.fill(_outline(rng, shape), fill)
    room = 0.55 if shape in ("triangle", "star", "dart", "cross") else 0.95
    if alive and mark < 0.5:
        face(rng, pen, fill, scale=room)
    elif mark > 0.86:
        letter = str(rng.choice([*string.ascii_uppercase, *string.digits]))
        pen.write(letter, 1.4 * room, BLACK if sum(fill) > 380 else WHITE)
    return pen.sprite(color, _SOLIDS.get(shape), style.shading * (fill == color))


def marble_sprite(style: Style, width: float, color: Color, letter: str, shine: float) -> Sprite:
    """A disc that pales towards its middle by the share `shine`, perhaps with a letter."""
    pen = Pen(width, style.ink, style.stroke)
    pen.fill(ring(), color)
    for radius in np.linspace(0.85, 0.1, 10) if shine else ():
        pen.fill(ring(48, radius), mix(color, WHITE, shine * (1 - radius)), False)
    if letter:
        pen.write(letter, 1.2, BLACK if shine or sum(color) > 380 else WHITE)
    return pen.sprite(color, "sphere")


def bar_sprite(size: tuple[float, float], color: Color, rim: Color | None, brick: float) -> Sprite:
    """A rectangle, perhaps with a rim, and with courses of bricks `brick` pixels high."""
    width, height = (max(round(OVERSAMPLING * side), 1) for side in size)
    pixels = np.tile(np.array([*color, 1], np.float32), (height, width, 1))
    if course := round(OVERSAMPLING * brick):
        y, x = np.ogrid[:height, :width]
        joints = (y % course < 2) | ((x + y // course * course) % (2 * course) < 2)
        pixels[joints, :3] = mix(color, WHITE if sum(color) < 450 else BLACK, 0.5)
    if rim:
        edge = 2 * OVERSAMPLING
        for part in (np.s_[:edge], np.s_[-edge:], np.s_[:, :edge], np.s_[:, -edge:]):
            pixels[part][..., :3] = rim
    return Sprite(pixels, size, color, "cube")
