"""Filling in the background under things that never leave their place."""

from __future__ import annotations

import numpy as np

from derender.geometry.rotation import Array

_OPEN_END = 26  # Grey levels of doubt, for a gap that runs to the picture's edge.


def inpainted(image: Array, unknown: Array) -> Array:
    """Along rows or columns, whichever has more alike ends, so that lines and edges carry on."""
    if not unknown.any() or unknown.all():
        return image
    guesses, doubts = [], []
    for picture, gaps, turned in ((image, unknown, 0), (image.swapaxes(0, 1), unknown.T, 1)):
        places = np.arange(width := gaps.shape[1])
        before = np.maximum.accumulate(np.where(gaps, -1, places), axis=1)
        after = np.minimum.accumulate(np.where(gaps, width, places)[:, ::-1], axis=1)[:, ::-1]
        rows, columns = np.nonzero(unknown)[:: -1 if turned else 1]
        a, b = before[rows, columns], after[rows, columns]
        is_open = (a < 0) | (b == width)
        a, b = np.where(a < 0, b, a).clip(0, width - 1), np.where(b == width, a, b).clip(0)
        first, last = picture[rows, a].astype(int), picture[rows, b].astype(int)
        guesses.append(np.where((columns - a < b - columns)[:, None], first, last))
        doubts.append(np.abs(first - last).max(axis=1) + _OPEN_END * is_open + 0.05 * (b - a))
        doubts[-1][gaps[rows, a]] = np.inf
    result = image.copy()
    result[unknown] = np.where((doubts[0] <= doubts[1])[:, None], *guesses)
    return result
