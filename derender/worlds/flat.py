"""Flat animations: whether one is seen from above or from the side, and where its floor is."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

import cv2
import numpy as np

from derender.fit.body import Body
from derender.geometry.flat import Plane
from derender.geometry.rotation import Array
from derender.geometry.runs import runs_of
from derender.track.flat.grids import grid_lines
from derender.track.outlines import are_whole
from derender.track.types import Observations, Track
from derender.worlds import WorldName
from derender.worlds.generic import World
from derender.worlds.priors import USUAL_WIDTH

_TOUCHING = 0.12  # Of a thing's width, and three pixels more.
_EDGE, _WIDE = 12, 0.6  # Grey levels across a floor's edge, along this share of the picture.
_STANDING = 0.2  # The share of the time for which things must stand on it.
_ARC, _HIGH = 0.07, 0.6  # A jump strays from a parabola by this share of its height, in widths.


@dataclass(frozen=True)
class FlatWorld(World):
    plane: Plane

    @property
    def name(self) -> str:  # type: ignore[override]
        return self.plane.view

    def width_of(self, body: Body) -> float:
        return float(body.rest.size[0])


def _width(things: Sequence[Track], scene: Observations) -> float:
    widths = [np.median(track.cutout.rectangles[:, 2]) for track in things if track.cutout]
    return float(np.median(widths or 0.06 * scene.size[0]))


def _feet(track: Track) -> Array:
    """For each frame, the row of its lowest point; NaN unless it is in view."""
    lowest = np.where(are_whole(track.outlines), track.outlines[..., 1].max(axis=1), np.nan)
    return np.append(lowest, np.nan)[track.rows]


def _edge_near(picture: Array, row: float, reach: float) -> float | None:
    """The row of a level edge across the picture, which may be its lower border."""
    if row + reach / 2 >= len(picture):
        return len(picture)
    top = max(round(row - reach) - 1, 0)
    band = picture[top : round(row + reach / 2) + 1]
    if len(band) < 3:
        return None
    steps = cv2.absdiff(band[1:], band[:-1]).max(axis=2)
    merits = ((steps > _EDGE).mean(axis=1) > _WIDE) * steps.mean(axis=1)
    return top + 1 + int((merits > 0.6 * merits.max()).argmax()) if merits.any() else None


def _jumps(heights: Array, times: Array, width: float) -> bool:
    """Whether it ever leaves the floor and comes back to it along a parabola."""
    for start, stop in runs_of(heights > _TOUCHING * width):
        when, high = times[start:stop] - times[start], heights[start:stop]
        if stop - start > 5 and stop < len(times) and high.max() > _HIGH * width:
            arc = np.polyfit(when, high, 2)
            misses = np.abs(np.polyval(arc, when) - high).max() / high.max()
            if misses < _ARC and np.polyval(arc, when[-1]) < 0.5 * high.max() and arc[0] < 0:
                return bool(-arc[0] * when[-1] ** 2 > high.max())
    return False


def plane_of(scene: Observations, name: WorldName) -> Plane:
    """It is a side view if nothing goes below some level, on which things stand, and either a
    floor is drawn there or they jump from it."""
    things = [track for track in scene.tracks if track.structure_vote <= 0.5]
    width, feet = _width(things, scene), np.array([_feet(track) for track in things])
    plane = Plane(scene.size, USUAL_WIDTH / width)
    if name == "above" or not np.isfinite(feet).any():
        return Plane(scene.size, plane.metres, scene.size[1] if name == "side" else None)
    level, reach = float(np.nanquantile(feet, 0.97)), _TOUCHING * width + 3
    picture = scene.background.image
    edge = None if grid_lines(picture, width).any() else _edge_near(picture, level, reach)
    movers = feet[[track.moves for track in things]]
    stand = (np.abs((movers if len(movers) else feet) - level) < reach).mean(axis=1)
    jumps = any(_jumps(level - each, scene.times, width) for each in movers)
    is_side = name == "side" or jumps or (edge is not None and stand.max() > _STANDING)
    return Plane(scene.size, plane.metres, (edge or level) if is_side else None)
