"""What a whole scene adds to the paths of things in the air: hidden falls, and moving supports."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from derender.fit.body import Body, Support
from derender.fit.outline import unit_points
from derender.geometry import Camera
from derender.geometry.hulls import separation
from derender.geometry.rotation import Array
from derender.geometry.runs import runs_of
from derender.state.labels import AGENT, OCCLUDER

_PACE_SECONDS = 0.15  # The time over which its last velocity is measured.
_FALLING_SPEED = 1.0  # Its widths a second, downward.
_HIDING_SECONDS = 0.2  # What it would reach this soon after it is lost may be what hides it.
_HOLLOW = "bowl", "frame"  # Shapes that a thing can be inside.
_TOUCHING = 0.12  # Its widths.
_STEEPEST = 0.5  # The cosine of the steepest slope that holds a thing up.
_DEPTH_ERROR = 0.25  # The most by which the log of its depth is taken to err.
_STACKABLE = 2.0  # Its widths. On a base that is no longer, it has about the depth of that base.
_CARRIED_SECONDS = 0.2  # A shorter touch is a collision.


def _velocity(body: Body, times: Array, frame: int, way: int = -1) -> Array:
    """Over a short time before a frame that shows it, or with a `way` of 1 after it."""
    assert body.track
    shown = np.flatnonzero(body.track.seen & (np.abs(times - times[frame]) <= _PACE_SECONDS))
    other = int(shown[0 if way < 0 else -1]) if len(shown) else frame
    here, there = body.pose(frame), body.pose(other)
    if not (here and there) or other == frame:
        return np.zeros(3)
    return (here.center - there.center) / (times[frame] - times[other])


def behind_what_hides_it(body: Body, bodies: Sequence[Body], camera: Camera, times: Array) -> Body:
    """Move a thing that is seen only in flight along its rays, until what hides it is nearer.

    Nothing else but its usual size says how far away it is. Its picture stays the same.
    """
    track, eye = body.track, np.array(camera.position)
    if not track or body.is_placed or body.label > AGENT or set(body.supports) != {"air"}:
        return body
    scale, width, seen = 1.0, np.median(body.rest.size), np.flatnonzero(track.seen).tolist()
    for frame, way in ((seen[0], -1), (seen[-1], 1)):
        if not ((box := body.pose(frame)) and 0 <= frame + way < len(times)):
            continue
        onward = np.linspace(0, way * _HIDING_SECONDS, 5)[1:, None]
        rays = box.center + onward * _velocity(body, times, frame, -way) - eye
        radius = width / 2 / np.linalg.norm(box.center - eye)  # As a share of its distance.
        needed = []
        for other in (each for each in bodies if each is not body and not each.transparent):
            if other.track and (cover := other.pose(frame)) and cover.size.max() > width:
                enter, leave = cover.span(eye, rays)
                behind = (enter + leave) / 2 if other.shape in _HOLLOW else leave / (1 - 2 * radius)
                is_hidden = enter < 1 - 2 * radius  # Its near side is behind the cover's too.
                needed += np.where(is_hidden, 1, behind)[(enter > 0) & (enter <= leave)].tolist()
        scale = max(scale, min(needed, default=1))
    if scale == 1:
        return body
    poses = [box and box.scaled_about(eye, scale) for box in body.poses]
    if min(box.center[1] for box in poses if box) < 0:  # So far away, it would be under the floor.
        return body
    rest = body.rest.scaled_about(eye, scale)
    return replace(body, poses=poses, rest=rest, sigmas=scale * body.sigmas)


def with_hidden_falls(body: Body, times: Array) -> Body:
    """A thing that goes out of sight as it falls goes on falling, and does not glide or hang.

    It lands at the height where it is next seen at rest, or on the floor if it never is.
    """
    if not body.track or body.label > AGENT or "air" not in body.supports:
        return body
    frames = range(body.start, len(times))
    poses, supports = [body.pose(n) for n in frames], [body.support_at(n) for n in frames]
    has_fallen, is_lost = False, False
    for start, stop in runs_of(~body.track.seen[body.start :]):
        if not (start and supports[start - 1] == "air" and (last := poses[start - 1])):
            continue
        velocity = _velocity(body, times, frames[start - 1])
        is_end = stop == len(poses)
        landing: Support = "floor" if is_end else supports[stop]
        if -velocity[1] < _FALLING_SPEED * np.median(last.size) or landing == "air":
            continue
        if not is_end and (later := poses[stop]):
            level = later.center[1]
        else:
            level = last.center[1] - last.place(unit_points(body.shape))[:, 1].min()
        flight = max(last.center[1] - level, 0) / -velocity[1]
        elapsed = times[body.start :][start:stop] - times[frames[start - 1]]
        if not is_end and flight > elapsed[-1]:
            continue
        has_fallen, is_lost = True, is_end
        for row, seconds in enumerate(elapsed, start):
            box, way = poses[row] or last, velocity * min(seconds, flight)
            shift = (last.center + way - box.center) * (1 if is_end else np.array([0, 1, 0]))
            poses[row], supports[row] = box.moved(shift), "air" if seconds < flight else landing
    if not has_fallen:
        return body
    count = len(poses) if is_lost else len(body.poses)
    sigmas = body.sigmas[np.arange(count).clip(max=len(body.sigmas) - 1)]
    sigmas[len(body.poses) :] += np.median(body.rest.size)
    return replace(body, poses=poses[:count], supports=supports[:count], sigmas=sigmas)


def with_moving_supports(body: Body, bodies: Sequence[Body], camera: Camera, times: Array) -> Body:
    """Name what is under a thing that seems to be in the air, if the two go on touching.

    A path is traced over the tops of things at rest, which misses a stack that leans or is carried.
    """
    is_open = body.track and body.label <= AGENT and not body.is_placed
    if not is_open or len(body.supports) != len(body.poses):
        return body
    supports, width = list(body.supports), float(np.median(body.rest.size))
    eye = np.array(camera.position)

    def is_on(other: Body, row: int) -> bool:
        box, base = body.poses[row], other.pose(body.start + row)
        if supports[row] != "air" or not (box and base):
            return False
        # Its depth is the least sure thing about it, so it is also tried at that of the base.
        scale = np.divide(*camera.to_camera([base.center, box.center])[:, 2])
        if abs(np.log(scale.clip(1e-3))) < _DEPTH_ERROR and base.size.max() < _STACKABLE * width:
            box = box.scaled_about(eye, scale)
        if np.linalg.norm(box.center - base.center) > np.linalg.norm(box.size + base.size) / 2:
            return False
        points = base.place(unit_points(other.shape))
        way = separation(box.center[None], points)
        gap = np.linalg.norm(separation(box.place(unit_points(body.shape)), points))
        return bool(way[1] > _STEEPEST * np.linalg.norm(way) and gap < _TOUCHING * width)

    for other in (each for each in bodies if each is not body and each.label != OCCLUDER):
        if (len(other.poses) > 1 or other.label <= AGENT) and "air" in supports:
            for start, stop in runs_of(np.array([is_on(other, n) for n in range(len(supports))])):
                if np.ptp(times[body.start :][start:stop]) >= _CARRIED_SECONDS:
                    supports[start:stop] = [other.pose(body.start + n) for n in range(start, stop)]
    return body if supports == list(body.supports) else replace(body, supports=supports)
