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
_WIDTH = 0.7 * SAME_COLOR  # Of the kernel by which two colours are alike.


@dataclass(frozen=True, eq=False)
class Appearance:
    points: Array  # (n, 3), in which distance is `unlikeness`.

    @classmethod
    def of(cls, pixels: Array) -> Appearance:
        """Of RGB colours (n, 3)."""
        some = pixels[np.linspace(0, len(pixels) - 1, _SAMPLES).astype(int)]
        return cls(np.column_stack([chromaticity(some), 0.1 * lightness(some)]))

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
        """For two plain things, that of their colours."""
        cosine = self._kernel(other) / (self.plainness * other.plainness) ** 0.5
        return _WIDTH * float(-2 * np.log(np.clip(cosine, 1e-12, 1))) ** 0.5
