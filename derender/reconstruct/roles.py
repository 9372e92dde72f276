"""Whether a small thing is an agent: from its eyes, its motion and the segmenter's votes."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import asdict, astuple, dataclass

import cv2
import numpy as np
from scipy.ndimage import binary_closing

from derender.fit.path import runs_of
from derender.geometry import Box
from derender.geometry.rotation import Array
from derender.track.outlines import are_whole
from derender.track.types import Track

_LAG = 0.1  # Seconds over which speed is measured.
_MOVING = 0.5  # Widths a second.
_TOUCHING = 1.35  # The distance between two centres, in the mean of their widths.
_NEAR = 1.9  # The same, for one that has come to another.
_LIKELY = 0.7  # With a lower vote, what looks like eyes is a highlight or a pattern.
_LONG_ENOUGH = 0.8  # Seconds, for staying still to say anything.


@dataclass(frozen=True, eq=False)
class Course:
    """Where a small thing is in each frame of its scene; NaN where that is not known."""

    path: Array
    sure: Array  # The frames in which none of it is hidden.
    width: float


@dataclass(frozen=True)
class Signs:
    looks: float = 0.0  # The segmenter's log odds.
    eyes: float = 0.0  # 0 to 1.
    idle: float = 0.0  # It never moves, or only drifts or is pushed.
    starts: float = 0.0  # How often it sets off untouched...
    turns: float = 0.0  # ...and changes course untouched.
    arrives: float = 0.0  # It goes to another thing and stops there.

    def __str__(self) -> str:
        return ", ".join(f"{name} {value:.1f}" for name, value in asdict(self).items() if value)

    @property
    def odds(self) -> float:
        """The log odds of being an agent."""
        return float(np.dot(astuple(self), astuple(_WEIGHTS)))


_WEIGHTS = Signs(looks=0.55, eyes=6.0, idle=-3.0, starts=0.6, turns=1.6, arrives=2.0)


def _eyes(track: Track) -> float:
    white, pupils, _ = track.eyes[are_whole(track.outlines)].T
    return float(np.quantile(np.minimum((white - 0.012) / 0.025, pupils / 0.006), 0.9).clip(0, 1))


def _speeds(course: Course, times: Array) -> Array:
    """Widths a second."""
    before, after = (
        np.searchsorted(times, times + s).clip(0, len(times) - 1) for s in (-_LAG / 2, _LAG / 2)
    )
    way = np.linalg.norm(course.path[after] - course.path[before], axis=1)
    return way / np.maximum(times[after] - times[before], 1e-3) / course.width


def _corners(course: Course) -> list[int]:
    """The frames in which its path, seen from above, bends."""
    frames = np.flatnonzero(np.isfinite(course.path[:, 0]) & course.sure)
    flat = (course.path[frames, ::2] / course.width).astype(np.float32)
    bends = cv2.approxPolyDP(flat[:, None], 0.5, False)[:, 0]
    legs = np.diff(bends @ (1, 1j))
    sharp = np.abs(np.angle(legs[1:] * legs[:-1].conj())) > 0.35
    sharp &= np.minimum(np.abs(legs[1:]), np.abs(legs[:-1])) > 0.8
    return [int(frames[np.abs(flat - bend).sum(axis=1).argmin()]) for bend in bends[1:-1][sharp]]


def signs_of(
    track: Track, course: Course, others: Sequence[Course], walls: Sequence[Box], times: Array
) -> Signs:
    vote = np.clip(track.agent_vote, 0.02, 0.98)
    looks, eyes = float(np.log(vote / (1 - vote))), _eyes(track) * (track.face_vote > _LIKELY)
    if times[-1] - times[0] < _LONG_ENOUGH and not track.moves:
        return Signs(looks, eyes)
    speeds = _speeds(course, times)
    moving = binary_closing(np.pad(speeds > _MOVING, 2, "edge"), np.ones(3))[2:-2]

    def touched(frame: int, reach: float = _TOUCHING) -> list[Course]:
        gaps = (
            np.linalg.norm(o.path[frame] - course.path[frame]) * 2 / (o.width + course.width)
            for o in others
        )
        return [other for other, gap in zip(others, gaps, strict=True) if gap < reach]

    def is_pushed(frame: int) -> bool:
        return any(
            (_speeds(o, times)[max(frame - 5, 0) : frame] > _MOVING).any() for o in touched(frame)
        )

    def bounces(frame: int) -> bool:
        local = ((course.path[frame] - box.center) @ box.world_from_box for box in walls)
        gaps = (
            np.linalg.norm((np.abs(own) - box.size / 2).clip(0))
            for own, box in zip(local, walls, strict=True)
        )
        return any(gap < 0.55 * course.width for gap in gaps)

    starts = arrives = 0
    for start, stop in runs_of(moving):
        way = np.ptp(course.path[start:stop], axis=0).max()
        if not way > 0.6 * course.width or is_pushed(start):
            continue
        steps = np.linalg.norm(np.diff(course.path[start:stop], axis=0), axis=1)
        starts += bool(
            speeds[start - 1] <= _MOVING if start else steps[0] < 0.25 * np.median(steps)
        )
        stays = stop == len(times) or speeds[stop] <= _MOVING
        arrives |= bool(stays and set(touched(stop - 1, _NEAR)) - set(touched(start, 1.5 * _NEAR)))
    turns = sum(not is_pushed(frame) and not bounces(frame) for frame in _corners(course))
    idle = not (starts or turns or arrives)
    return Signs(looks, eyes, idle, min(starts, 1) + 3 * (starts > 1), min(turns, 2), arrives)
