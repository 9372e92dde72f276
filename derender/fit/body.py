"""A body as the fit found it."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from derender import scene
from derender.geometry import Box, Camera
from derender.geometry.rotation import Array
from derender.track.outlines import BESIDE, CUT, KIND, ON_EDGE, beyond
from derender.track.types import Track

Support = Box | str | None  # The resting box of another body, "floor" or "air".


@dataclass(frozen=True, eq=False, kw_only=True)
class Body(scene.Body):
    """Its name is a pattern, in which {} takes what tells two of a kind apart.

    `sigmas`, `supports` and `headings` have a row for each pose, or one for all.
    """

    rest: Box  # One of its poses, by which other bodies name it as their support.
    sigmas: Array
    track: Track | None = None
    supports: Sequence[Support] = (None,)
    headings: Array | None = None
    character: int | None = None  # For a small thing: which of the cast of its camera it is.
    poor: bool = False  # Its shape does not match the picture.


def resolved(outlines: Array, frames: Array, camera: Camera, large: Sequence[Body]) -> Array:
    """Outlines (n, q, 5) of these frames, with each point beside a large thing settled.

    One that has a box just outside it and not just inside may be that box's edge.
    """
    outlines = outlines.astype(float)
    rows, points = np.nonzero(outlines[..., KIND] == BESIDE)
    own, cut = outlines[rows, points], np.zeros(len(rows), bool)
    rays = camera.rays(np.stack([beyond(own, 2.5), beyond(own, -2.5)]))
    for body in large:
        poses: dict[Box | None, list[int]] = {}
        for row in np.unique(rows):
            poses.setdefault(body.pose(frames[row]), []).append(row)
        for box, there in poses.items():
            if box:
                chosen = np.isin(rows, there)
                enter, leave = box.span(camera.position, rays[:, chosen])
                outside, inside = (enter <= leave) & (leave > 0)
                cut[chosen] |= outside & ~inside
    outlines[rows, points, KIND] = np.where(cut, CUT, ON_EDGE)
    return outlines


def between(times: Array, known: Array, values: Array) -> Array:
    """Rows of `values` where they are `known`; elsewhere interpolated, or the nearest."""
    return np.column_stack([np.interp(times, times[known], column) for column in values[known].T])


def first_frames(track: Track) -> Array:
    """For each of a track's outlines, the first frame that has it."""
    frames, seen = np.zeros(len(track.outlines), int), np.flatnonzero(track.seen)[::-1]
    frames[track.rows[seen]] = seen
    return frames
