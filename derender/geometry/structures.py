"""How AGENT's obstacles are assembled from boxes."""

from __future__ import annotations

import math
from collections.abc import Sequence

import numpy as np

from derender.geometry.box import Box, first_hit
from derender.geometry.rotation import Array, matrix_from_euler

SLOPE_THICKNESS = 0.05
LONGEST_WALL = 4.0
OCCLUDER_THICKNESS = 0.01
OCCLUDER_DISTANCE = 1.0
PIT_HEIGHT = 1.7
PIT_DEPTH = 7.0
#: Slabs' centres along z, with one goal and with two.
_PIT_Z = (-2.91, -4.342)
_PIT_CENTER_OFFSET = 3.19  # With one goal: from the middle of the gap to each slab's centre.
_PIT_OUTER_X = 3.75  # With two: the centres of the outer slabs.
_PIT_FLAT_X = (-9.31, 2.69)  # The single slab of a pit trial that has no gap.


def slope_box(
    top: Array, run: float, rise: float, width: float, heading: float, thickness: float
) -> Box:
    """A slab whose upper face falls by `rise` over `run` from `top`, the middle of its high edge.

    At heading 0 it descends towards -x; at 90, towards +z.
    """
    length = math.hypot(run, rise)
    axes = matrix_from_euler(0, heading, -math.degrees(math.atan2(run, rise)))
    center = top - axes[:, 1] * length / 2 + axes[:, 0] * thickness / 2
    return Box(center, np.array([thickness, length, width]), axes)


def door_boxes(wall: Box, opening: tuple[float, float], clearance: float) -> list[Box]:
    """Cut a doorway over z in `opening` from a wall: the far post, the near post, the lintel."""
    low, high = wall.center - wall.size / 2, wall.center + wall.size / 2
    return [
        Box.between(low, (high[0], high[1], opening[0])),
        Box.between((low[0], low[1], opening[1]), high),
        Box.between((low[0], low[1] + clearance, opening[0]), (high[0], high[1], opening[1])),
    ]


def pit_box(x: Sequence[float], ground: float, z: Sequence[float]) -> Box:
    return Box.between((x[0], ground - PIT_HEIGHT, z[0]), (x[1], ground, z[1]))


def pit_slabs(
    gaps: Sequence[tuple[float, float]], ground: float, two_goals: bool = False
) -> list[Box]:
    """The slabs left around gaps, each gap a range of x; in order of x."""
    z = _PIT_Z[two_goals] - PIT_DEPTH / 2, _PIT_Z[two_goals] + PIT_DEPTH / 2
    if not gaps:
        return [pit_box(_PIT_FLAT_X, ground, z)]
    inner = [x for gap in sorted(gaps) for x in gap]
    low, high = np.mean(inner[:2]) - _PIT_CENTER_OFFSET, np.mean(inner[-2:]) + _PIT_CENTER_OFFSET
    if two_goals:
        low, high = -_PIT_OUTER_X, _PIT_OUTER_X
    edges = [2 * low - inner[0], *inner, 2 * high - inner[-1]]
    return [pit_box(edges[i : i + 2], ground, z) for i in range(0, len(edges), 2)]


def occluder_box(foot: Array, width: float, height: float, heading: float, lean: float = 0) -> Box:
    """A board on `foot` whose +z points along `heading`, tipped that way by `lean` degrees."""
    axes = matrix_from_euler(lean, heading)
    return Box(foot + axes[:, 1] * height / 2, np.array([width, height, OCCLUDER_THICKNESS]), axes)


def surface_below(boxes: Sequence[Box], points: Array, floor: float = 0.0) -> Array:
    """The height of the first box, or else of the floor, straight below each point (..., 3)."""
    down = np.broadcast_to([0.0, -1.0, 0.0], points.shape)
    return np.maximum(points[..., 1] - first_hit(boxes, points, down), floor)
