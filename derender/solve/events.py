"""The exact frames in which still things come and go: a wall drops in, an occluder topples."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np

from derender.geometry import Box, Camera
from derender.geometry.rotation import Array
from derender.solve.bodies import GONE, Body
from derender.solve.boxes import silhouette
from derender.solve.color import chromaticity, lightness
from derender.solve.occluders import toppled
from derender.solve.path import runs_of
from derender.solve.scan import Footage, Keyframe, Scan, thumbnail
from derender.solve.tracks import ABSENT
from derender.state.labels import AGENT, OCCLUDER

_PASSING_SECONDS = 1.0  # What is back in its place this soon was hidden, as by a falling wall.
_LIFTS = np.arange(0.01, 3.0, 0.01)
_TIPS = np.concatenate([np.arange(0.5, 30, 0.5), np.arange(30, 91, 2.0)])
_LEANS = np.concatenate([_TIPS, -_TIPS])


def _features(image: Array) -> Array:
    """Mostly chromaticity, so that a shadow is not taken for what casts it."""
    return np.concatenate([chromaticity(image), 0.06 * lightness(image)[..., None]], axis=-1)


class _Matcher:
    """Finds which of a body's poses explains how a frame differs from one without the body."""

    def __init__(self, body: Body, camera: Camera, ground: float, full: Keyframe, empty: Keyframe):
        shape = empty.thumbnail.shape[:2]
        poses = [body.boxes, *body.moves]
        drawn = np.array([silhouette(camera, boxes, shape, ground).ravel() for boxes in poses])
        self._pixels = np.flatnonzero(drawn.any(axis=0))
        self._drawn = drawn[:, self._pixels].astype(np.float32)
        self._areas = self._drawn.sum(axis=1)
        self._empty, own = self._read(empty.thumbnail), self._read(full.thumbnail)
        rest = self._drawn[0] > 0 if self._areas[0] else slice(None)
        self._towards = np.median(own[rest], axis=0) - self._empty
        self._least = 0.4 * np.median(np.linalg.norm((own - self._empty)[rest], axis=1))

    def _read(self, small: Array) -> Array:
        return _features(small.reshape(-1, 3)[self._pixels])

    def __call__(self, small: Array) -> int:
        change = self._read(small) - self._empty
        covered = np.linalg.norm(change, axis=1) > self._least
        covered &= (change * self._towards).sum(axis=1) > 0.15 * (self._towards**2).sum(axis=1)
        scores = self._drawn @ (np.float32(2) * covered - 1)
        scores[0] += 0.01 * self._areas[0]  # In doubt, it is at rest.
        best = int(scores.argmax())
        return best if scores[best] > max(0.3 * self._areas[best], 4) else GONE


@dataclass(eq=False)
class _Change:
    """The frames between a keyframe that shows the body at rest and one that does not show it."""

    body: Body
    full: Keyframe
    empty: Keyframe
    found: dict[int, int] = field(default_factory=dict)

    @property
    def frames(self) -> range:
        return range(self.full.index, self.empty.index, 1 if self.leaves else -1)

    @property
    def leaves(self) -> bool:
        return self.empty.index > self.full.index

    def apply(self, shown: Sequence[int]) -> None:
        """Going away from the keyframe that shows it, it is there until a frame does not."""
        timeline, pose = self.body.timeline, 0
        for index in self.frames:
            pose = GONE if pose == GONE else self.found.get(shown[index], pose)
            timeline[index] = pose


