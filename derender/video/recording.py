"""Decoding a video once: most stimuli change little from frame to frame, so they fit in memory."""

from __future__ import annotations

import math
from collections.abc import Collection, Iterator
from dataclasses import dataclass

import cv2
import numpy as np

from derender.geometry.rotation import Array
from derender.video.reader import Frame, Source

_MOST_BYTES = 80e6
_BAND = 16  # Rows.
_SHIMMER = 3  # Grey levels. H.264 changes a still picture by up to this in every frame.


def _words(image: Array) -> Array:
    """Its bytes, as many at a time as divide them."""
    return image.reshape(-1).view(f"u{math.gcd(image.size, 8)}")


@dataclass(frozen=True, eq=False)
class _Change:
    rows: slice
    places: Array | slice
    words: Array

    @classmethod
    def of(cls, canvas: Array, image: Array, rows: slice) -> _Change:
        words = _words(image[rows].copy())
        places = np.flatnonzero(_words(canvas[rows]) != words)
        if len(places) > len(words) / 2:
            return cls(rows, slice(None), words)
        return cls(rows, places.astype(np.int32), words[places])

    def make(self, canvas: Array) -> None:
        _words(canvas[self.rows])[self.places] = self.words


def _changed_rows(canvas: Array, image: Array) -> Array:
    """Whether each row is in a band that differs by more than a codec's shimmer."""
    bands = (slice(top, top + _BAND) for top in range(0, len(image), _BAND))
    greatest = np.array([cv2.norm(canvas[rows], image[rows], cv2.NORM_INF) for rows in bands])
    return (greatest > _SHIMMER).repeat(_BAND)[: len(image)]


class Recording:
    """Keeps what changes in each frame of its first whole reading, unless that is too much.

    A frame that repeats the one before it shares its array.
    """

    def __init__(self, video: Source) -> None:
        self._video, self._is_tried = video, False
        self._steps: list[tuple[float, list[_Change]]] = []  # For each frame, with its time.

    def _blank(self) -> Array:
        return np.zeros((*self._video.size[::-1], 3), np.uint8)

    def _recorded(self) -> Iterator[Frame]:
        steps, size, frames = [], 0.0, self._video.frames()
        canvas = self._blank()
        last = canvas.copy()
        for frame in frames:
            changed = _changed_rows(canvas, frame.image)
            runs = np.flatnonzero(np.diff(changed, prepend=False, append=False)).reshape(-1, 2)
            changes = [_Change.of(canvas, frame.image, slice(*run)) for run in runs.tolist()]
            for change in changes:
                change.make(canvas)
                size += 1.5 * change.words.nbytes
            steps.append((frame.time, changes))
            last = frame.image if changes else last
            yield Frame(frame.index, frame.time, last, changed)
            if size > _MOST_BYTES:
                steps.clear()
                yield from frames
        self._steps = steps

    def _replayed(self, wanted: Collection[int] | None) -> Iterator[Frame]:
        canvas, is_given = self._blank(), False
        for index, (time, changes) in enumerate(self._steps):
            for change in changes:
                canvas, is_given = canvas.copy() if is_given else canvas, False
                change.make(canvas)
            if wanted is None or index in wanted:
                is_given = True
                yield Frame(index, time, canvas)

    def frames(self, wanted: Collection[int] | None = None) -> Iterator[Frame]:
        if self._steps:
            return self._replayed(wanted)
        if wanted is None and not self._is_tried:
            self._is_tried = True
            return self._recorded()
        return self._video.frames(wanted)
