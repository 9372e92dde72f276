"""Masks as logits on a coarse grid over the whole frame, which is how SAM gives them."""

from __future__ import annotations

import cv2
import numpy as np
from scipy.special import expit

from derender.geometry.rotation import Array
from derender.models.detections import mask_box

GRID = 112  # Cells a side, of a detection's mask.
_SPECK = 0.05  # A piece with less than this share of the largest one's area is noise.
_MARGIN = 1.5  # Of a window, in the logits' cells.


def despeckled(logits: Array) -> Array:
    _, pieces, stats, _ = cv2.connectedComponentsWithStats((logits > 0).view(np.uint8))
    areas = stats[1:, cv2.CC_STAT_AREA]
    specks = np.append(False, areas < _SPECK * areas.max(initial=0))
    return np.where(specks[pieces.astype(int)], -logits, logits)


def inside(parts: Array, wholes: Array) -> Array:
    """The share (n, m) of each of n boolean masks that lies in each of m others."""
    shared = np.tensordot(parts.astype(np.float32), wholes.astype(np.float32), ((1, 2), (1, 2)))
    return shared / np.maximum(parts.sum(axis=(1, 2)), 1)[:, None]


def innermost(mask: Array) -> Array:
    """The x and y of the point that is deepest in a mask."""
    depth = cv2.distanceTransform(np.pad(mask, 1).view(np.uint8), cv2.DIST_L2, 3)
    return np.array(np.unravel_index(depth.argmax(), depth.shape))[::-1] - 0.5


def as_window(logits: Array, size: tuple[int, int]) -> tuple[Array, Array]:
    """A window round the mask, in the pixels of a frame of this size; and probabilities over it."""
    box = mask_box(logits > 0) + _MARGIN * np.array([-1, -1, 1, 1])
    box = box.clip(0, len(logits))
    cell = (box[2:] - box[:2]) / GRID
    logits_from_grid = np.column_stack([np.diag(cell), box[:2] + cell / 2 - 0.5])
    flags = cv2.INTER_CUBIC | cv2.WARP_INVERSE_MAP
    fine = cv2.warpAffine(
        logits, logits_from_grid, (GRID, GRID), flags=flags, borderMode=cv2.BORDER_REPLICATE
    )
    return box * np.tile(size, 2) / len(logits), expit(fine) * (logits.max() > 0)
