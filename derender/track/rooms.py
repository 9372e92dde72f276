"""Whether two scenes show one room from one camera."""

from __future__ import annotations

import cv2
import numpy as np

from derender.geometry.rotation import Array
from derender.track.color import differs, grow
from derender.track.patch import thumbnail
from derender.track.types import Crop

# The share of the room's pixels that may differ: in any way; and if its edges stay, as in shadow.
_ANYHOW, _SHADED = 0.06, 0.35
_EDGE, _LEAST_EDGES = 30, 100  # A Sobel slope, and the pixels of a thumbnail that must have it.
_KEPT = 0.8  # The share of one picture's edges that the other must have.
_PAINTS = 0.8  # The overlap of two histograms of colours.


def _slopes(picture: Array) -> Array:
    """As complex numbers."""
    dx, dy = cv2.spatialGradient(cv2.cvtColor(picture, cv2.COLOR_RGB2GRAY))
    return dx + 1j * dy


def _keeps_edges(ours: Array, theirs: Array) -> bool:
    """Whether our edges run the same way in the other picture, though they may be fainter."""
    edges = np.abs(ours) > _EDGE
    ratios = theirs[edges] / ours[edges]
    kept = (np.abs(np.angle(ratios)) < 0.4) & (np.abs(ratios) > 0.25)
    return bool(len(kept) >= _LEAST_EDGES and kept.mean() > _KEPT)


def same_view(a: Crop, b: Crop) -> bool:
    """Of the crops of two rooms. Things that are in only one cast shadows in only one."""
    if a.image.shape != b.image.shape:
        return False
    free = thumbnail((a.blocked | b.blocked).view(np.uint8)) == 0
    first, second = (cv2.blur(thumbnail(room.image), (3, 3)) for room in (a, b))
    changed = differs(first, second, 20)[free].sum() / max(free.sum(), 1)
    if not _ANYHOW <= changed < _SHADED:
        return bool(changed < _ANYHOW)
    ours, theirs = (_slopes(picture)[grow(free, -2)] for picture in (first, second))
    return _keeps_edges(ours, theirs) or _keeps_edges(theirs, ours)


def same_paints(a: Crop, b: Crop) -> bool:
    """Whether two rooms have the same colours in about the same shares, as one does from nearby."""
    ours, theirs = (
        cv2.calcHist(
            [room.image], [0, 1, 2], (~room.blocked).view(np.uint8), [16] * 3, [0, 256] * 3
        )
        for room in (a, b)
    )
    return bool(
        np.minimum(ours / max(ours.sum(), 1), theirs / max(theirs.sum(), 1)).sum() > _PAINTS
    )
