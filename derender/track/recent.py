"""The latest frames of a scene, through which a new thing is followed back."""

from __future__ import annotations

from collections import deque
from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from derender.geometry.rotation import Array
from derender.track.follow import FrameContext


class Recent:
    """Only the newest keeps its picture. Each of the others keeps the rows that the next lacks."""

    def __init__(self, most: int, height: int) -> None:
        self.newest: FrameContext | None = None
        self._older: deque[tuple[FrameContext, Array]] = deque(maxlen=most - 1)
        self._changed = np.zeros(height, bool)

    def note(self, changed: Array | None) -> None:
        """Of every frame, kept or not: the rows in which it differs from the last, if known."""
        self._changed |= True if changed is None else changed

    def append(self, frame: FrameContext) -> None:
        if (last := self.newest) is not frame:
            if last:
                rows = last.image if self._changed.all() else last.image[self._changed]
                self._older.append((replace(last, image=rows), self._changed))
            self.newest, self._changed = frame, np.zeros_like(self._changed)

    def backwards(self) -> Iterator[FrameContext]:
        """Each one's picture lasts only until the next is asked for."""
        if self.newest:
            yield self.newest
            image = self.newest.image.copy()
            for frame, rows in reversed(self._older):
                image[rows] = frame.image
                yield replace(frame, image=image)
