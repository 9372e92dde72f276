"""An episode's ground as a grid of heights, with obstacles grown by the agent's radius."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np
from scipy.ndimage import distance_transform_edt, maximum_filter, minimum_filter

from derender.geometry import Box
from derender.geometry.rotation import Array
from derender.reasoning.episode import RADIUS, Episode

PADDING = 0.9 * RADIUS
_FINEST_CELL, _MOST_CELLS = 0.04, 320  # Along a side.
_MARGIN = 3.0  # Around the agent and the goals.
_NARROWEST_FOOTING = 0.55  # A narrower box is a wall, which cannot be landed on.
_HIGHEST_STEP = 0.12
_CHASM = 0.6  # Ground this far below the agent and every goal is the bottom of a pit.
_WIDEST_BRIDGE, _MIDDLE = 0.9, 0.6
_UP = np.array([0.0, 1.0, 0.0])


@dataclass(frozen=True, eq=False)
class Terrain:
    """Heights of the agent's centre over a grid (x, z) whose cell 0 is at `origin`."""

    origin: Array
    cell: float
    standing: Array  # On the floor, a slope or a platform.
    clearing: Array  # Just over everything, walls and lintels too.
    chasm: Array
    barred: Array  # Whether it cannot walk there: in a wall, in a pit or at a cliff.

    def cells(self, places: Array) -> tuple[Array, Array]:
        """The indices for places (..., 2). One outside the grid takes the nearest cell."""
        x, z = np.moveaxis(((places - self.origin) / self.cell + 0.5).astype(int), -1, 0)
        return x.clip(0, len(self.barred) - 1), z.clip(0, self.barred.shape[1] - 1)

    def on_ground(self, places: Array) -> Array:
        return np.insert(places, 1, self.standing[self.cells(places)], axis=1)


def _feet(episode: Episode) -> Array:
    """The points (1 + goals, 3) that the agent and the goals stand on."""
    return np.array([np.zeros(3), *(g.center - _UP * g.size[1] / 2 for g in episode.goals)])


def _carries(box: Box, feet: Array) -> Array:
    enter, leave = box.span(feet + _UP * RADIUS, -_UP)
    return (enter <= leave) & (enter > 0) & (enter < 2 * RADIUS)


def _upright(box: Box) -> bool:
    return bool(np.abs(box.world_from_box[1]).max() > 0.99)


def is_footing(box: Box, episode: Episode) -> bool:
    """Whether it can be stood on: it is wide, sloping or level with the ground, or is stood on."""
    if episode.world == "above":
        return False
    width = np.delete(box.size, np.abs(box.world_from_box[1]).argmax()).min()
    flush = box.corners[:, 1].max() < RADIUS / 2
    carries = _carries(box, _feet(episode)).any()
    return bool(width >= _NARROWEST_FOOTING or flush or carries or not _upright(box))


def _floor(episode: Episode) -> float:
    """The floor is where the agent starts, unless it starts on something."""
    feet = _feet(episode)
    under = [box.corners[:, 1].min() for box in episode.obstacles if _carries(box, feet)[0]]
    return float(min(*under, *feet[:, 1])) if under else 0.0


def _bridge_edges(chasm: Array, cell: float) -> Array:
    """The sides of every narrow way between two drops, of which an agent keeps to the middle."""
    if not chasm.any():
        return chasm
    size = int(_WIDEST_BRIDGE / cell) | 1
    narrow = minimum_filter(maximum_filter(chasm, size), size) & ~chasm
    room = distance_transform_edt(~chasm) * narrow
    return narrow & (room < _MIDDLE * maximum_filter(room, size // 2 + 1))


def survey(episode: Episode) -> Terrain:
    feet = _feet(episode)
    low, high = feet[:, ::2].min(axis=0) - _MARGIN, feet[:, ::2].max(axis=0) + _MARGIN
    cell = max(_FINEST_CELL, float((high - low).max()) / _MOST_CELLS)
    xs, zs = (cell * np.arange(a // cell, b // cell) for a, b in zip(low, high, strict=True))
    grid = np.stack(np.meshgrid(xs, 0, zs, indexing="ij"), axis=-1)[:, 0]
    standing, clearing = np.full((2, len(xs), len(zs)), _floor(episode) + PADDING)
    walled = np.zeros(standing.shape, bool)
    for box in sorted(episode.in_the_way, key=lambda box: box.corners[:, 1].min()):
        grown = Box(box.center, box.size + 2 * PADDING, box.world_from_box)
        (x0, _, z0), (x1, _, z1) = grown.corners.min(axis=0), grown.corners.max(axis=0)
        area = slice(*xs.searchsorted((x0, x1))), slice(*zs.searchsorted((z0, z1)))
        bottom, top = grown.span(grid[area], _UP)
        solid = (bottom <= top) & (top > standing[area])
        clearing[area] = np.where(solid, np.maximum(top, clearing[area]), clearing[area])
        if _upright(box) and not _carries(box, feet).any():
            solid &= bottom < standing[area].clip(PADDING)  # Otherwise the agent fits under it.
        if is_footing(box, episode):
            standing[area] = np.where(solid, top, standing[area])
        else:
            walled[area] |= solid
    chasm = standing < feet[:, 1].min() - _CHASM
    rough = maximum_filter(standing, 2) - minimum_filter(standing, 2)
    barred = walled | chasm | _bridge_edges(chasm, cell) | (rough > max(_HIGHEST_STEP, 3 * cell))
    walking = episode.path[:1][episode.path[:1, 1] < episode.size[1]]
    for place in (*feet, *walking):  # What stands against a wall can still be reached, and leave.
        beside = np.hypot(xs[:, None] - place[0], zs - place[2]) < max(RADIUS, cell)
        clearing[beside & walled] = standing[beside & walled]
        barred &= ~beside
    return Terrain(np.array([xs[0], zs[0]]), cell, standing, clearing, chasm, barred)
