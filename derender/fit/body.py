"""A body as the fit found it."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from derender import scene
from derender.geometry import Box, Camera
from derender.geometry.rotation import Array
from derender.track.outlines import BESIDE, CUT, KIND, ON_EDGE, beyond
from derender.track.types import Track

Support = Box | str | None  # The box of another body, "floor" or "air".

_AT_REST, _LEAST_REST = 0.15, 4  # It moves by less than this share of its size, for so many frames.


@dataclass(frozen=True, eq=False, kw_only=True)
class Body(scene.Body):
    """Until its role is settled, a solid counts as an object. Its name is a pattern, in which {}
    takes what tells two of a kind apart.

    `sigmas`, `supports` and `headings` have a row for each pose, or one for all.
    """

    rest: Box  # Its pose where it stays longest.
    sigmas: Array
    track: Track | None = None
    supports: Sequence[Support] = (None,)
    headings: Array | None = None
    identity: int | None = None  # For an agent or an object: which of its camera's cast it is.
    role_odds: float = np.inf  # The log odds of its role, against the next likeliest.
    poor: bool = False  # Its shape does not match the picture.
    is_placed: bool = False  # A hint gives its support or its size, and so its distance.

    @classmethod
    def of(
        cls, track: Track, shape: str, poses: Sequence[Box], rest: Box, sigmas: Array, **more: Any
    ) -> Body:
        red, green, blue = track.color.round().astype(int).tolist()
        color = red, green, blue
        return cls("goal{}", 1, shape, color, poses, rest=rest, sigmas=sigmas, track=track, **more)

    def support_at(self, frame: int) -> Support:
        return self.supports[min(max(frame - self.start, 0), len(self.supports) - 1)]

    def at_rest(self, frame: int) -> Box | None:
        """The box of a stretch in which it is still, if this frame is in one."""
        return next(
            (box for box, frames in self.rests if frames[min(frame, len(frames) - 1)]), None
        )

    @cached_property
    def rests(self) -> list[tuple[Box, Array]]:
        """Of its first, usual and last places, those where it stays; and in which frames."""
        if len(self.poses) == 1:
            return [(self.rest, self.track.seen if self.track else np.ones(1, bool))]
        frames = np.array([box.frame for box in self.poses if box])
        rests: list[tuple[Box, Array]] = []
        for box in filter(None, (self.rest, self.poses[0], self.poses[-1])):
            there = np.abs(frames - box.frame).max(axis=(1, 2)) < _AT_REST * np.median(box.size)
            there = np.pad(there, (self.start, 0))
            if there.sum() >= _LEAST_REST and not any((there & old).any() for _, old in rests):
                rests.append((box, there))
        return rests


def resolved(outlines: Array, frames: Array, camera: Camera, others: Sequence[Body]) -> Array:
    """Outlines (n, q, 5) of these frames, with each point beside another thing settled.

    One that has a box just outside it and not just inside may be that box's edge.
    """
    outlines = outlines.astype(float)
    rows, points = np.nonzero(outlines[..., KIND] == BESIDE)
    own, cut = outlines[rows, points], np.zeros(len(rows), bool)
    rays = camera.rays(np.stack([beyond(own, 2.5), beyond(own, -2.5)]))
    for body in (other for other in others if other.track):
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
