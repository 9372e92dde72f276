"""Lens distortion, in OpenCV's model: k1, k2, p1, p2, k3, and the rational model's k4 to k6."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from derender.geometry.rotation import Array

_ROUNDS = 20
_RADII = np.linspace(0, 4, 8001)  # Focal lengths from the middle.
_SLOPES = 0.05, 20  # Outside these, the model has folded over or run away.


@lru_cache(maxsize=16)
def _radial(coefficients: tuple[float, ...]) -> tuple[Array, Array, Array]:
    """Radii in a pinhole's picture, those in the lens's, and their ratios, as far as they hold.

    Further out the last ratio is kept, so every pixel has one ray.
    """
    k1, k2, _, _, k3, k4, k5, k6 = coefficients
    with np.errstate(divide="ignore", invalid="ignore"):
        ratios = np.polyval([k3, k2, k1, 1], _RADII**2) / np.polyval([k6, k5, k4, 1], _RADII**2)
        slopes = np.diff(_RADII * ratios) / _RADII[1]
    reach = np.append((_SLOPES[0] < slopes) & (slopes < _SLOPES[1]), False).argmin() + 1
    return _RADII[:reach], (_RADII * ratios)[:reach], ratios[:reach]


@dataclass(frozen=True)
class Distortion:
    """Coefficients for pixels' offsets from `center`, in units of `focals`. Any left out are 0."""

    coefficients: Sequence[float]
    focals: tuple[float, float]
    center: tuple[float, float]

    @property
    def _padded(self) -> tuple[float, ...]:
        return (*self.coefficients, *[0.0] * (8 - len(self.coefficients)))

    def _skew(self, flat: Array) -> Array:
        way = np.array(self._padded[3:1:-1])
        return 2 * flat * (flat @ way)[..., None] + (flat**2).sum(axis=-1, keepdims=True) * way

    def bend(self, pixels: Array) -> Array:
        """From where a pinhole camera would show points (..., 2) to where this lens does."""
        flat, (radii, _, ratios) = (pixels - self.center) / self.focals, _radial(self._padded)
        radial = np.interp(np.linalg.norm(flat, axis=-1, keepdims=True), radii, ratios)
        return (flat * radial + self._skew(flat)) * self.focals + self.center

    def straighten(self, pixels: Array) -> Array:
        seen, (bent, ratios) = (pixels - self.center) / self.focals, _radial(self._padded)[1:]
        flat = np.zeros_like(seen)
        for _ in range(_ROUNDS if any(self._padded[2:4]) else 1):
            flat = seen - self._skew(flat)
            flat /= np.interp(np.linalg.norm(flat, axis=-1, keepdims=True), bent, ratios)
        return flat * self.focals + self.center

    def for_focal(self, focal: float) -> tuple[float, ...]:
        """The coefficients of the same distortion in other units."""
        powers = np.array([2, 4, 1, 1, 6, 2, 4, 6])
        scaled = self._padded * (focal / self.focals[0]) ** powers
        return tuple(scaled[: max(len(self.coefficients), 5)].tolist())
