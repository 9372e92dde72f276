"""Decoding a video once: most stimuli change little from frame to frame, so they fit in memory."""

from __future__ import annotations

import math
from collections.abc import Collection, Iterator
from dataclasses import dataclass, replace

import numpy as np

from derender.geometry.rotation import Array
from derender.video.reader import Frame, Source

_MOST_BYTES = 80e6


def _words(image: Array) -> Array:
    """Its bytes, as many at a time as divide them."""
    return image.reshape(-1).view(f"u{math.gcd(image.size, 8)}")


@dataclass(frozen=True, eq=False)
class _Change:
    time: float
    places: Array | slice
    words: Array

    @classmethod
    def between(cls, before: Array | None, frame: Frame) -> _Change:
        words = _words(frame.image)
        differing = True if before is None else _words(before) != words
        if before is None or np.count_nonzero(differing) > len(words) / 2:
            return cls(frame.time, slice(None), words)
        places = np.flatnonzero(differing)
        return cls(frame.time, places.astype(np.int32), words[places])


class Recording:
    """Keeps what changes in each frame of its first whole reading, unless that is too much.

    A frame that repeats the one before it shares its array.
    """

    def __init__(self, video: Source) -> None:
        self._video, self._is_tried, self._changes = video, False, list[_Change]()

    def _recorded(self) -> Iterator[Frame]:
        changes, size, last = [], 0.0, None
        for frame in self._video.frames():
            if size < _MOST_BYTES:
                changes.append(change := _Change.between(last, frame))
                size += 1.5 * change.words.nbytes
                last = frame.image if len(change.words) else last
                frame = frame if last is None else replace(frame, image=last)
            else:
                changes.clear()
            yield frame
        self._changes = changes

    def _replayed(self, wanted: Collection[int] | None) -> Iterator[Frame]:
        canvas, is_given = np.zeros((*self._video.size[::-1], 3), np.uint8), False
        for index, change in enumerate(self._changes):
            if len(change.words):
                canvas, is_given = canvas.copy() if is_given else canvas, False
                _words(canvas)[change.places] = change.words
            if wanted is None or index in wanted:
                is_given = True
                yield Frame(index, change.time, canvas)

    def frames(self, wanted: Collection[int] | None = None) -> Iterator[Frame]:
        if self._changes:
            return self._replayed(wanted)
        if wanted is None and not self._is_tried:
            self._is_tried = True
            return self._recorded()
        return self._video.frames(wanted)
