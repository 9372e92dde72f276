"""Where a flat thing is in each frame, which is all that the fixtures and the view need of it."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from derender.geometry.rotation import Array
from derender.track.outlines import POINT, areas
from derender.track.types import Track

_USUAL_UNIT = 0.06  # A thing's width as a share of the picture's, if there is no thing.
_LEAST_UNIT = 8  # Pixels.
IN_SIGHT = 0.7  # The share of a thing that shows, from which nothing is taken to hide it.


@dataclass(frozen=True, eq=False)
class Course:
    """Each array has a row for each frame, from the thing's first sighting to its last."""

    centers: Array  # (n, 2): also while it is hidden.
    hulls: Array  # (n, points, 2): round what shows of it, and NaN if nothing does.
    shown: Array  # (n,): the share of it that shows.
    sides: Array  # Its usual width and height.
    moves: bool

    @classmethod
    def of(cls, track: Track) -> Course:
        assert track.cutout
        first, last = np.flatnonzero(track.seen)[[0, -1]]
        span, sizes = slice(first, last + 1), areas(track.outlines)
        rows, seen, boxes = track.rows[span], track.seen[span], track.cutout.rectangles[span]
        hulls = np.where(seen[:, None, None], track.outlines[rows][..., POINT], np.nan)
        shown = seen * sizes[rows] / max(np.quantile(sizes[rows[seen]], 0.8), 1)
        return cls(boxes[:, :2], hulls, shown, np.median(boxes[:, 2:4], axis=0), track.moves)

    def scaled(self, factor: float) -> Course:
        centers, hulls, sides = (factor * e for e in (self.centers, self.hulls, self.sides))
        return Course(centers, hulls, self.shown, sides, self.moves)


def usual_width(courses: Sequence[Course], picture: Array) -> float:
    """The median size of the things that move, or else of all, in pixels."""
    sizes = [np.sqrt(each.sides.prod()) for each in [c for c in courses if c.moves] or courses]
    return max(float(np.median(sizes or _USUAL_UNIT * max(picture.shape))), _LEAST_UNIT)
