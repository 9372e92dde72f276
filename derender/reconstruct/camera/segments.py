"""How far to trust each of a room's line segments."""

from __future__ import annotations

import numpy as np

from derender.fit.lines import Segments
from derender.geometry.rotation import Array
from derender.track.outlines import POINT
from derender.track.types import Observations

_FOOT_ERROR = 0.15  # Pixels, of the ends of a wall's foot.
_RAGGED = 0.2  # Pixels: the scatter of a segment that has half its weight.
_LONG = 0.2  # Of the picture's longer side.
_MOST_SHORT = 50  # As many independent segments as any number of short ones are worth.


def _floor(scene: Observations) -> Array | None:
    if not (len(scene.lines.feet) and scene.tracks):
        return None
    lowest = [track.outline[track.outline[:, 1].argmax(), POINT] for track in scene.tracks]
    pixels = np.array([scene.lines.feet[0].mean(axis=0), np.median(lowest, axis=0)])
    return pixels if pixels[0, 1] < pixels[1, 1] else None


def segments_of(scene: Observations, most_short: float = _MOST_SHORT) -> Segments:
    lines, feet = scene.lines, scene.lines.feet[:1]
    # A ragged segment is a piece of texture, and many short ones share their errors.
    lengths = np.linalg.norm(lines.ends[:, 1] - lines.ends[:, 0], axis=1)
    weights = 1 / (1 + (lines.scatters / _RAGGED) ** 4)
    short = 1 / (1 + (lengths / max(scene.size) / _LONG) ** 2)
    weights /= 1 + short * (weights @ short) / most_short
    # A codec's errors run for a block's length, so short segments have few independent points.
    errors = 1.1 * (lines.scatters + 0.05) * np.sqrt(3 / (lengths / 16).clip(0.3, 20))
    return Segments(
        np.concatenate([feet, lines.ends]),
        np.append([_FOOT_ERROR] * len(feet), errors),
        np.append(np.ones(len(feet)), weights),
        _floor(scene),
    )
