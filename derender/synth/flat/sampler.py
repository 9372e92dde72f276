"""Drawing a flat animation from a seed."""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np
from numpy.random import Generator

from derender.synth.clutter import sample_overlays
from derender.synth.flat import above, layouts, mechanics, side
from derender.synth.flat.backdrop import draw_backdrop, sample_panel
from derender.synth.flat.grid import grid_world
from derender.synth.flat.scene import FlatScene, flat_scene
from derender.synth.flat.sheet import Sheet
from derender.synth.flat.style import sample_style

#: Simple scenes take these in turn. There are 13, so that each comes in every size.
STORIES = (
    above.house, side.jump, grid_world, above.chase, side.stroll, above.fetch, above.launch,
    side.bounce, grid_world, side.climb, above.drift, above.fetch, side.launch,
)  # fmt: skip
#: Rich scenes take these in turn, each with whether its backdrop is painted.
RICH_STORIES = (
    (mechanics.billiards, False), (side.stroll, True), (grid_world, True), (mechanics.bars, False),
    (above.landmarks, False), (mechanics.billiards, False), (side.bounce, True),
    (above.drift, False), (side.jump, True),
)  # fmt: skip
#: The classifiers of walls and of the view also train on these.
LAYOUT_STORIES = (
    layouts.gated_arena, layouts.rooms, layouts.counters, layouts.puzzle, layouts.tiled_floor,
    layouts.fenced_blocks, layouts.gated_arena, layouts.free_fall, layouts.puzzle,
    layouts.behind_bar, layouts.gated_arena, layouts.keyframed_bounce, layouts.dodge,
)  # fmt: skip
_PIXELS = 420 * 280, 900 * 600  # In a small picture and a large one.
_ASPECTS = (1.0, 4 / 3, 4 / 3, 1.5, 16 / 9, 16 / 9)
_UNITS = 0.035, 0.105  # A thing's width, as a share of the picture's.
_FEWEST_FRAMES, _FRAMES, _LAST_REST = 50, 175, 10


def sample_flat_scene(
    rng: Generator, large: bool, index: int, rich: bool, art: Sequence[Path] = ()
) -> FlatScene:
    """A `rich` scene takes its characters and scenery from `art`, if there is any."""
    story, is_painted = STORIES[index % len(STORIES)], False
    if rich:
        story, is_painted = RICH_STORIES[index % len(RICH_STORIES)]
    return sample_story(rng, large, story, rich, is_painted, art)


def sample_story(
    rng: Generator,
    large: bool,
    story: Callable[[Sheet], None],
    rich: bool = False,
    is_painted: bool = False,
    art: Sequence[Path] = (),
) -> FlatScene:
    """A scene of the given story, in any style and shape of picture."""
    aspect = rng.choice(_ASPECTS)
    width = math.sqrt(_PIXELS[large] * aspect)
    size = 2 * round(width / 2), 2 * round(width / aspect / 2)
    area = np.array(size, float)
    if rng.random() < (0.5 if story is grid_world else 0.12):
        area = (area * ((0.78, 1) if rng.random() < 0.65 else (1, 0.88))).round()
    unit = min(area[0] * math.exp(rng.uniform(*np.log(_UNITS))), area[1] / 7)
    style = sample_style(rng)
    if story.__module__ == side.__name__ or story is mechanics.bars:
        ground = round(area[1] * rng.uniform(0.68, 0.93))
        if story is mechanics.bars and rng.random() < 0.6:
            ground = round(area[1])  # Physics puzzles draw no ground.
        sheet = Sheet(rng, style, area, unit, _FRAMES, ground=ground, behind=(style.paint(rng),))
    else:
        sheet = Sheet(rng, style, area, unit, _FRAMES)
    sheet.is_painted, sheet.art = is_painted, tuple(art) if rich and rng.random() < 0.7 else ()
    story(sheet)
    ended = max(len(actor.track) for actor in sheet.actors) + _LAST_REST
    sheet.frames = min(max(ended, _FEWEST_FRAMES), _FRAMES)
    backdrop, panel = draw_backdrop(sheet, size), sample_panel(rng, sheet, size)
    scene = flat_scene(sheet, size, backdrop, panel, story.__name__)
    return replace(scene, overlays=sample_overlays(rng)) if rich else scene
