"""Floors, walls, light and colours: like AGENT's, randomized well past them, or a playroom."""

from __future__ import annotations

from dataclasses import replace

import numpy as np
from numpy.random import Generator

from derender.geometry.rotation import Array, as_tuple
from derender.state.labels import OBSTACLE, OCCLUDER
from derender.synth.scene import Color, Look, Scene, Surface, as_color
from derender.synth.textures import PATTERNS, any_color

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


def vary_color(rng: Generator, base: Array | Color, wide: bool, odds_of_any: float) -> Color:
    """`base` itself; or in the wide style, a colour near it or any colour at all."""
    if not wide:
        return as_color(base)
    return any_color(rng) if rng.random() < odds_of_any else as_color(base + rng.normal(0, 6, 3))


def dull_color(rng: Generator, darkest: float = 15) -> Color:
    """Any grey from black to white, perhaps a little tinted."""
    return as_color(
        rng.uniform(darkest, 250) * (1 + rng.choice((0, 0.03, 0.1)) * rng.normal(size=3))
    )


def any_surface(rng: Generator, tile: float, plain: float) -> Surface:
    """Of any colour. `plain` is the chance that it has no pattern."""
    color = any_color(rng, 0.1) if rng.random() < 0.33 else dull_color(rng, 60)
    second = any_color(rng, 0.1) if rng.random() < 0.33 else dull_color(rng)
    pattern = str(rng.choice(("chequer", "patches", rng.choice(PATTERNS)), p=(0.36, 0.26, 0.38)))
    if pattern == "chequer" and rng.random() < 0.6:
        color = dull_color(rng, 120) if rng.random() < 0.7 else (250, 250, 250)
        second = as_color(np.array(color) * rng.choice((0.02, rng.uniform(0.3, 0.85))))
    pattern = "plain" if rng.random() < plain else pattern
    return Surface(pattern, color, rng.uniform(0.3, 1.8), tile, int(rng.integers(2**31)), second)


def _surface(rng: Generator, usual: tuple[str, Color, float, float], wide: bool) -> Surface:
    pattern, color, contrast, tile = usual
    if wide and rng.random() < 0.2:
        return any_surface(rng, tile * rng.uniform(0.6, 2), 0.15)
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

    No training set has this look or its two patterns, so it measures how the weights generalize.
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
