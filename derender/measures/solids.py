"""How far apart the entities of a scene are, and how high each is over what is under it."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache, partial

import numpy as np
from scipy.ndimage import maximum_filter1d

from derender.geometry.hulls import separation
from derender.geometry.rotation import Array
from derender.geometry.shapes import SHAPES, shape_points
from derender.measures.motion import frames_in
from derender.measures.tracks import Scene, Track
from derender.state.labels import OCCLUDER
from derender.state.masks import outline_of

APPROACH = 0.08  # Seconds over which one thing is seen to near another.
_STEPS = 16  # Round a solid, which keeps it within 1% of its size.
_LEVEL = np.array([1, 0, 1])
_STEEPEST = 0.5  # The cosine of the steepest slope that holds a thing up.


class Solid:
    """A track's shape in each of its rows. In a flat scene it has no extent along the view."""

    def __init__(self, scene: Scene, track: Track) -> None:
        self.track = track
        shape = track.entities[0].shape
        self._unit = shape_points(shape if shape in SHAPES else "cube", _STEPS)
        forward = scene.camera.world_from_camera[:, 2] * scene.is_flat
        poses = [(*e.center, *e.size, *e.rotation) for e in track.entities]
        _, firsts, rows = np.unique(poses, axis=0, return_index=True, return_inverse=True)
        self.poses = rows.ravel()  # For each row, which of the distinct poses it has.
        frames = np.array([track.entities[row].box.frame for row in firsts])
        self._frames = (np.eye(3) - np.outer(forward, forward)) @ frames
        extents = [
            (own.min(axis=0), own.max(axis=0)) for own in map(self.points, range(len(firsts)))
        ]
        self.low, self.high = np.array(extents)[self.poses].transpose(1, 0, 2)

    def points(self, pose: int) -> Array:
        return self._unit @ self._frames[pose, :, :3].T + self._frames[pose, :, 3]

    def is_over(self, pose: int, points: Array) -> bool:
        """Whether the nearest part of another solid is below its centre."""
        way = separation(self._frames[pose, None, :, 3], points)
        return bool(way[1] > _STEEPEST * np.linalg.norm(way))


@dataclass(frozen=True, eq=False)
class Pair:
    """Two things that come near each other. Arrays have the rows in which both are there."""

    tracks: tuple[Track, Track]
    start: int
    gaps: Array  # Exact where they are near, and for `APPROACH` around that.
    level_gaps: Array  # As seen from above.
    drops: Array  # (2, rows): the gap where each is near the other and over it; else infinity.

    @property
    def size(self) -> float:
        return min(track.size for track in self.tracks)

    def rows(self, track: Track) -> slice:
        return slice(self.start - track.start, self.start - track.start + len(self.gaps))


def _measured(a: Solid, b: Solid, poses: tuple[int, int], reach: float) -> list[float]:
    """A row of a `Pair`: the gap, the level gap, and each one's drop."""
    one, other = a.points(poses[0]), b.points(poses[1])
    gap, level = (float(np.linalg.norm(separation(one * k, other * k))) for k in (1, _LEVEL))
    if gap > reach:
        return [gap, level, np.inf, np.inf]
    over = a.is_over(poses[0], other), b.is_over(poses[1], one)
    return [gap, level, *np.where(over, gap, np.inf)]


def _pair(scene: Scene, a: Solid, b: Solid, near: float) -> Pair | None:
    start, stop = max(a.track.start, b.track.start), min(a.track.stop, b.track.stop)
    ours, theirs = (slice(start - s.track.start, stop - s.track.start) for s in (a, b))
    apart = np.maximum(a.low[ours] - b.high[theirs], b.low[theirs] - a.high[ours]).clip(0)
    values, reach = np.full((4, stop - start), np.inf), near * min(a.track.size, b.track.size)
    values[:2] = np.linalg.norm(apart, axis=1)
    measured = cache(partial(_measured, a, b, reach=reach))
    around = 2 * frames_in(APPROACH, a.track.edges) + 3
    for row in (rows := np.flatnonzero(maximum_filter1d(values[0] <= reach, around))):
        values[:, row] = measured((a.poses[ours][row], b.poses[theirs][row]))
        if scene.is_flat:  # Only outlines show how near two things of no known shape are.
            one, other = (s.track.entities[start + row - s.track.start] for s in (a, b))
            if np.isfinite(pixels := outline_of(one).distance(outline_of(other))):
                values[:2, row] = pixels * scene.camera.to_camera(one.center)[2] / scene.camera.fx
    return Pair((a.track, b.track), start, values[0], values[1], values[2:]) if len(rows) else None


def pairs_of(scene: Scene, solids: list[Solid], near: float) -> Iterator[Pair]:
    """Those that come within `near` sizes. A flat scene's screens touch nothing."""
    own = [s for s in solids if not (scene.is_flat and s.track.label == OCCLUDER)]
    own.sort(key=lambda solid: solid.track.start)
    for number, a in enumerate(own, 1):
        for b in own[number:]:
            if b.track.start >= a.track.stop:
                break
            if pair := _pair(scene, a, b, near):
                yield pair
