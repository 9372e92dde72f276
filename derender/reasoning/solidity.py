"""How far an observed path breaks the rules of solid things."""

from __future__ import annotations

import numpy as np

from derender.reasoning.episode import RADIUS, Episode, length, resample
from derender.reasoning.terrain import Terrain

_SLACK = 0.04  # What an error of perception, or a brush with a corner, accounts for.
_FLAGRANT = 0.06  # A breach this far past the slack is certain.
_STEP, _MOST_STEPS = 0.01, 20_000


def breach(episode: Episode, terrain: Terrain) -> float:
    """From 0 to 1: how surely the agent is seen to pass through a box, or to walk over a pit.

    Passing through is measured by the move up or aside that would avoid it, so that a thin wall
    counts as much as a thick one.
    """
    count = min(int(length(episode.path) / _STEP) + 2, _MOST_STEPS)
    points = resample(np.column_stack([episode.path, episode.hidden]), count)
    seen = points[:, 3] == 0
    path, ways = points[seen, :3], np.gradient(points[:, :3], axis=0)[seen]
    height, worst = episode.size[1] / 2, 0.0
    for box in episode.obstacles:
        inside = box.size / 2 - np.abs((path - box.center) @ box.world_from_box)
        ahead = np.abs(ways @ box.world_from_box).argmax(axis=1)[:, None] == np.arange(3)
        reach = np.where(np.abs(box.world_from_box[1]) > 0.99, min(height, RADIUS), RADIUS / 2)
        depths = np.where(ahead, np.where(inside > -_STEP, np.inf, 0), inside + reach)
        worst = max(worst, depths.min(axis=1).max(initial=0))
    level = np.abs(ways[:, 1]) < 0.1 * np.linalg.norm(ways, axis=1)
    aloft = terrain.chasm[terrain.cells(path[:, ::2])] & level & (path[:, 1] < height + _SLACK)
    worst = max(worst, aloft.sum() * _STEP - RADIUS)
    return float(np.clip((worst - _SLACK) / _FLAGRANT, 0, 1) ** 2)
