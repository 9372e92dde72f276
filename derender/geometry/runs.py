"""Runs of True along an axis, such as frames or the rows of a picture."""

from __future__ import annotations

import numpy as np

from derender.geometry.rotation import Array


def runs_of(flags: Array) -> Array:
    """The start and the stop (n, 2) of each."""
    padded = np.concatenate([[False], flags, [False]])
    return np.flatnonzero(padded[1:] != padded[:-1]).reshape(-1, 2)
