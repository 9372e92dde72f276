"""Lens distortion, in OpenCV's model: k1, k2, p1, p2 and k3."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

import cv2
import numpy as np

from derender.geometry.rotation import Array

_ROUNDS = (cv2.TERM_CRITERIA_COUNT, 20, 0.0)
_WIDEST = 1.5  # Focal lengths from the middle. The polynomial means nothing far outside a picture.


@dataclass(frozen=True)
class Distortion:
    """Coefficients for pixels' offsets from `center`, in units of `focals`. Any left out are 0."""

    coefficients: Sequence[float]
    focals: tuple[float, float]
    center: tuple[float, float]

    @property
    def _padded(self) -> Array:
        return np.pad(np.array(self.coefficients, float), (0, 5 - len(self.coefficients)))

    def bend(self, pixels: Array) -> Array:
        """From where a pinhole camera would show points (..., 2) to where this lens does."""
        flat, (k1, k2, p1, p2, k3) = (pixels - self.center) / self.focals, self._padded
        square = np.minimum((flat**2).sum(axis=-1, keepdims=True), _WIDEST**2)
        radial = 1 + square * (k1 + square * (k2 + square * k3))
        skew = 2 * flat * (flat @ np.array([p2, p1]))[..., None] + square * (p2, p1)
        return (flat * np.maximum(radial, 0.5) + skew) * self.focals + self.center

    def straighten(self, pixels: Array) -> Array:
        flat: Array = ((pixels - self.center) / self.focals).reshape(-1, 1, 2)
        if flat.size:
            flat = cv2.undistortImagePoints(flat, np.eye(3), self._padded, None, _ROUNDS)
        return flat.reshape(pixels.shape) * self.focals + self.center

    def for_focal(self, focal: float) -> tuple[float, ...]:
        """The coefficients of the same distortion in other units."""
        return tuple(
            (self._padded * (focal / self.focals[0]) ** np.array([2, 4, 1, 1, 6])).tolist()
        )
