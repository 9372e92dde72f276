"""A video as a pinhole camera would have filmed it."""

from __future__ import annotations

from collections.abc import Collection, Iterator

import cv2
import numpy as np

from derender.geometry.distortion import Distortion
from derender.video.reader import Footage, Frame


class Straightened:
    """The middle keeps its scale, so the rim of a barrel-shaped picture is cut off."""

    def __init__(self, video: Footage, distortion: Distortion) -> None:
        self._video, self.size, self.fps = video, video.size, video.fps
        pixels = np.dstack(np.meshgrid(*map(np.arange, self.size))) + 0.5
        self._sources = (distortion.bend(pixels) - 0.5).astype(np.float32)

    def frames(self, wanted: Collection[int] | None = None) -> Iterator[Frame]:
        x, y = np.moveaxis(self._sources, -1, 0).copy()
        for frame in self._video.frames(wanted):
            image = cv2.remap(frame.image, x, y, cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE)
            yield Frame(frame.index, frame.time, image)
