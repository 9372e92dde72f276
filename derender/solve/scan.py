"""The first pass over a video: what repeats, and the segmenter's view of some keyframes."""

from __future__ import annotations

from collections import deque
from collections.abc import Callable, Collection, Iterator
from dataclasses import dataclass, field
from functools import cached_property
from typing import Protocol

import cv2
import numpy as np

from derender.geometry.rotation import Array
from derender.models.detections import Detections, Segmenter
from derender.solve.color import differs, grow
from derender.video.reader import Frame, is_black

BLACK = -1
_THUMBNAIL_WIDTH = 210
_KEYFRAME_SECONDS = 0.7
_LAG_SECONDS = 0.08  # How far apart frames are compared to see whether a detection is moving.
_CHANGE = 10  # Grey levels, after a blur; codecs' noise stays under it.
_THRESHOLD = 0.35  # Lenient, because tracks that flicker are dropped later.


class Footage(Protocol):
    size: tuple[int, int]
    fps: float

    def frames(self, wanted: Collection[int] | None = None) -> Iterator[Frame]: ...


def thumbnail(image: Array) -> Array:
    height, width = image.shape[:2]
    step = max(round(max(width, height) / _THUMBNAIL_WIDTH), 1)
    return cv2.resize(image, (max(width // step, 1), max(height // step, 1)))


@dataclass(eq=False)
class Keyframe:
    index: int
    thumbnail: Array
    detections: Detections
    colors: Array  # (n, 3): the median of each detection.
    moving: Array  # (n,)

    def mask(self, row: int) -> Array:
        """At the thumbnail's size."""
        soft = self.detections.soft_mask(row, self.thumbnail.shape[1::-1])
        return soft >= max(min(0.5, soft.max()), 1e-3)


@dataclass(eq=False)
class Scan:
    size: tuple[int, int]
    times: list[float] = field(default_factory=list)
    #: For each frame, the first frame of its run of like frames; or `BLACK`.
    shown: list[int] = field(default_factory=list)
    keyframes: list[Keyframe] = field(default_factory=list)

    @cached_property
    def distinct(self) -> set[int]:
        return set(self.shown) - {BLACK}


@dataclass(eq=False)
class _Waiting:
    frame: Frame
    thumbnail: Array
    neighbors: list[Array]  # Thumbnails from just before and just after.


def _median_color(image: Array, window: Array, grid: Array) -> Array:
    cells = np.argwhere(grid >= 0.85 * grid.max())[:, ::-1]
    pixels = window[:2] + (cells + 0.5) / len(grid) * (window[2:] - window[:2])
    x, y = pixels.clip(0, np.array(image.shape[1::-1]) - 1).astype(int).T
    return np.median(image[y, x], axis=0)


def _keyframe(waiting: _Waiting, found: Detections) -> Keyframe:
    pairs = zip(found.windows, found.grids, strict=True)
    colors = np.reshape([_median_color(waiting.frame.image, *pair) for pair in pairs], (-1, 3))
    key = Keyframe(
        waiting.frame.index, waiting.thumbnail, found, colors, np.zeros(len(found), bool)
    )
    changes = [differs(waiting.thumbnail, other, 16) for other in waiting.neighbors]
    for row in range(len(found) if changes else 0):
        near = grow(key.mask(row), 1)
        key.moving[row] = min(change[near].sum() for change in changes) > 0.1 * near.sum()
    return key


class _Watcher:
    """Says whether a frame is new, and whether it changed where nothing had been changing."""

    def __init__(self) -> None:
        self._kept: Array | None = None

    def look(self, small: Array, time: float) -> tuple[bool, bool]:
        smooth = cv2.blur(small, (2, 2))
        if self._kept is None:
            self._kept, self._busy_until = smooth, np.full(small.shape[:2], -1, np.float32)
            return True, True
        changed = differs(smooth, self._kept, _CHANGE)
        if not changed.any():
            return False, False
        strong = differs(smooth, self._kept, 2 * _CHANGE)
        onset = np.count_nonzero(strong & (self._busy_until < time)) >= 6
        self._kept = smooth
        self._busy_until[grow(strong, 12)] = time + 1.0
        return True, bool(onset)


def scan_video(
    video: Footage,
    segmenter: Segmenter,
    batch: int,
    every_frame: bool,
    progress: Callable[[int], None],
) -> Scan:
    """Keyframes are the first and last frames, onsets of change, and some of what changes."""
    scan, watcher = Scan(video.size), _Watcher()
    lag = min(max(round(video.fps * _LAG_SECONDS), 1), 10)
    recent: deque[Array] = deque(maxlen=lag + 1)
    queue: list[_Waiting] = []
    latest: _Waiting | None = None  # The newest frame, while it differs from the last keyframe.
    shown, keyed_at, urgent = BLACK, -np.inf, False

    def segment(count: int) -> None:
        found = segmenter.detect([w.frame.image for w in queue[:count]], _THRESHOLD)
        scan.keyframes += map(_keyframe, queue[:count], found)
        del queue[:count]

    for frame in video.frames():
        progress(frame.index)
        scan.times.append(frame.time)
        if is_black(frame.image):
            scan.shown.append(BLACK)
            continue
        recent.append(small := thumbnail(frame.image))
        for waiting in queue:
            if frame.index == waiting.frame.index + lag:
                waiting.neighbors.append(small)
        new, onset = watcher.look(small, frame.time)
        shown, urgent = frame.index if new else shown, urgent or onset
        scan.shown.append(shown)
        if new or latest or every_frame:
            latest = _Waiting(frame, small, [recent[0]] if len(recent) > lag else [])
            pause = 0 if every_frame else 0.12 if urgent else _KEYFRAME_SECONDS
            if frame.time - keyed_at >= pause:
                queue.append(latest)
                latest, keyed_at, urgent = None, frame.time, False
        if len(queue) >= batch and frame.index >= queue[batch - 1].frame.index + lag:
            segment(batch)
    queue += [latest] if latest else []
    while queue:
        segment(batch)
    return scan
