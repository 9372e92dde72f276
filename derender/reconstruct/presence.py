"""When a body that is not seen is hidden, and when it is not there."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from derender.fit.body import Body
from derender.fit.path import runs_of
from derender.geometry import Box, Camera
from derender.geometry.rotation import Array
from derender.geometry.visibility import image_extent, visible_pixels
from derender.state.labels import AGENT

_PLAIN = 0.4  # With this share of it in view, a thing would have been seen.
_BRIEF_SECONDS = 1.0  # What is back this soon was missed, not gone.


class _Sight:
    def __init__(self, camera: Camera, size: tuple[int, int], bodies: Sequence[Body]) -> None:
        self.camera, self.size, self.bodies = camera, size, bodies
        self._known: dict[tuple[Box, ...], bool] = {}

    def is_plain(self, body: Body, box: Box, frame: int) -> bool:
        """Whether so much of it would show there that it could not be missed."""
        others = (
            o for o in self.bodies if o.track and o.track is not body.track and o.track.seen[frame]
        )
        boxes = box, *(pose for other in others if (pose := other.pose(frame)))
        if boxes not in self._known:
            whole = np.ptp(self.camera.project(box.corners), axis=0).prod()
            inside = np.diff(
                image_extent(self.camera, self.size, box.corners).reshape(2, 2), axis=0
            ).prod()
            alone, shown = (visible_pixels(self.camera, self.size, box, o) for o in ((), boxes[1:]))
            share = shown / max(alone, 1) * min(2 * inside / max(whole, 1), 1)
            self._known[boxes] = bool(share > _PLAIN and shown > 30)
        return self._known[boxes]


def _present(body: Body, sight: _Sight, times: Array) -> Array:
    assert body.track
    present = np.arange(len(times)) >= body.start
    for start, stop in runs_of(~body.track.seen).tolist():
        if start and stop < len(times) and times[stop] - times[start] < _BRIEF_SECONDS:
            continue
        if not start:
            # Only what is at rest when it is first seen was there before.
            box, later = body.pose(stop), body.pose(stop + 3)
            still = box and later and np.abs(box.center - later.center).max() < 0.005
            while box and still and stop and not sight.is_plain(body, box, stop - 1):
                stop -= 1
            present[:stop] = False
            continue
        poses = ((body.pose(frame), frame) for frame in range(start, stop))
        plain = np.array([bool(box and sight.is_plain(body, box, frame)) for box, frame in poses])
        if body.label == AGENT and plain[:3].any():  # It was lost in the open: it hardly vanished.
            continue
        for first, last in runs_of(plain):
            if stop == len(times):
                present[start + first :] = False
            elif times[start + last] - times[start + first] > _BRIEF_SECONDS / 2:
                present[start + first : start + last] = False
    return present


def with_presence(
    bodies: Sequence[Body], camera: Camera, size: tuple[int, int], times: Array
) -> list[Body]:
    """A thing that is out of sight stays, until its place is seen to be empty."""
    sight, results = _Sight(camera, size, bodies), []
    for body in bodies:
        if body.track and not body.track.seen.all():
            present = _present(body, sight, times)
            poses = [body.pose(n) if present[n] else None for n in range(body.start, len(times))]
            body = replace(body, poses=poses) if any(poses) else body
        results.append(body)
    return results
