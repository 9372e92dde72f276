"""Decoding a video once: most stimuli change little from frame to frame, so they fit in memory."""

from __future__ import annotations

import math
from collections.abc import Collection, Iterator
from dataclasses import dataclass

import numpy as np

from derender.geometry.rotation import Array
from derender.geometry.runs import runs_of
from derender.video.bands import RGB, Bands
from derender.video.reader import Frame, Source

_MOST_BYTES = 80e6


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


class Recording:
    """Keeps what changes in each frame of its first whole reading, unless that is too much.

    A frame that repeats the one before it shares its array.
    """

    def __init__(self, video: Source) -> None:
        self._video, self._is_tried = video, False
        self._steps: list[tuple[float, list[_Change]]] = []  # For each frame, with its time.

    @property
    def is_whole(self) -> bool:
        return bool(self._steps)

    def _blank(self) -> Array:
        return np.zeros((*self._video.size[::-1], 3), np.uint8)

    def _recorded(self) -> Iterator[Frame]:
        steps, size, frames = [], 0.0, self._video.changes()
        canvas, bands, last = self._blank(), Bands(RGB), self._blank()
        for frame in frames:
            changed = bands.changed([frame.image]) if frame.changed is None else frame.changed
            runs = runs_of(changed)
            changes = [_Change.of(canvas, frame.image, slice(*run)) for run in runs]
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
        canvas, changed = self._blank(), np.zeros(self._video.size[1], bool)
        is_given = False
        for index, (time, changes) in enumerate(self._steps):
            for change in changes:
                canvas, is_given = canvas.copy() if is_given else canvas, False
                change.make(canvas)
                changed[change.rows] = True
            if wanted is None or index in wanted:
                yield Frame(index, time, canvas, changed)
                is_given, changed = True, np.zeros_like(changed)

    def frames(self, wanted: Collection[int] | None = None) -> Iterator[Frame]:
        if self.is_whole:
            return self._replayed(wanted)
        if wanted is None and not self._is_tried:
            self._is_tried = True
            return self._recorded()
        return self._video.frames(wanted)
