"""The lines of a grid, which are no walls."""

from __future__ import annotations

import cv2
import numpy as np
import scipy

from derender.geometry.rotation import Array
from derender.track.color import grow

_ACROSS = 5  # Pixels. A line is thinner.
_SPANNED, _FAINTEST = 0.3, 15  # The share of the picture that it runs through; its least ink.
_WHOLE = 0.65  # The share of the lattice that must be drawn as lines. A maze has about half.
_HEAVIER = 1.35  # Times the usual line's ink, from which it is a wall.


def _ridges(picture: Array) -> Array:
    """For each pixel, the ink of any level line through it: its contrast times its thickness."""
    tall = np.ones((_ACROSS, 1), np.uint8)
    hats = (cv2.morphologyEx(picture, hat, tall) for hat in (cv2.MORPH_TOPHAT, cv2.MORPH_BLACKHAT))
    red, green, blue = cv2.split(cv2.max(*hats))
    return cv2.boxFilter(cv2.max(cv2.max(red, green), blue), cv2.CV_16U, (1, 3), normalize=False)


def _lattice(ridges: Array, unit: float) -> Array:
    """The rows of evenly spaced lines; none unless there are three."""
    profile = np.quantile(ridges[:, ::3], 1 - _SPANNED, axis=1)
    reach = int(unit) | 1
    profile += 1e-6 * np.arange(len(profile)) - scipy.ndimage.median_filter(profile, reach)
    peaks = profile == scipy.ndimage.maximum_filter1d(profile, reach)
    rows = np.flatnonzero(peaks & (profile > _FAINTEST))
    if len(rows) < 3:
        return rows[:0]
    period = np.quantile(gaps := np.diff(rows), 0.4, method="lower")
    even = np.abs(gaps - period * np.round(gaps / period)) <= 3
    even = np.append(even, False) | np.append(False, even)
    rows = rows[even | (np.abs((rows - rows[even.argmax()] + 3) % period - 3) <= 3)]
    numbers = np.append(0, np.round(np.diff(rows) / period).cumsum())
    if len(rows) < max(3, 0.6 * len(gaps)):
        return rows[:0]
    return (
        np.interp(np.arange(numbers[-1] + 1), numbers, rows).round().astype(int)
    )  # Under walls too.


def grid_lines(picture: Array, unit: float) -> Array:
    """Their pixels, but not where a wall runs along them. `unit` is the width of a thing."""
    ridges = _ridges(picture), _ridges(cv2.transpose(picture))
    lattices, lines = [_lattice(each, unit) for each in ridges], []
    if min(map(len, lattices)) == 0:
        return np.zeros(picture.shape[:2], bool)
    for each, rows, columns in zip(ridges, lattices, lattices[::-1], strict=True):
        inks = each[rows, columns[0] : columns[-1]]
        if (inks > (usual := np.median(inks)) / 2).mean() < _WHOLE or not usual:
            return np.zeros(picture.shape[:2], bool)
        near = np.abs(np.arange(len(each))[:, None] - rows).min(axis=1) <= 2
        heavy = cv2.medianBlur((each > _HEAVIER * usual).view(np.uint8), 3) > 0
        lines.append(near[:, None] & (each > usual / 4) & ~grow(heavy, 2))
    return lines[0] | lines[1].T
