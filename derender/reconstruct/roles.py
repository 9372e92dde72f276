"""Whether a body is an obstacle, an agent or an object: from its looks, its size and its motion."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import asdict, astuple, dataclass
from functools import cached_property

import cv2
import numpy as np
import scipy

from derender.geometry import Box
from derender.geometry.rotation import Array
from derender.geometry.runs import runs_of
from derender.geometry.shapes import ROUND_SHAPES
from derender.reconstruct.hypothesis import Hypothesis
from derender.track.color import SAME_COLOR, unlikeness
from derender.track.outlines import are_whole
from derender.track.types import Track

_LAG = 0.1  # Seconds over which speed is measured.
_MOVING = 0.5  # Widths a second.
_TOUCHING, _NEAR = 0.35, 0.9  # Gaps between two things, in the mean of their widths.
_LIKELY = 0.7  # With a lower vote, what looks like eyes is a highlight or a pattern.
_FACELESS = -1.8  # Log odds.
_DRIFTS = 0.5  # How idle a thing is that moves, but shows no purpose.
_LONG_ENOUGH = 0.8  # Seconds, for staying still to say anything.
_LAUNCH_SECONDS = 0.8  # Within which what is struck has gone its own width.
_TURNED_OVER, _DROP = 0.5, 1.5  # The cosine of a tilt; widths.
_LONGEST_OBJECT = 0.45  # Metres. At this length, size says nothing of being an obstacle.
#: What each motion adds to the log odds of that.
_FURNITURE_LIKE = {"lift": 1.0, "hinge": 1.0, "slide": -2.0, "upright": -2.0, "tumble": -2.0}
_THIN, _BOARD = 0.12, 2.6  # A share of its middle side; and what being thinner than that adds.
#: The log odds from which a wall vouches for boxes of its paint and height; and what that adds.
_CERTAIN, _KIN = 3.0, 3.6
_SAME_HEIGHT = 0.2  # The log of a ratio.


def _logit(vote: float, least: float) -> float:
    return float(scipy.special.logit(np.clip(vote, least, 1 - least)))


def obstacle_odds(hypothesis: Hypothesis) -> float:
    """The log odds of its being an obstacle or a screen, rather than an agent or an object."""
    track, (body, *more) = hypothesis.track, hypothesis.bodies
    if track.role or more:
        return -np.inf if track.role in ("agent", "object") and not more else np.inf
    size = np.clip(np.log(body.rest.size.max() / _LONGEST_OBJECT), -1, 1)
    if track.cutout and body.shape == "cube":  # A drawn block is as small as a cell.
        size = max(size, 0)
    odds = 0.8 * _logit(track.structure_vote, 0.02) + 2.2 * size - (body.shape in ROUND_SHAPES)
    is_board = body.shape == "cube" and body.rest.size.min() < _THIN * np.median(body.rest.size)
    return float(odds + _BOARD * is_board + _FURNITURE_LIKE.get(hypothesis.motion, 0))


def _is_kin(block: Hypothesis, wall: Hypothesis) -> bool:
    body = block.bodies[0]
    if block.motion != "still" or body.shape != "cube" or body.supports[0] not in ("floor", None):
        return False
    heights = np.log([each.rest.size[1] / body.rest.size[1] for each in wall.bodies])
    is_alike = unlikeness(block.track.color, wall.track.color) < SAME_COLOR / 2
    return bool(is_alike and np.abs(heights).min() < _SAME_HEIGHT)


def obstacle_odds_in(scene: Iterable[Hypothesis]) -> dict[Hypothesis, float]:
    """A maze's blocks may be as small as its objects, but have its walls' paint and height."""
    alone = {each: obstacle_odds(each) for each in scene if each.bodies}
    walls = [each for each, odds in alone.items() if odds > _CERTAIN]
    return {
        each: odds + _KIN * any(_is_kin(each, wall) for wall in walls if wall is not each)
        for each, odds in alone.items()
    }


@dataclass(frozen=True, eq=False)
class Course:
    """Where a body is in each frame of its scene; NaN where that is not known."""

    frames: Array  # (frames, 3, 4): its box.
    sure: Array  # The frames in which none of it is hidden.
    flying: Array
    width: float

    @classmethod
    def of(cls, hypothesis: Hypothesis, count: int) -> Course:
        body, (sure, flying) = hypothesis.bodies[0], np.outer((1, 0), np.ones(count)) > 0
        frames = np.array([(body.pose(frame) or body.rest).frame for frame in range(count)])
        if hypothesis.motion != "still":
            track = hypothesis.track
            frames[~track.seen], sure = np.nan, track.seen & are_whole(track.outlines)[track.rows]
        if trajectory := hypothesis.trajectory:
            seen = trajectory.sightings
            span = np.s_[seen.start : seen.start + len(seen.times)]
            sure[:], sure[span], flying[span] = False, seen.whole, trajectory.flying
        return cls(frames, sure, flying, float(body.rest.size[::2].prod() ** 0.5))

    @property
    def path(self) -> Array:
        return self.frames[..., 3]

    @cached_property
    def falls(self) -> bool:
        frames = self.frames[np.isfinite(self.path[:, 0])]
        ups = frames[:, :, 1] / np.linalg.norm(frames[:, :, 1], axis=1, keepdims=True)
        drop = frames[0, 1, 3] - frames[:, 1, 3].min()
        return bool((ups @ ups[0]).min() < _TURNED_OVER or drop > _DROP * self.width)

    def gap(self, other: Course, frame: int) -> float:
        """Between the two, taken as ellipsoids, in the mean of their widths."""
        way = other.path[frame] - self.path[frame]
        apart = np.linalg.norm(way) + 1e-9
        reach = sum(np.linalg.norm(way @ each.frames[frame, :, :3]) for each in (self, other))
        return float(2 * apart - reach / apart) / (self.width + other.width)


@dataclass(frozen=True)
class Signs:
    looks: float = 0.0  # The segmenter's log odds.
    eyes: float = 0.0  # 0 to 1.
    idle: float = 0.0  # It never moves, or only drifts or is pushed.
    starts: float = 0.0  # How often it sets off untouched...
    turns: float = 0.0  # ...and changes course untouched.
    arrives: float = 0.0  # It goes to another thing and stops there.
    launches: float = 0.0  # It stops at another thing, which goes on in its place.
    falls: float = 0.0  # It turns over, or comes down from where it is first seen.
    tossed: float = 0.0  # 0 to 1: others fall, so it may have been thrown in with them.

    def __str__(self) -> str:
        return ", ".join(f"{name} {value:.1f}" for name, value in asdict(self).items() if value)

    @property
    def odds(self) -> float:
        """The log odds of being an agent."""
        return float(np.dot(astuple(self), astuple(_WEIGHTS)))


_WEIGHTS = Signs(
    looks=0.55,
    eyes=6.0,
    idle=-3.0,
    starts=0.6,
    turns=1.2,
    arrives=1.8,
    launches=-3.5,
    falls=-5.0,
    tossed=-3.5,
)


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
    """The frames in which its path, seen from above, bends. In the air it cannot steer."""
    frames = np.flatnonzero(np.isfinite(course.path[:, 0]) & course.sure & ~course.flying)
    if len(frames) < 3:
        return []
    flat = (course.path[frames, ::2] / course.width).astype(np.float32)
    bends = cv2.approxPolyDP(flat[:, None], 0.5, False)[:, 0]
    legs = np.diff(bends @ (1, 1j))
    sharp = np.abs(np.angle(legs[1:] * legs[:-1].conj())) > 0.35
    sharp &= np.minimum(np.abs(legs[1:]), np.abs(legs[:-1])) > 0.8
    turns = (int(frames[np.abs(flat - bend).sum(axis=1).argmin()]) for bend in bends[1:-1][sharp])
    # Where it goes out of sight or comes back, its place is too unsure.
    return [frame for frame in turns if course.sure[max(frame - 2, 0) : frame + 3].all()]


def _is_launched(course: Course, by: Course, start: int, stop: int, times: Array) -> bool:
    """Whether it stood while the other came, from frame `start` to `stop`, and then went on."""
    later = min(int(np.searchsorted(times, times[stop] + _LAUNCH_SECONDS)), len(times) - 1)
    came, goes = by.path[stop] - by.path[start], course.path[later] - course.path[stop]
    stood = (
        np.linalg.norm(course.path[(start + stop) // 2] - course.path[start]) < 0.2 * course.width
    )
    return bool(
        stood and goes @ came > 0.8 * np.linalg.norm(came) * max(np.linalg.norm(goes), course.width)
    )


def _is_held(frame: int, end: int, courses: Sequence[Course], times: Array) -> bool:
    """Whether several things first (`end` 0) or last (-1) move in this frame, as when a video
    holds its first or its last one."""
    moving = [np.flatnonzero(_speeds(each, times) > _MOVING) for each in courses]
    together = [len(frames) > 0 and abs(frames[end] - frame) < 2 for frames in moving]
    return frame > 0 and together[0] and sum(together) > 1


def _rebounds(course: Course, frame: int) -> bool:
    """Whether it turns there as if from a side of the picture, at an unchanged speed."""
    before, at, after = course.path[np.clip(frame + np.array([-6, 0, 6]), 0, len(course.path) - 1)]
    low, high = np.nanmin(course.path, axis=0), np.nanmax(course.path, axis=0)
    is_outermost = (np.minimum(at - low, high - at) < 0.3 * course.width) & (high - low > 0)
    mirrored = np.linalg.norm(np.abs(after - at) - np.abs(at - before))
    return bool(is_outermost.any() and mirrored < 0.35 * np.linalg.norm(at - before))


def signs_of(
    hypothesis: Hypothesis,
    course: Course,
    others: Sequence[Course],
    walls: Sequence[Box],
    times: Array,
) -> Signs:
    track = hypothesis.track
    looks, eyes = _logit(track.agent_vote, 0.02), _eyes(track) * (track.face_vote > _LIKELY)
    if track.cutout:  # Most drawn agents look like anything else.
        looks = max(looks, _FACELESS)
    if hypothesis.motion == "still":
        return Signs(looks, eyes, idle=times[-1] - times[0] >= _LONG_ENOUGH)
    speeds = _speeds(course, times)
    moving = scipy.ndimage.binary_closing(np.pad(speeds > _MOVING, 2, "edge"), np.ones(3))[2:-2]

    def touched(frame: int, reach: float = _TOUCHING) -> list[Course]:
        return [other for other in others if course.gap(other, frame) < reach]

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
        at_border = bool(track.cutout) and _rebounds(course, frame)
        return at_border or any(gap < 0.55 * course.width for gap in gaps)

    starts = arrives = launches = 0
    for start, stop in runs_of(moving):
        way = np.ptp(course.path[start:stop], axis=0).max()
        if not way > 0.6 * course.width or is_pushed(start):
            continue
        steps = np.linalg.norm(np.diff(course.path[start:stop], axis=0), axis=1)
        from_rest = speeds[start - 1] <= _MOVING if start else steps[0] < 0.25 * np.median(steps)
        starts += bool(from_rest and not _is_held(start, 0, [course, *others], times))
        stays = stop == len(times) or speeds[stop] <= _MOVING
        stays &= not (track.cutout and _is_held(stop - 1, -1, [course, *others], times))
        reached = set(touched(stop - 1, _NEAR)) - set(touched(start, 2 * _NEAR)) if stays else ()
        arrives |= bool(reached)
        launches |= any(_is_launched(other, course, start, stop - 1, times) for other in reached)
    turns = sum(not is_pushed(frame) and not bounces(frame) for frame in _corners(course))
    idle = _DRIFTS * (not (starts or turns or arrives))
    starts = min(starts, 1) + 2 * (starts > 1)
    falls, tossed = course.falls, (not starts) * min(sum(other.falls for other in others) / 2, 1)
    return Signs(looks, eyes, idle, starts, min(turns, 2), arrives, launches, falls, tossed)
