"""Where a body is while it is not seen: hidden, just outside the picture, or not there."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from derender.fit.body import Body
from derender.geometry import Box
from derender.geometry.rotation import Array
from derender.geometry.runs import runs_of
from derender.reconstruct.drawing import Drawing
from derender.reconstruct.motions.falling import (
    behind_what_hides_it,
    with_hidden_falls,
    with_moving_supports,
)
from derender.state.labels import AGENT

_PLAIN = 0.4  # With this share of it in view, a thing would have been seen...
_LEAST_AREA = 30  # ...if that is so many pixels.
_BRIEF_SECONDS = 1.0  # What is back this soon was missed, not gone.
_ONWARD_SECONDS = 0.5  # For how long a thing that goes out of sight may keep moving...
_PACE_SECONDS = 0.3  # ...at its usual pace over this last while.
_AT_EDGE = 1.5  # Its widths: a thing that is this near to being out of the picture may be leaving.
_STEEP = 0.15  # The slope of a ray along which a thing can be moved and keep its height.
_UNSEEN_SIGMA = 0.3  # Metres.


def _shown(drawing: Drawing, body: Body, box: Box, bodies: Sequence[Body], frame: int) -> float:
    """The share of it that would show there; 0 if that is too little to be noticed."""
    seen = (b for b in bodies if b.track and b.track is not body.track and b.track.seen[frame])
    polygon = drawing.of(body, box)
    area = drawing.shown(polygon, drawing.in_front(polygon, seen, frame, solid=False))[0]
    return area / max(polygon.area, 1) * (area > _LEAST_AREA)


def _carried_on(body: Body, drawing: Drawing, times: Array) -> Body:
    """An object that is lost on its way goes on, but no farther than out of the picture."""
    last, count = body.start + len(body.poses) - 1, len(body.poses)
    if count < 2 or last + 1 >= len(times):
        return body
    first = min(max(int(np.searchsorted(times, times[last] - _PACE_SECONDS)), body.start), last - 1)
    path = np.array([pose.center for pose in body.poses[first - body.start :] if pose])
    paces = np.diff(path, axis=0) / np.diff(times[first : last + 1]).clip(1e-3)[:, None]
    pace, onward = np.median(paces, axis=0) * (1, 0, 1) * (body.label != AGENT), []
    for seconds in times[last + 1 :] - times[last]:
        onward.append(box := body.last.moved(pace * seconds))
        if seconds >= _ONWARD_SECONDS or not drawing.shown(drawing.of(body, box))[0]:
            break
    sigmas = np.vstack([body.sigmas, np.full(3, _UNSEEN_SIGMA)])
    return replace(
        body, poses=[*body.poses, *onward], sigmas=sigmas, supports=[*body.supports, None]
    )


def _beyond_edge(body: Body, box: Box | None, drawing: Drawing) -> Box | None:
    """The box moved just out of the picture, if it is at an edge."""
    if not box:
        return None
    low, high = np.reshape(drawing.of(body, box).extent, (2, 2))
    shifts = np.vstack([np.diag(-high - 1), np.diag(drawing.size - low + 1)])
    shift = shifts[np.abs(shifts).sum(axis=1).argmin()]
    if np.abs(shift).sum() > _AT_EDGE * (high - low).max():
        return None
    pixel, depth = drawing.camera.project_with_depth(box.center)
    ray = drawing.camera.rays(pixel + shift)
    way = drawing.camera.position + depth * ray - box.center
    return box.moved(way - ray * way[1] / ray[1] if ray[1] < -_STEEP else way)


def _kept_outside(body: Body, drawing: Drawing, bodies: Sequence[Body]) -> Body:
    """A thing that leaves the picture and comes back elsewhere has not crossed it unseen.

    It waits outside the edge where it left for half of the time, and then where it comes back.
    """
    if not body.track or len(body.poses) < 2:
        return body
    poses = list(body.poses)
    for start, stop in runs_of(~body.track.seen[body.start : body.start + len(poses)]):
        if not start or stop == len(poses):
            continue
        left, back = (_beyond_edge(body, poses[row], drawing) for row in (start - 1, stop))
        middle = (start + stop) // 2
        if left and back:
            halfway = left.moved((back.center - left.center) / 2)
            if _shown(drawing, body, halfway, bodies, body.start + middle) > _PLAIN:
                poses[start:stop] = [left] * (middle - start) + [back] * (stop - middle)
    return body if poses == list(body.poses) else replace(body, poses=poses)


def _present(body: Body, drawing: Drawing, bodies: Sequence[Body], times: Array) -> Array:
    def is_plain(box: Box | None, frame: int) -> bool:
        return bool(box and _shown(drawing, body, box, bodies, frame) > _PLAIN)

    assert body.track
    present = np.arange(len(times)) >= body.start
    for start, stop in runs_of(~body.track.seen):
        if start and stop < len(times) and times[stop] - times[start] < _BRIEF_SECONDS:
            continue
        if not start:
            # Only what is at rest when it is first seen was there before.
            box, later = body.pose(stop), body.pose(stop + 3)
            still = box and later and np.abs(box.center - later.center).max() < 0.005
            while still and stop and not is_plain(box, stop - 1):
                stop -= 1
            present[:stop] = False
            continue
        plain = np.array([is_plain(body.pose(frame), frame) for frame in range(start, stop)])
        if body.label == AGENT and plain[:3].any():  # It was lost in the open: it hardly vanished.
            continue
        for first, last in runs_of(plain):
            if stop == len(times):
                present[start + first :] = False
            elif times[start + last] - times[start + first] > _BRIEF_SECONDS / 2:
                present[start + first : start + last] = False
    return present


def with_presence(bodies: Sequence[Body], drawing: Drawing, times: Array) -> list[Body]:
    """A thing that is out of sight stays, until its place is seen to be empty."""
    if not any(body.track and body.track.cutout for body in bodies):
        bodies = [with_moving_supports(body, bodies, drawing.camera, times) for body in bodies]
        bodies = [behind_what_hides_it(body, bodies, drawing.camera, times) for body in bodies]
    bodies = [_kept_outside(body, drawing, bodies) for body in bodies]
    bodies = [with_hidden_falls(body, times) for body in bodies]
    bodies, results = [_carried_on(body, drawing, times) for body in bodies], []
    for body in bodies:
        if body.track and not body.track.seen.all():
            present = _present(body, drawing, bodies, times)
            poses = [body.pose(n) if present[n] else None for n in range(body.start, len(times))]
            body = replace(body, poses=poses) if any(poses) else body
        results.append(body)
    return results
