"""The latest frames of a scene, through which a new thing is followed back."""

from __future__ import annotations

from collections import deque
from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from derender.geometry.rotation import Array
from derender.track.follow import FrameContext
from derender.video.changes import Change, changes_between
from derender.video.shelf import Shelf

_IN_MEMORY = 12e6  # Bytes on each shelf, of which two are in use.
_NO_PICTURE = np.zeros((0, 0, 3), np.uint8)


class Recent:
    """Only the newest keeps its picture. Each of the others keeps how it differs from the next."""

    def __init__(self, most: int, height: int) -> None:
        self.newest: FrameContext | None = None
        self._older: deque[tuple[FrameContext, list[Change]]] = deque(maxlen=most - 1)
        self._most, self._count = most, 0
        self._changed = np.zeros(height, bool)

    def note(self, changed: Array | None) -> None:
        """Of every frame, kept or not: the rows in which it differs from the last, if known."""
        self._changed |= True if changed is None else changed

    def append(self, frame: FrameContext) -> None:
        if (last := self.newest) is not frame:
            if last:
                if self._count % self._most == 0:  # A shelf's file goes with its last frame.
                    self._shelf = Shelf(_IN_MEMORY)
                self._count += 1
                undoing = changes_between(frame.image, last.image, self._changed)
                kept = [change.on(self._shelf) for change in undoing]
                self._older.append((replace(last, image=_NO_PICTURE), kept))
            self.newest, self._changed = frame, np.zeros_like(self._changed)

    def backwards(self) -> Iterator[FrameContext]:
        """Each one's picture lasts only until the next is asked for."""
        if self.newest:
            yield self.newest
            image = self.newest.image.copy()
            for frame, changes in reversed(self._older):
                for change in changes:
                    change.make(image)
                yield replace(frame, image=image)
