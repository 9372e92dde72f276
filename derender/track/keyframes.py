"""Choosing the frames that the segmenter sees, from the picture's change alone."""

from __future__ import annotations

from collections.abc import Iterable

import cv2
import numpy as np

from derender.geometry.rotation import Array
from derender.track.color import differs, grow

_CHANGE = 10  # Grey levels of a thumbnail. A codec's noise stays under it.
_FEWEST = 8  # Intervals between keyframes, in a scene whose picture changes often enough.
#: The interval is the geometric mean of this and the time for which the picture changes, so long
#: scenes get sparser keyframes. Both are in seconds.
_INTERVAL_SCALE, _LONGEST_INTERVAL = 0.08, 2.8
_ONSET_DELAY = 0.25  # Seconds from a change in a quiet place to its keyframe.
_BUSY_REACH, _BUSY_SECONDS = 0.07, 1.0  # Around and after a change, another is no onset.
_LEAST_ONSET = 2  # Pixels of a thumbnail.


def spread(count: int, most: int) -> Array:
    """At most `most` indices, evenly spaced."""
    return np.unique(np.linspace(0, count - 1, most).round().astype(int)) if count else np.arange(0)


def _changes(thumbnails: Iterable[Array], times: Array) -> tuple[list[int], list[int]]:
    """The frames in which the picture changes, and those in which it changes in a quiet place."""
    changes, onsets = [], []
    for number, thumbnail in enumerate(thumbnails):
        if not number:
            kept, busy_until = thumbnail, np.full(thumbnail.shape[:2], -np.inf)
        elif cv2.norm(thumbnail, kept, cv2.NORM_INF) > _CHANGE:
            changed, kept = differs(thumbnail, kept, _CHANGE), thumbnail
            changes.append(number)
            if np.count_nonzero(busy_until[changed] < times[number]) >= _LEAST_ONSET:
                onsets.append(number)
            reach = round(_BUSY_REACH * max(changed.shape))
            busy_until[grow(changed, reach)] = times[number] + _BUSY_SECONDS
    return changes, onsets


def choose_keyframes(
    thumbnails: Iterable[Array], times: Array, interval: float | None = None
) -> list[int]:
    """Choose a scene's first and last frames, and others evenly among those that change.

    A change in a quiet place may be a new thing, so it gets a keyframe soon after. `interval` is
    the time between keyframes in seconds, counting only the frames that change.
    """
    changes, onsets = _changes(thumbnails, times)
    frame_seconds = np.ptp(times) / max(len(times) - 1, 1)
    if interval is None:
        active = len(changes) * frame_seconds
        interval = min(active / _FEWEST, (active * _INTERVAL_SCALE) ** 0.5, _LONGEST_INTERVAL)
    stride = max(int(interval / (frame_seconds or 1)), 1)
    clock = np.searchsorted(changes, np.arange(len(times)), "right")
    urgent = set(np.searchsorted(times, times[onsets] + _ONSET_DELAY).tolist())
    keys, last = [0], len(times) - 1
    for number in range(1, last):
        passed, left = clock[number] - clock[keys[-1]], clock[last] - clock[number]
        is_due = passed >= stride and left >= stride // 2
        if is_due or (number in urgent and passed and number - keys[-1] > stride / 2):
            keys.append(number)
    return keys + [last] * (last > 0)
