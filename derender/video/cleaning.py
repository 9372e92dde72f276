"""Seeing past the black bars that pad a picture to another shape, and a GIF's coarse dither."""

from __future__ import annotations

from collections.abc import Callable, Collection, Generator
from contextlib import closing

import cv2
import numpy as np

from derender.geometry.rotation import Array
from derender.state.images import MIN_SIDE
from derender.video.reader import Frame, Video, is_black

_BLACK = 8  # The mean level of a bar's line, a codec's ringing included.
# Levels of colour speckle. A palette made for the picture leaves under 1; FFmpeg's fixed one, 12.
_DITHERED = 3


def _span(levels: Array) -> tuple[int, int]:
    """The lines between two bars. One bar alone, or two of unlike widths, is part of the scene."""
    lit = np.flatnonzero(levels > _BLACK)
    start, stop = (int(lit[0]), int(lit[-1]) + 1) if len(lit) else (0, 0)
    paired = start > 0 and abs(start - (len(levels) - stop)) <= 2
    return (start, stop) if paired and stop - start >= MIN_SIDE else (0, len(levels))


def _speckle(image: Array) -> float:
    grain = (image - cv2.GaussianBlur(image, (3, 3), 0).astype(np.float32))[::3, ::3]
    return float(np.median(np.abs(grain - grain.mean(axis=2, keepdims=True)).max(axis=2)))


def _undithered(image: Array) -> Array:
    return cv2.bilateralFilter(cv2.GaussianBlur(image, (3, 3), 0), 5, 30, 2)


class Cleaned:
    """A video's frames without bars or dither. `corner` is their place in the whole picture."""

    def __init__(self, video: Video) -> None:
        self._video, self.fps = video, video.fps
        (left, right), (top, bottom) = (0, video.size[0]), (0, video.size[1])
        self._clean: Callable[[Array], Array] = np.ascontiguousarray
        with closing(video.frames()) as frames:
            if first := next((frame for frame in frames if not is_black(frame.image)), None):
                left, right = _span(first.image[::4].mean(axis=(0, 2)))
                top, bottom = _span(first.image[:, ::4].mean(axis=(1, 2)))
                if _speckle(first.image[top:bottom, left:right]) > _DITHERED:
                    self._clean = _undithered
        self.corner, self.size = (left, top), (right - left, bottom - top)
        self._area = np.s_[top:bottom, left:right]
        self.first = self._clean(first.image[self._area]) if first else None  # That is not black.

    def frames(self, wanted: Collection[int] | None = None) -> Generator[Frame]:
        for frame in self._video.frames(wanted):
            yield Frame(frame.index, frame.time, self._clean(frame.image[self._area]))
