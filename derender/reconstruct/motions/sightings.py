"""Which frames show a thing that moves, and its fits to their outlines."""

from __future__ import annotations

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from derender.fit.outline import Outlines
from derender.fit.problem import Fitted
from derender.geometry import Camera
from derender.geometry.rotation import Array
from derender.reconstruct.shapes.poses import FOOT
from derender.track.outlines import are_usable, are_whole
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
        return cls(start, times, seen, eyes, numbers[rows] * seen, outlines[rows[firsts]], firsts)

    @property
    def whole(self) -> Array:
        """The frames in which hardly any of it is hidden."""
        return are_whole(self.outlines)[self.rows] & self.seen


class Fits(NamedTuple):
    """A solid fitted to each of some outlines on its own."""

    values: Array  # (n, 10)
    misfits: Array  # In pixels.
    covariances: Array  # (n, 3, 3): of its centre.

    @classmethod
    def of(cls, camera: Camera, fitted: Fitted, copies: Array, outlines: Array) -> Fits:
        """Of some copies, one for each outline."""
        model = fitted.model
        frames = model.build(model.values)[copies]
        return cls(
            model.values[copies, 0],
            Outlines(outlines[:, None]).misfits(camera, model.shape, frames)[:, 0],
            fitted.solution.covariance(model.columns[:, FOOT])[copies, 0],
        )

    @classmethod
    def joined(cls, parts: list[Fits]) -> Fits:
        return cls(*map(np.concatenate, zip(*parts, strict=True)))
