"""Findings for events that no ordinary physics explains.

Each is either a violation that the stimulus shows on purpose, or the sign of a missed surface or a
wrong depth. The state reports it as it is shown. Lengths are in the thing's own widths, since the
scene's scale may be a convention.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from derender.fit.body import Body
from derender.geometry.hulls import separation
from derender.geometry.rotation import Array
from derender.geometry.runs import runs_of
from derender.reconstruct.drawing import Drawing
from derender.reconstruct.findings.codes import finding
from derender.state.labels import AGENT
from derender.state.records import Finding
from derender.track.types import Observations

_HANGING_SECONDS = 1.0
_LEAST_GRAVITY = 1.5  # Widths a second squared: a thirtieth of the Earth's, for a 0.2 m thing.
_STEP_SECONDS = 0.12  # The time over which a velocity is measured.
_LEAP, _LEAP_RATIO = 1.5, 3.0  # Widths in depth in that time; and against its move sideways.
_REBOUND = 3.0  # Widths a second: the least sudden change of velocity.
_LEAST_SPEED = 1.0  # Widths a second, before a rebound and after it.
_TOUCHING = 0.4  # Widths.


@dataclass(frozen=True, eq=False)
class _Path:
    """A body's centres in the frames that show it."""

    frames: Array
    times: Array
    centers: Array
    width: float

    @classmethod
    def of(cls, body: Body, times: Array) -> _Path:
        assert body.track
        seen = np.flatnonzero(body.track.seen).tolist()
        centers = {frame: box.center for frame in seen if (box := body.pose(frame))}
        frames, width = np.array([*centers], int), float(np.median(body.rest.size))
        return cls(frames, times[frames], np.reshape([*centers.values()], (-1, 3)), width)

    def runs(self, chosen: Array | bool = True) -> list[Array]:
        """The rows of each unbroken run of frames, among some `chosen` rows."""
        rows = np.flatnonzero(np.broadcast_to(chosen, self.frames.shape))
        return np.split(rows, np.flatnonzero(np.diff(self.frames[rows]) > 1) + 1)

    def stride(self, seconds: float) -> int:
        """The number of frames in about this time."""
        return max(round(seconds / np.median(np.diff(self.times)).clip(1e-3)), 1)


def _is_low(body: Body, path: _Path) -> Array:
    """Where it is so near the floor that it may be touching it."""
    return path.centers[:, 1] < body.rest.size.max() / 2 + _TOUCHING * path.width


def _falls_soon(path: _Path, row: int) -> bool:
    soon = path.centers[row : row + path.stride(_HANGING_SECONDS), 1]
    return bool(path.centers[0, 1] - soon.min() > path.width)


def _hanging(body: Body, path: _Path) -> Iterator[tuple[Array, float]]:
    """The rows of each stretch in the air in which it does not accelerate down, and a severity."""
    is_aloft = np.array([body.support_at(frame) == "air" for frame in path.frames.tolist()])
    is_aloft &= ~_is_low(body, path)
    # A clip often opens on a frozen frame, from which things then fall.
    has_moved = np.abs(path.centers - path.centers[0]).max(axis=1) > _TOUCHING * path.width
    is_aloft[: has_moved.argmax()] &= not _falls_soon(path, int(has_moved.argmax()))
    half, hangs = path.stride(_HANGING_SECONDS / 2), np.zeros(len(is_aloft), bool)
    for rows in path.runs(is_aloft):
        if len(rows) > 2 * half:
            windows = np.lib.stride_tricks.sliding_window_view(rows, 2 * half + 1)
            offsets = np.linspace(-0.5, 0.5, 2 * half + 1) * _HANGING_SECONDS
            falls = -2 * np.polyfit(offsets, path.centers[windows, 1].T, 2)[0] / path.width
            hangs[windows[falls < _LEAST_GRAVITY]] = True
    for start, stop in runs_of(hangs):
        yield np.arange(start, stop), np.ptp(path.times[start:stop]) / _HANGING_SECONDS


