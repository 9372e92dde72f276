"""The patterns that bodies wear, by number. All but pictures take the body's colour."""

from __future__ import annotations

from functools import cache

import cv2
import numpy as np
from numpy.random import Generator

from derender.geometry.rotation import Array
from derender.synth.scene import Color, Surface, as_color
from derender.synth.textures import any_color, paint

PRINT_SIDE = 64
LIGHT_PRINTS, METALS, MATERIALS, PICTURES = range(12), range(12, 20), range(20, 36), range(36, 120)
PRINT_COUNT = PICTURES.stop
_Y, _X = (np.mgrid[:PRINT_SIDE, :PRINT_SIDE] + 0.5) / PRINT_SIDE


def _light(number: int) -> Array:
    pattern = ("chequer", "patches", "wood", "bricks", "noise", "weave")[number % 6]
    second = (255, 255, 255) if pattern != "chequer" else ((150,) * 3, (50,) * 3)[number // 6]
    image = paint(Surface(pattern, (232, 232, 232), 1.0 + number // 6, 1, number, second))
    return cv2.resize(image, (PRINT_SIDE, PRINT_SIDE), interpolation=cv2.INTER_AREA)


def _clouds(rng: Generator, rows: int, columns: int) -> Array:
    """Fractal noise from 0 to 1, whose coarsest octave has this many cells."""
    octaves = (rng.normal(size=(rows * k, columns * k)) / k for k in (1, 2, 4))
    noise = np.sum([cv2.resize(o, _X.shape, interpolation=cv2.INTER_CUBIC) for o in octaves], 0)
    return (noise - noise.min()) / np.ptp(noise)


def _cells(rng: Generator, count: int) -> tuple[Array, Array]:
    """Each pixel's Voronoi cell, and about how far it is from that cell's edge."""
    x, y = rng.random((2, count, 1, 1))
    distances = np.hypot(_X - x, _Y - y)
    nearest = np.sort(distances, axis=0)
    return distances.argmin(axis=0), nearest[1] - nearest[0]


def _material(rng: Generator, number: int) -> Array:
    """The shade of stone, wood, marble or granite."""
    match number % 4:
        case 0:
            cells, edge = _cells(rng, count := int(rng.integers(12, 50)))
            return rng.uniform(0.6, 1, count)[cells] * (0.25 + 20 * edge).clip(0, 1)
        case 1:
            return 0.55 + 0.45 * _clouds(rng, *rng.permutation([1, 10]))
        case 2:
            return 0.35 + 0.65 * np.abs(np.sin(9 * _clouds(rng, 3, 3))) ** 0.5
    return 0.3 + 0.7 * _clouds(rng, 12, 12)


def _picture(rng: Generator, number: int) -> Array:
    palette = np.array([any_color(rng, 0.4) for _ in range(rng.choice((2, 2, 3, 5)))])
    if rng.random() < 0.6:
        palette[1] = rng.choice((20, 245, 245))
    count = rng.choice((2, 2, 3, 4, 6))
    x, y = rng.permutation([_X, _Y]) * count
    match number % 7:
        case 0 | 1:
            return palette[(x.astype(int) + y.astype(int)) % len(palette)]
        case 2:
            return palette[(1.5 * x + y * rng.integers(2)).astype(int) % len(palette)]
        case 3:
            return palette[(np.hypot(x % 1 - 0.5, y % 1 - 0.5) < rng.uniform(0.2, 0.4)).astype(int)]
        case 4:
            return palette[_cells(rng, int(rng.integers(4, 20)))[0] % len(palette)]
    # Like a photograph or a label: shaded regions, and perhaps a word.
    regions = palette[(_clouds(rng, 2, 2) * 5).astype(int) % len(palette)]
    image = (regions * (0.4 + 0.6 * _clouds(rng, 5, 5))[..., None]).astype(np.uint8)
    word = "".join(map(chr, rng.integers(ord("A"), ord("Z"), 3 * (number % 7 - 5))))
    return cv2.putText(image, word, (6, 40), cv2.FONT_HERSHEY_SIMPLEX, 0.8, any_color(rng, 0), 2)


@cache
def paint_print(number: int) -> Array:
    """An RGB image, which covers each of a body's six sides."""
    rng = np.random.default_rng(number)
    if number in LIGHT_PRINTS:
        return _light(number)
    if number in PICTURES:
        return _picture(rng, number).astype(np.uint8)
    # Metal mirrors a room: dark for the most part, with bright patches.
    shade = 0.25 + _clouds(rng, 2, 2) ** 2 if number in METALS else _material(rng, number)
    return np.dstack([255 * shade.clip(0, 1)] * 3).astype(np.uint8)


def mean_color(number: int) -> Color:
    return as_color(paint_print(number).mean(axis=(0, 1)))
