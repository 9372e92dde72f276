"""What a thing looks like, whatever its pattern: a sample of its colours."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import scipy

from derender.geometry.rotation import Array
from derender.track.color import SAME_COLOR, chromaticity, lightness

_SAMPLES = 48
_MEAN_WEIGHT = 0.6  # Under 1, since one view of a pattern may lack some of its colours.
_LIGHTNESS = 0.1, 0.25  # The weights of log lightness against chromaticity: in 3D, and if flat.
_WIDTH = 0.7 * SAME_COLOR  # Of the kernel by which two colours are alike.


@dataclass(frozen=True, eq=False)
class Appearance:
    points: Array  # (n, 3), in which distance is `unlikeness`.

    @classmethod
    def of(cls, pixels: Array, is_flat: bool = False) -> Appearance:
        """Of RGB colours (n, 3). A flat thing has no shading, so its lightness says more."""
        some = pixels[np.linspace(0, len(pixels) - 1, _SAMPLES).astype(int)]
        return cls(np.column_stack([chromaticity(some), _LIGHTNESS[is_flat] * lightness(some)]))

    @classmethod
    def pooled(cls, several: Sequence[Appearance]) -> Appearance:
        return cls(np.concatenate([each.points for each in several])[:: len(several)])

    def _kernel(self, other: Appearance) -> float:
        squares = scipy.spatial.distance.cdist(self.points, other.points, "sqeuclidean")
        return float(np.exp((squares * (-0.5 / _WIDTH**2)).astype(np.float32)).sum()) / squares.size

    @cached_property
    def plainness(self) -> float:
        """1 for one colour, and about 1/n for n."""
        return self._kernel(self)

    def unlikeness(self, other: Appearance) -> float:
        """From the cosine of their kernel densities, or else from their mean colours.

        For two plain things it is about the distance between their colours.
        """
        cosine = self._kernel(other) / (self.plainness * other.plainness) ** 0.5
        apart = np.linalg.norm(self.points.mean(axis=0) - other.points.mean(axis=0))
        densities = _WIDTH * float(-2 * np.log(np.clip(cosine, 1e-12, 1))) ** 0.5
        return max(densities, _MEAN_WEIGHT * float(apart))
