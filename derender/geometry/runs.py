"""Runs of True along an axis, such as frames or the rows of a picture."""

from __future__ import annotations

import numpy as np

from derender.geometry.rotation import Array

Run = tuple[int, int]  # A first row, and the one after the last.


def runs_of(flags: Array) -> list[Run]:
    padded = np.concatenate([[False], flags, [False]])
    edges = np.flatnonzero(padded[1:] != padded[:-1]).tolist()
    return list(zip(edges[::2], edges[1::2], strict=True))
