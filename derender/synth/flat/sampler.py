"""Drawing a flat animation from a seed."""

from __future__ import annotations

import math

import numpy as np
from numpy.random import Generator

from derender.synth.flat import above, side
from derender.synth.flat.backdrop import draw_backdrop, sample_panel
from derender.synth.flat.grid import grid_world
from derender.synth.flat.scene import FlatScene, flat_scene
from derender.synth.flat.sheet import Sheet
from derender.synth.flat.style import sample_style

#: Scenes take these in turn. There are 13, so that each comes in every size.
STORIES = (
    above.house, side.jump, grid_world, above.chase, side.stroll, above.fetch, above.launch,
    side.bounce, grid_world, side.climb, above.drift, above.fetch, side.launch,
)  # fmt: skip
_PIXELS = 420 * 280, 900 * 600  # In a small picture and a large one.
_ASPECTS = (1.0, 4 / 3, 4 / 3, 1.5, 16 / 9, 16 / 9)
_UNITS = 0.035, 0.105  # A thing's width, as a share of the picture's.
_FEWEST_FRAMES, _FRAMES, _LAST_REST = 50, 175, 10


def sample_flat_scene(rng: Generator, large: bool, index: int) -> FlatScene:
    story = STORIES[index % len(STORIES)]
    aspect = rng.choice(_ASPECTS)
    width = math.sqrt(_PIXELS[large] * aspect)
    size = 2 * round(width / 2), 2 * round(width / aspect / 2)
    area = np.array(size, float)
    if rng.random() < (0.5 if story is grid_world else 0.12):
        area = (area * ((0.78, 1) if rng.random() < 0.65 else (1, 0.88))).round()
    unit = min(area[0] * math.exp(rng.uniform(*np.log(_UNITS))), area[1] / 7)
    style = sample_style(rng)
    if story.__module__ == side.__name__:
        ground = round(area[1] * rng.uniform(0.68, 0.93))
        sheet = Sheet(rng, style, area, unit, _FRAMES, ground=ground, behind=(style.paint(rng),))
    else:
        sheet = Sheet(rng, style, area, unit, _FRAMES)
    story(sheet)
    ended = max(len(actor.track) for actor in sheet.actors) + _LAST_REST
    sheet.frames = min(max(ended, _FEWEST_FRAMES), _FRAMES)
    backdrop, panel = draw_backdrop(sheet, size), sample_panel(rng, sheet, size)
    return flat_scene(sheet, size, backdrop, panel, story.__name__)
