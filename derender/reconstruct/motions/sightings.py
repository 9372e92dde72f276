"""Which frames show a thing that moves, and its outline in each."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from derender.fit.body import between
from derender.geometry import Camera
from derender.geometry.rotation import Array
from derender.models.description import Description
from derender.track.outlines import are_usable, are_whole, middles
from derender.track.types import Track


@dataclass(frozen=True, eq=False)
class Sightings:
    """The frames from the first in which it is seen to the last. Several may share an outline."""

    start: int
    times: Array
    seen: Array
    eyes: Array
    rows: Array  # For each frame, its row of `outlines`; 0 where it is not seen.
    outlines: Array
    firsts: Array  # For each outline, its first frame.
    descriptions: Sequence[Description]  # The head's, of its track.

    @classmethod
    def of(cls, track: Track, times: Array, outlines: Array) -> Sightings:
        """`outlines` stand for the track's, and some must be usable."""
        seen = track.seen & are_usable(outlines)[track.rows]
        start, last = np.flatnonzero(seen)[[0, -1]].tolist()
        times, seen, rows = (each[start : last + 1] for each in (times, seen, track.rows))
        firsts = np.flatnonzero(seen)[np.sort(np.unique(rows[seen], return_index=True)[1])]
        numbers = np.zeros(len(outlines), int)
        numbers[rows[firsts]] = np.arange(len(firsts))
        eyes = track.eyes[rows]
        rows, outlines = numbers[rows] * seen, outlines[rows[firsts]]
        return cls(start, times, seen, eyes, rows, outlines, firsts, track.descriptions)

    @property
    def whole(self) -> Array:
        """The frames in which hardly any of it is hidden."""
        return are_whole(self.outlines)[self.rows] & self.seen

    def guesses(self, camera: Camera, centers: Array, outlines: Array) -> Array:
        """A rough centre for each outline by its apparent size, given the `centers` of others."""
        pixels, extents = middles(self.outlines)
        gauge = np.median(camera.to_camera(centers)[..., 2] * middles(outlines)[1])
        # A part of an outline is too small to say how far away it is.
        whole = are_whole(self.outlines)
        depths = between(self.times[self.firsts], whole, gauge / extents[:, None])
        return camera.position + camera.rays(pixels) * depths
