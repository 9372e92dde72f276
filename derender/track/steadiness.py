"""Whether the camera moves during a scene."""

from __future__ import annotations

from collections.abc import Sequence

import cv2
import numpy as np

from derender.geometry.rotation import Array
from derender.track.color import grow
from derender.track.keyframes import spread
from derender.track.types import Keyframe

_EDGE = 12  # Grey levels, in a thumbnail.
_LEAST_CORNERS = 10
_MANY_CORNERS = 40
_MOVED, _MOST = 0.5, 0.85  # Pixels of a thumbnail; and the share of the corners that go so far.
_LASTING = 0.35  # The share of the keyframes.


def _corners(key: Keyframe, of_things: bool) -> Array:
    """(n, 1, 2): those of the room, and perhaps of its things too."""
    grey = cv2.cvtColor(key.thumbnail, cv2.COLOR_RGB2GRAY)
    zone = cv2.morphologyEx(grey, cv2.MORPH_GRADIENT, np.ones((3, 3), np.uint8)) > _EDGE
    if not of_things:
        zone &= ~grow(np.asarray(key.detections.masks(key.grid.size).any(axis=0)), 4)
    corners = cv2.goodFeaturesToTrack(grey, 100, 0.02, 6, mask=zone.view(np.uint8))
    return np.zeros((0, 1, 2)) if corners is None else corners


def _has_shifted(first: Keyframe, room: Array, everything: Array, other: Keyframe) -> bool:
    """Nearly all the `room`'s corners must move; in a bare room, `everything`'s, and as one."""
    a, b = (cv2.cvtColor(key.thumbnail, cv2.COLOR_RGB2GRAY) for key in (first, other))
    changed = grow(cv2.absdiff(a, b) > _EDGE / 2, 1)
    # Shadows have corners too, but few, or not for long.
    is_bare = len(room) < _MANY_CORNERS or len(_corners(other, False)) < _MANY_CORNERS
    sets = [room, everything] if is_bare and len(first.detections.scores) > 2 else [room]
    shares = []
    for corners in (each for each in sets if len(each) >= _LEAST_CORNERS):
        ends = cv2.calcOpticalFlowPyrLK(a, b, corners, corners.copy(), winSize=(11, 11))[0]
        moved = np.linalg.norm(ends - corners, axis=2) > _MOVED
        x, y = corners.astype(int).reshape(-1, 2).T
        moved &= changed[y, x].reshape(moved.shape)  # A fine pattern can mislead the flow.
        if is_bare:
            moved &= cv2.estimateAffinePartial2D(corners, ends)[1].reshape(moved.shape) > 0
        shares.append(moved.mean())
    return bool(min(shares, default=0) > _MOST)


def camera_moves(keyframes: Sequence[Keyframe]) -> bool:
    """Each is compared with the first, so that a slow drift shows too."""
    first, others = keyframes[0], [keyframes[1 + n] for n in spread(len(keyframes) - 1, 8)]
    room, everything = _corners(first, False), _corners(first, True)
    shifted = sum(_has_shifted(first, room, everything, key) for key in others)
    return shifted > _LASTING * len(others)
