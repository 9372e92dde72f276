"""Floors, walls, light and colours: like AGENT's, randomized well past them, or a playroom."""

from __future__ import annotations

import colorsys
from dataclasses import replace

import cv2
import numpy as np
from numpy.random import Generator

from derender.geometry.rigs import BACK_WALL_Z
from derender.geometry.rotation import Array, as_tuple
from derender.state.labels import OBSTACLE, OCCLUDER
from derender.synth.scene import Color, Look, Scene, Surface, as_color

TEXTURE_SIDE = 256
PATTERNS = ("grid", "wood", "bricks", "weave", "tiles", "blocks", "checker", "noise")

# Pattern, colour, contrast and tile size, chosen to resemble the AGENT paper's figures.
_FLOORS = (
    ("grid", (168, 102, 68), 0.5, 1.3),
    ("grid", (212, 205, 186), 0.6, 1.3),
    ("grid", (150, 140, 120), 0.5, 1.3),
    ("grid", (200, 170, 120), 0.5, 1.3),
    ("wood", (105, 54, 30), 1.0, 1.3),
    ("bricks", (88, 88, 78), 0.8, 1.0),
    ("weave", (195, 186, 164), 1.0, 1.0),
    ("tiles", (58, 94, 78), 1.0, 1.2),
)
_WALLS = ((84, 82, 84), (150, 148, 136), (165, 163, 160))


def any_color(rng: Generator, saturation: float = 0.3) -> Color:
    hsv = rng.random(), rng.uniform(saturation, 1), rng.uniform(0.3, 1)
    return as_color(np.array(colorsys.hsv_to_rgb(*hsv)) * 255)


def vary_color(rng: Generator, base: Array | Color, wide: bool, odds_of_any: float) -> Color:
    """`base` itself; or in the wide style, a colour near it or any colour at all."""
    if not wide:
        return as_color(base)
    return any_color(rng) if rng.random() < odds_of_any else as_color(base + rng.normal(0, 6, 3))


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
    image = np.array(surface.color) * (1 + surface.contrast * shade[..., None])
    for _ in range(5 if surface.pattern == "spots" else 0):
        radius = int(rng.integers(9, 18))
        middle = rng.integers(radius, TEXTURE_SIDE - radius, 2).tolist()
        cv2.circle(image, middle, radius, any_color(rng, 0.5), -1)
    return np.clip(image, 0, 255).astype(np.uint8)


def _surface(rng: Generator, usual: tuple[str, Color, float, float], wide: bool) -> Surface:
    pattern, color, contrast, tile = usual
    if wide:
        color = as_color(np.array(color) * rng.uniform(0.75, 1.2) + rng.normal(0, 5, 3))
        contrast, tile = contrast * rng.uniform(0.4, 1.7), tile * rng.uniform(0.6, 1.8)
        if rng.random() < 0.35:
            pattern = str(rng.choice(PATTERNS))
        if rng.random() < 0.25:
            color = as_color((np.array(any_color(rng, 0)) + rng.uniform(40, 200)) / 2)
    return Surface(pattern, color, contrast, tile, int(rng.integers(2**31)))


def sample_look(rng: Generator, wide: bool) -> Look:
    def spread(usual: float, low: float, high: float) -> float:
        return float(rng.uniform(low, high)) if wide and rng.random() < 0.7 else usual

    sun = np.array([spread(0.08, -0.7, 0.7), -1, spread(-0.1, -0.7, 0.4)])
    return Look(
        floor=_surface(rng, _FLOORS[rng.integers(len(_FLOORS))], wide),
        wall=_surface(rng, ("blocks", _WALLS[rng.integers(len(_WALLS))], 1.0, 2.2), wide),
        wall_z=BACK_WALL_Z,
        sun=as_tuple(sun / np.linalg.norm(sun)),
        sun_power=spread(0.36, 0.25, 0.55),
        fill_power=spread(0.27, 0.1, 0.42),
        ambient=spread(0.52, 0.36, 0.62),
        tint=(spread(1, 0.95, 1.05), spread(1, 0.96, 1.04), spread(0.97, 0.9, 1.04)),
        gloss=spread(0.15, 0, 0.5),
        gamma=spread(1.15, 0.85, 1.35),
        shadows=not wide or bool(rng.random() < 0.88),
        eye_radius=spread(0.14, 0.09, 0.18),
    )


def in_playroom(rng: Generator, scene: Scene) -> Scene:
    """The scene with a spotted carpet, striped wallpaper, pale obstacles and a dark occluder.

    The shipped weights never saw this look, so it shows what fine-tuning can do.
    """
    seeds = rng.integers(2**31, size=2).tolist()
    look = replace(
        scene.look,
        floor=Surface("spots", (70, 120, 84), 1.0, 1.6, seeds[0]),
        wall=Surface("stripes", (170, 150, 120), 1.0, 2.2, seeds[1]),
    )
    colors = {OBSTACLE: (215, 205, 185), OCCLUDER: (70, 60, 90)}
    bodies = [
        replace(body, color=body.color and colors.get(body.label, body.color))
        for body in scene.bodies
    ]
    return replace(scene, look=look, bodies=bodies)
