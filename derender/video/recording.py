"""Decoding a video once: most stimuli change little between frames, so the changes are kept."""

from __future__ import annotations

from collections.abc import Collection, Iterator

import numpy as np

from derender.geometry.rotation import Array
from derender.video.bands import RGB, Bands
from derender.video.changes import Change, changes_between
from derender.video.reader import Frame, Source
from derender.video.shelf import Shelf, array_of

_IN_MEMORY, _MOST_BYTES = 12e6, 80e6


class Recording:
    """Keeps what changes in each frame of its first whole reading, unless that is too much.

    A frame that repeats the one before it shares its array.
    """

    def __init__(self, video: Source) -> None:
        self._video, self._is_tried = video, False
        self._steps: list[tuple[float, list[Change]]] = []  # For each frame, with its time.

    @property
    def is_whole(self) -> bool:
        return bool(self._steps)

    def _blank(self) -> Array:
        return np.zeros((*self._video.size[::-1], 3), np.uint8)

    def _recorded(self) -> Iterator[Frame]:
        steps, size, frames = [], 0.0, self._video.changes()
        canvas, bands, last, shelf = self._blank(), Bands(RGB), self._blank(), Shelf(_IN_MEMORY)
        for frame in frames:
            changed = bands.changed([frame.image]) if frame.changed is None else frame.changed
            changes = changes_between(canvas, frame.image, changed)
            for change in changes:
                change.make(canvas)
                size += 1.5 * array_of(change.words).nbytes
            steps.append((frame.time, [change.on(shelf) for change in changes]))
            last = frame.image if changes else last
            yield Frame(frame.index, frame.time, last, changed)
            if size > _MOST_BYTES:
                steps.clear()
                del canvas, bands, last, shelf, changes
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
