"""Which of the eight colour codes an object has."""

from __future__ import annotations

import numpy as np

from derender.geometry.rotation import Array
from derender.state.labels import AGENT, GOAL_COLORS, to_lab
from derender.track.color import grow
from derender.track.types import Crop

_GAINS = np.linspace(0.7, 1.15, 10).reshape(-1, 1, 1, 1)
# The codes under some tone curves; the last is warm with soft highlights, as ThreeDWorld's is.
_BASES = GOAL_COLORS / 255
_TONED = np.array(
    [_BASES, _BASES**1.15, _BASES**1.3, _BASES * (1.5, 1.3, 1.25) / (1 + 0.62 * _BASES)]
)


def label_of(votes: Array, crop: Crop) -> int:
    """The segmenter's votes, weighed against its colours under any light."""
    mask = crop.mask > 0.5
    pixels = crop.image[core if (core := grow(mask, -1)).sum() > 8 else mask]
    pixels = pixels[np.argsort(pixels.sum(axis=1))]
    costs = -np.log(votes[: AGENT - 1] + 0.02)
    # A lit face says how light it is; but strong light washes hue out, which shade does not.
    for part, light in (
        (pixels[int(0.7 * len(pixels)) :], 1.0),
        (pixels[: len(pixels) // 2 + 1], 0.7),
    ):
        looks = 255 * (_TONED * _GAINS * light).clip(0, 1)
        distances = np.linalg.norm(to_lab(looks) - to_lab(np.median(part, axis=0)), axis=1)
        costs += distances.reshape(-1, len(GOAL_COLORS)).min(axis=0) / 5
    return int(costs.argmin()) + 1
