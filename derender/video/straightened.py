"""A video as a pinhole camera would have filmed it."""

from __future__ import annotations

from collections.abc import Collection, Iterator

import cv2
import numpy as np

from derender.geometry.distortion import Distortion
from derender.geometry.rotation import Array
from derender.video.reader import Footage, Frame


class Straightened:
    """The middle keeps its scale, so the rim of a barrel-shaped picture is cut off."""

    def __init__(self, video: Footage, distortion: Distortion) -> None:
        self._video, self.size, self.fps = video, video.size, video.fps
        self.scenes, self._distortion = video.scenes, distortion
        pixels = np.dstack(np.meshgrid(*map(np.arange, self.size))) + 0.5
        self._sources = np.moveaxis(distortion.bend(pixels) - 0.5, -1, 0).astype(np.float32, "C")

    def _remapped(self, image: Array, interpolation: int) -> Array:
        x, y = self._sources
        return cv2.remap(image, x, y, interpolation, borderMode=cv2.BORDER_REPLICATE)

    def locate(self, pixels: Array) -> Array:
        return self._distortion.straighten(self._video.locate(pixels))

    def straighten(self, mask: Array) -> Array:
        """Booleans (h, w), from the frames of the video that it wraps."""
        return self._remapped(mask.view(np.uint8), cv2.INTER_NEAREST) > 0

    def carry(self, labels: Array) -> Array:
        return self._remapped(self._video.carry(labels), cv2.INTER_NEAREST)

    def frames(self, wanted: Collection[int] | None = None) -> Iterator[Frame]:
        last = None
        for frame in self._video.frames(wanted):
            if frame.image is not last:
                last, image = frame.image, self._remapped(frame.image, cv2.INTER_LINEAR)
            yield Frame(frame.index, frame.time, image)
