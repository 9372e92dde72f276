"""The pictures that floors and walls wear."""

from __future__ import annotations

import colorsys

import cv2
import numpy as np
from numpy.random import Generator

from derender.geometry.rotation import Array
from derender.synth.scene import Color, Surface, as_color

TEXTURE_SIDE = 256
PATTERNS = ("grid", "wood", "bricks", "weave", "tiles", "blocks", "checker", "noise")


def any_color(rng: Generator, saturation: float = 0.3) -> Color:
    hsv = rng.random(), rng.uniform(saturation, 1), rng.uniform(0.3, 1)
    return as_color(np.array(colorsys.hsv_to_rgb(*hsv)) * 255)


def _noise(rng: Generator, rows: int, columns: int, sharp: bool = False) -> Array:
    """Tiling noise with this many cells."""
    cells = rng.normal(size=(rows, columns)).astype(np.float32)
    centers = (np.arange(TEXTURE_SIDE, dtype=np.float32) + 0.5) / TEXTURE_SIDE
    x, y = np.meshgrid(centers * columns - 0.5, centers * rows - 0.5)
    mode = cv2.INTER_NEAREST if sharp else cv2.INTER_LINEAR
    return cv2.remap(cells, x, y, mode, borderMode=cv2.BORDER_WRAP)


def _masonry(rng: Generator, rows: int, columns: int, joint: float, stagger: bool) -> Array:
    shade = 0.07 * _noise(rng, rows, columns, sharp=True)
    shade[:, :: TEXTURE_SIDE // columns] = joint
    shade[:: TEXTURE_SIDE // rows] = joint
    if stagger:
        odd = np.arange(TEXTURE_SIDE) * rows // TEXTURE_SIDE % 2 == 1
        shade[odd] = np.roll(shade[odd], TEXTURE_SIDE // columns // 2, axis=1)
    return shade


def _add_patches(rng: Generator, image: Array) -> None:
    """Polygons of any colour, as on terrazzo or a printed cloth."""
    largest = rng.uniform(8, 40)
    for _ in range(rng.integers(2, 14)):
        radius, corners = largest * rng.uniform(0.4, 1), rng.integers(3, 9)
        angles = (np.arange(corners) + rng.uniform(0, 0.6, corners)) * 2 * np.pi / corners
        outline = radius * np.column_stack([np.cos(angles), np.sin(angles)])
        middle = rng.uniform(radius, TEXTURE_SIDE - radius, 2)
        cv2.fillPoly(image, [(middle + outline).astype(np.int32)], any_color(rng, 0.1))


def paint(surface: Surface) -> Array:
    """The surface's tile as an RGB image."""
    rng = np.random.default_rng(surface.seed)
    shade = 0.03 * _noise(rng, 128, 128) + 0.02 * _noise(rng, 8, 8)
    y, x = np.mgrid[:TEXTURE_SIDE, :TEXTURE_SIDE] * (2 * np.pi / TEXTURE_SIDE)
    match surface.pattern:
        case "grid":
            shade += 0.2 * _masonry(rng, 4, 4, rng.uniform(-2.5, -0.8), False)
        case "wood":
            shade += 0.13 * _noise(rng, 32, 10) + _masonry(rng, 4, 4, 0.4, False) * 0.8
        case "bricks":
            shade += _masonry(rng, 16, 8, rng.uniform(0.3, 0.7), True)
        case "weave":
            shade += 0.2 * np.sin(16 * x) * np.sin(16 * y) + 0.04 * _noise(rng, 32, 32)
        case "tiles":
            shade += 2 * _masonry(rng, 16, 16, 0.3, False)
        case "blocks":
            shade += 0.5 * _masonry(rng, 8, 4, -0.6, True) + 0.05 * _noise(rng, 16, 96)
        case "checker":
            shade += 0.15 * np.sign(np.sin(2 * x + 0.01) * np.sin(2 * y + 0.01))
        case "noise":
            shade += 0.1 * _noise(rng, *rng.choice([4, 16, 64], 2).tolist())
        case "stripes":
            shade += 0.3 * np.sign(np.sin(4 * x + 0.01))
        case "plain" | "chequer":
            shade *= 0.3 * (surface.seed % 3 == 0)
    image = np.array(surface.color) * (1 + surface.contrast * shade[..., None])
    if surface.pattern == "chequer":
        image[np.sin(x + 0.01) * np.sin(y + 0.01) > 0] = surface.second
    if surface.pattern == "patches":
        _add_patches(rng, image)
    for _ in range(5 if surface.pattern == "spots" else 0):
        radius = int(rng.integers(9, 18))
        middle = rng.integers(radius, TEXTURE_SIDE - radius, 2).tolist()
        cv2.circle(image, middle, radius, any_color(rng, 0.5), -1)
    return np.clip(image, 0, 255).astype(np.uint8)