def _leaps(path: _Path, drawing: Drawing) -> Iterator[tuple[Array, float]]:
    """Where it moves along its ray far more than it does sideways, and than before or after."""
    step, rays = path.stride(_STEP_SECONDS), path.centers - drawing.camera.position
    for rows in (rows for rows in path.runs() if len(rows) > step):
        first, last = rays[rows[:-step]], rays[rows[step:]]
        along = np.abs(np.linalg.norm(last, axis=1) - np.linalg.norm(first, axis=1))
        across = np.sqrt((np.square(last - first).sum(axis=1) - along**2).clip(0))
        padded = np.pad(along, 2 * step, "edge")
        usual = np.maximum(padded[: -4 * step], padded[4 * step :])
        excess = (along - np.maximum(usual, _LEAP_RATIO * across)) / path.width / _LEAP
        for start, stop in runs_of(excess > 1):
            yield rows[start : stop + step], excess[start:stop].max()


def _touches(body: Body, frame: int, others: Sequence[Body], drawing: Drawing) -> bool:
    """Whether it is near another body or the edge, in the picture, where depth cannot mislead."""
    polygon = drawing.of(body, body.pose(frame) or body.rest)
    low, high = np.reshape(polygon.extent, (2, 2))
    reach = _TOUCHING * (high - low).mean() + 2
    if min(*low, *(drawing.size - high)) < reach:
        return True
    near = (drawing.of(each, own) for each in others if (own := each.pose(frame)))
    return any(np.linalg.norm(separation(polygon.corners, other.corners)) < reach for other in near)


def _rebounds(
    body: Body, path: _Path, others: Sequence[Body], drawing: Drawing
) -> Iterator[tuple[Array, float]]:
    """Where its velocity in the picture changes at once, between two steady stretches."""
    step, (pixels, depths) = (
        path.stride(_STEP_SECONDS),
        drawing.camera.project_with_depth(path.centers),
    )
    places, widths = pixels @ (1, 1j), drawing.camera.fx * path.width / depths
    for rows in (rows for rows in path.runs() if len(rows) > 4 * step):
        knots = np.lib.stride_tricks.sliding_window_view(rows, 4 * step + 1)[:, ::step]
        velocities = np.diff(places[knots]) / np.diff(path.times[knots]) / widths[knots[:, [2]]]
        before, change, after = np.abs(np.diff(velocities)).T
        is_turn = np.abs(np.angle(velocities[:, 2] * velocities[:, 1].conj())) > np.radians(40)
        is_turn &= np.abs(velocities[:, 1:3]).min(axis=1) > _LEAST_SPEED
        excess = (change - 2 * np.maximum(before, after)) * is_turn / _REBOUND
        for start, stop in runs_of(excess > 1):
            own = np.arange(knots[start, 2] - 1, knots[stop - 1, 2] + 2)
            frames, near = path.frames[own].tolist(), path.frames[knots[start]].tolist()
            is_low = _is_low(body, path)[own].any()
            lands = is_low and any(body.support_at(frame) == "air" for frame in near)
            if not (lands or any(_touches(body, frame, others, drawing) for frame in frames)):
                yield own, excess[start:stop].max()


def impossible_events(
    scene: Observations, bodies: Sequence[Body], drawing: Drawing
) -> Iterator[Finding]:
    """Obstacles may be fixed in the air, and agents may turn by themselves."""
    for body in (body for body in bodies if body.track and body.label <= AGENT):
        if len((path := _Path.of(body, scene.times)).frames) < 2:
            continue
        others = [other for other in bodies if other is not body and other.track]
        events = {"hangs_in_air": _hanging(body, path)}
        if not scene.is_flat:
            events["leaps_in_depth"] = _leaps(path, drawing)
        if body.label != AGENT:
            events["rebounds_from_nothing"] = _rebounds(body, path, others, drawing)
        for code, stretches in events.items():
            for rows, severity in stretches:
                yield finding(code, scene.start + path.frames[rows], float(severity), body.name)