def _changes(body: Body, scan: Scan) -> list[_Change]:
    """Also marks the body as gone between the keyframes that lack it."""
    assert body.track is not None
    keys, changes = scan.keyframes, []
    still = [key in body.track.rows and not key.moving[body.track.rows[key]].all() for key in keys]
    for start, stop in runs_of(~np.array(still)):
        absent = start + np.flatnonzero(body.track.presence[start:stop] == ABSENT)
        if not len(absent):
            continue
        back = scan.times[keys[stop].index] if start and stop < len(keys) else np.inf
        if back - scan.times[keys[absent[0]].index] < _PASSING_SECONDS:
            continue
        first, last = (
            keys[start - 1].index + 1 if start else 0,
            keys[stop].index if stop < len(keys) else None,
        )
        body.timeline[first:last] = GONE
        # A keyframe two from the change is clear of the body, and of most else that has changed.
        if start:
            # A board starts to tip too slowly for its last keyframe to count as moving.
            early = body.label == OCCLUDER and start > 1 and still[start - 2]
            changes.append(_Change(body, keys[start - 1 - early], keys[absent[:3][-1]]))
        if stop < len(keys):
            changes.append(_Change(body, keys[stop], keys[absent[-3:][0]]))
    return changes


def _finish_falling(body: Body) -> None:
    """An occluder that topples out of view goes on at its last rate, and then lies there."""
    timeline, leans = body.timeline, np.append(0, _LEANS)
    for start, stop in runs_of(timeline == GONE):
        if start > 1 and timeline[start - 1] > 0:
            before, last = leans[timeline[start - 2 : start].clip(0)]
            rate = np.sign(last) * max(abs(last - before), 2)
            wanted = (last + rate * np.arange(1, stop - start + 1)).clip(-90, 90)
            timeline[start:stop] = np.abs(leans - wanted[:, None]).argmin(axis=1)


def _moves(body: Body) -> list[list[Box]]:
    if body.label == OCCLUDER:
        return [[toppled(body.boxes[0], lean)] for lean in _LEANS]
    return [[box.moved((0, lift, 0)) for box in body.boxes] for lift in _LIFTS]


def time_bodies(
    bodies: Sequence[Body], video: Footage, scan: Scan, camera: Camera, ground: float
) -> None:
    """Set each body's timeline. What is merely hidden stays; what is seen not to be there goes."""
    changes = []
    for body in bodies:
        body.timeline = np.zeros(len(scan.shown), int)
        if body.track is not None and (own := _changes(body, scan)):
            body.moves = _moves(body)
            changes += own
    if not changes:
        return
    small = camera.window(0, 0, scan.keyframes[0].thumbnail.shape[1] / scan.size[0])
    needs = {change: {scan.shown[i] for i in change.frames} & scan.distinct for change in changes}
    matchers: dict[_Change, _Matcher] = {}
    for frame in video.frames(set().union(*needs.values())):
        for change, wanted in needs.items():
            if frame.index in wanted:
                if change not in matchers:
                    matchers[change] = _Matcher(
                        change.body, small, ground, change.full, change.empty
                    )
                change.found[frame.index] = matchers[change](thumbnail(frame.image))
                if len(change.found) == len(wanted):
                    del matchers[change]
    for change in changes:
        change.found[scan.shown[change.full.index]] = 0
        change.apply(scan.shown)
    for body in bodies:
        if body.label == OCCLUDER:
            _finish_falling(body)


def join_moved_goals(bodies: list[Body]) -> list[Body]:
    """A goal that is pushed leaves one track and starts another; they become one body."""
    kept: list[Body] = []
    for body in sorted(bodies, key=lambda body: int((body.timeline != GONE).argmax())):
        there = body.timeline != GONE
        for other in kept:
            was = other.timeline != GONE
            if (
                other.label == body.label < AGENT
                and was.any()
                and (was & there).sum() < 0.2 * there.sum()
            ):
                start, stop = np.flatnonzero(was[: there.argmax() + 1])[-1], there.argmax()
                (old,) = other.pose(other.timeline[start])
                for index in range(start, stop + 1):
                    share = (index - start + 1) / (stop - start + 1)
                    other.moves.append([old.moved(share * (body.boxes[0].center - old.center))])
                    other.timeline[index] = len(other.moves)
                other.timeline[there] = len(other.moves)
                break
        else:
            kept.append(body)
    return kept
