"""The latest frames of a scene, through which a new thing is followed back."""

from __future__ import annotations

from collections import deque
from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from derender.geometry.rotation import Array
from derender.track.follow import Moment


class Recent:
    """Only the newest keeps its picture. Each of the others keeps the rows that the next lacks."""

    def __init__(self, most: int, height: int) -> None:
        self.newest: Moment | None = None
        self._older: deque[tuple[Moment, Array]] = deque(maxlen=most - 1)
        self._changed = np.zeros(height, bool)

    def note(self, changed: Array | None) -> None:
        """Of every frame, kept or not: the rows in which it differs from the last, if known."""
        self._changed |= True if changed is None else changed

    def append(self, moment: Moment) -> None:
        if (last := self.newest) is not moment:
            if last:
                rows = last.image if self._changed.all() else last.image[self._changed]
                self._older.append((replace(last, image=rows), self._changed))
            self.newest, self._changed = moment, np.zeros_like(self._changed)

    def backwards(self) -> Iterator[Moment]:
        """Each one's picture lasts only until the next is asked for."""
        if self.newest:
            yield self.newest
            image = self.newest.image.copy()
            for moment, rows in reversed(self._older):
                image[rows] = moment.image
                yield replace(moment, image=image)
