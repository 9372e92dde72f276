"""Frames that only repeat the one before, to raise a video's rate. Motion is read without them."""

from __future__ import annotations

import itertools
from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace

import cv2
import numpy as np
import scipy

from derender.geometry.rotation import Array
from derender.video.reader import Footage, Frame

_SHIMMER = 5  # Grey levels, by which a codec may change a thumbnail.
_PLAIN_MOTION = 60  # The least sum of a frame's changes. A slower thing shows only now and then.
_HELD = 0.15  # A repeat changes by less than this share of the frames on each side.
_LONGEST_HOLD = 0.13  # Seconds. Any longer is a pause.
_LEAST_HOLDS, _LONGEST_CYCLE = 4, 6  # In a cadence; and the new frames from each to the next.
_EVENED = 15  # New frames, over which times are averaged.


def _is_regular(repeats: Array) -> bool:
    """Of the number after each new frame. A change of rate gives n or n + 1, evenly spread.

    A thing that steps and pauses gives several of none, and then many.
    """
    cycles = np.diff(np.flatnonzero(repeats))
    if len(cycles) + 1 < _LEAST_HOLDS or (usual := np.median(cycles)) > _LONGEST_CYCLE:
        return False
    is_even = np.median(repeats[repeats > 0]) <= repeats.mean() + 1
    return bool((np.abs(cycles - usual) <= 1).mean() > 0.7 and is_even)


def _cadences(thumbnails: Sequence[Array], scene: range, fps: float) -> Iterator[Array]:
    """The new frames of each stretch of motion in which repeats come regularly."""
    reach = max(int(_LONGEST_HOLD * fps), 1)
    changes = (cv2.absdiff(thumbnails[n - 1], thumbnails[n]) for n in scene[1:])
    amounts = np.array([own[own > _SHIMMER].sum() for own in changes], float)
    before, after = (
        scipy.ndimage.maximum_filter1d(amounts[::way], reach + 1, origin=reach // 2)[::way]
        for way in (1, -1)
    )
    new = np.flatnonzero(amounts > _HELD * np.minimum(before, after))
    for rows in np.split(new, np.flatnonzero(np.diff(new) > reach + 1) + 1):
        if _is_regular(np.diff(rows) - 1) and np.median(amounts[rows]) > _PLAIN_MOTION:
            yield rows + scene[1]


def true_times(thumbnails: Sequence[Array], scenes: list[range], times: Array, fps: float) -> Array:
    """When each frame was taken, or NaN for a repeat. New frames were shown a little off time."""
    taken = times.astype(float)
    for scene in (scene for scene in scenes if len(scene) > _LEAST_HOLDS):
        for new in _cadences(thumbnails, scene, fps):
            steps = scipy.ndimage.uniform_filter1d(np.diff(times[new]), _EVENED).cumsum()
            # The first step takes as long as the others, so it starts before the last still frame.
            start = max(new[0] - int(np.ceil(np.diff(new).mean())), scene[0])
            taken[start + 1 : new[-1]] = np.nan
            taken[new] = times[new[0]] + np.append(0, steps) * np.ptp(times[new]) / steps[-1]
            taken[start] = max(times[new[0]] - steps[-1] / len(steps), times[start])
    return taken


def numbers_of(taken: Array) -> Array:
    """For each frame, the number of the one that it shows, among those that are no repeats."""
    return np.isfinite(taken).cumsum() - 1


class WithoutRepeats:
    """Its frames are numbered as `numbers_of` says. `originals` has their numbers in the video."""

    def __init__(self, video: Footage, taken: Array) -> None:
        self._video, self._taken, self._numbers = video, taken, numbers_of(taken).tolist()
        self.originals: list[int] = np.flatnonzero(np.isfinite(taken)).tolist()
        self.size, self.fps = video.size, video.fps
        self.scenes = [range(self._numbers[s[0]], self._numbers[s[-1]] + 1) for s in video.scenes]

    def locate(self, pixels: Array) -> Array:
        return self._video.locate(pixels)

    def carry(self, labels: Array) -> Array:
        return self._video.carry(labels)

    def frames(self, wanted: Collection[int] | None = None) -> Iterator[Frame]:
        numbers = itertools.chain(*self.scenes) if wanted is None else wanted
        for frame in self._video.frames({self.originals[number] for number in numbers}):
            yield replace(
                frame, index=self._numbers[frame.index], time=float(self._taken[frame.index])
            )
