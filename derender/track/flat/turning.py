"""Measuring a flat thing's turn, by circular cross-correlation of its image in polar form."""

from __future__ import annotations

from collections.abc import Sequence

import cv2
import numpy as np

from derender.geometry.rotation import Array
from derender.track.patch import Patch

_ANGLES, _RADII, _HARMONICS = 72, 8, 18
_ROUND = 0.006  # The variance around a circle of a thing whose turn cannot be seen.
_SHADE = 160  # The grey levels that count as much as being inside the thing does.


def signature_of(patch: Patch, image: Array) -> Array:
    """The angular Fourier coefficients (harmonics, radii) of a thing's shape and shading."""
    mask = patch.solid
    grey = cv2.cvtColor(patch.grid.take(image), cv2.COLOR_RGB2GRAY)
    plane = (mask * (1 + (grey - grey[mask].mean()) / _SHADE)).astype(np.float32)
    moments = cv2.moments(mask.view(np.uint8), True)
    middle = np.array([moments["m10"], moments["m01"]]) / moments["m00"]
    radius = 1.8 * ((moments["mu20"] + moments["mu02"]) / moments["m00"]) ** 0.5 + 1
    plane = cv2.blur(plane, (2 * round(0.04 * radius) + 1,) * 2)
    flags = cv2.INTER_LINEAR | cv2.WARP_FILL_OUTLIERS
    polar = cv2.warpPolar(plane, (_RADII, _ANGLES), middle.tolist(), radius, flags)
    return (np.fft.rfft(polar, axis=0)[1 : _HARMONICS + 1] / _ANGLES).astype(np.complex64)


def is_round(signature: Array) -> bool:
    return bool((np.abs(signature) ** 2).mean(axis=1).sum() < _ROUND)


def turns_of(signatures: Sequence[Array], reference: Array) -> Array:
    """Clockwise degrees from the reference. Of turns that look alike, the nearest to the last."""
    turns = [0.0]
    for signature in signatures:
        likeness = np.fft.irfft(np.append(0, (signature * reference.conj()).sum(axis=1)), 360)
        offsets = (np.arange(360) - turns[-1] + 180) % 360 - 180
        best = (likeness / (likeness.max() + 1e-9) - 0.5 * (offsets / 90) ** 2).argmax()
        turns.append(turns[-1] + offsets[best] * (not is_round(reference)))
    return np.array(turns[1:])
