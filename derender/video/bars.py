"""Seeing past the black bars that pad a picture to another shape."""

from __future__ import annotations

from collections.abc import Collection, Generator
from contextlib import closing

import numpy as np

from derender.geometry.rotation import Array
from derender.video.reader import MIN_SIDE, Frame, Video, is_black

_BLACK = 8  # The mean level of a bar's line, a codec's ringing included.


def _span(levels: Array) -> tuple[int, int]:
    """The lines between two bars. One bar alone, or two of unlike widths, is part of the scene."""
    lit = np.flatnonzero(levels > _BLACK)
    start, stop = (int(lit[0]), int(lit[-1]) + 1) if len(lit) else (0, 0)
    paired = start > 0 and abs(start - (len(levels) - stop)) <= 2
    return (start, stop) if paired and stop - start >= MIN_SIDE else (0, len(levels))


class Unbarred:
    """A video's frames without its bars. `corner` is where they start in the whole picture."""

    def __init__(self, video: Video) -> None:
        self._video, self.fps = video, video.fps
        (left, right), (top, bottom) = (0, video.size[0]), (0, video.size[1])
        with closing(video.frames()) as frames:
            if first := next((frame for frame in frames if not is_black(frame.image)), None):
                left, right = _span(first.image[::4].mean(axis=(0, 2)))
                top, bottom = _span(first.image[:, ::4].mean(axis=(1, 2)))
        self.corner, self.size = (left, top), (right - left, bottom - top)
        self._area = np.s_[top:bottom, left:right]

    def frames(self, wanted: Collection[int] | None = None) -> Generator[Frame]:
        for frame in self._video.frames(wanted):
            yield Frame(frame.index, frame.time, np.ascontiguousarray(frame.image[self._area]))
