"""Which bands of rows change from frame to frame, by more than a codec's shimmer."""

from __future__ import annotations

from collections.abc import Sequence

import cv2
import numpy as np

from derender.geometry.rotation import Array
from derender.geometry.runs import runs_of

_BAND = 16  # Rows of the picture.
#: Levels by which H.264 changes a still picture in every frame: of RGB; and of Y, U and V.
RGB, YUV = (3,), (2, 1, 1)


class Bands:
    """A band is compared with what it was when it last changed, so a slow drift is not lost."""

    def __init__(self, shimmers: Sequence[int]) -> None:
        self._shimmers, self._kept = shimmers, list[Array]()

    def changed(self, planes: Sequence[Array]) -> Array:
        """For each row of the first plane. The others may have half as many."""
        height = len(planes[0])
        if [plane.shape for plane in planes] != [plane.shape for plane in self._kept]:
            self._kept = [plane.copy() for plane in planes]
            return np.ones(height, bool)
        bands = np.zeros(-(-height // _BAND), bool)
        steps = [_BAND * len(plane) // height for plane in planes]
        for plane, kept, step, shimmer in zip(
            planes, self._kept, steps, self._shimmers, strict=True
        ):
            greatest = cv2.absdiff(plane, kept).reshape(len(plane), -1).max(axis=1)
            bands[np.flatnonzero(greatest > shimmer) // step] = True
        runs = list(runs_of(bands))
        for plane, kept, step in zip(planes, self._kept, steps, strict=True):
            for start, stop in runs:
                kept[start * step : stop * step] = plane[start * step : stop * step]
        return bands.repeat(_BAND)[:height]
