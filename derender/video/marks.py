"""Logos and captions that are burnt into a whole video: they show on its cards too."""

from __future__ import annotations

import cv2
import numpy as np

from derender.geometry.rotation import Array

_INK = 30  # Grey levels from a card's background.
_RIM = 0.22  # A mark's middle is within this share of the picture from a side.
_SHARED = 0.75  # The share of its edges on the card that the scene has too.


def _slopes(image: Array) -> Array:
    """(h, w, 2, 3): of each channel, along x and y."""
    return np.stack([cv2.Sobel(image, cv2.CV_32F, *way) for way in ((1, 0), (0, 1))], axis=2)


def _shares_edges(card: Array, scene: Array) -> bool:
    """Over another background an edge has other colours, but it runs the same way."""
    ours, theirs = _slopes(card), _slopes(scene)
    strongest = np.linalg.norm(ours, axis=2).argmax(axis=2)[..., None, None]
    ours = np.take_along_axis(ours, strongest, axis=3)
    edges = (strength := np.linalg.norm(ours, axis=2)[..., 0]) > 0.4 * strength.max()
    along = np.linalg.norm((ours * theirs).sum(axis=2), axis=2)[edges] / strength[edges]
    whole = np.linalg.norm(theirs, axis=(2, 3))[edges]
    return bool(edges.any() and ((along > 0.85 * whole) & (along > _INK)).mean() > _SHARED)


def find_marks(card: Array, scene: Array) -> Array:
    """The pixels (h, w) of what is drawn near a card's rim, and is in a scene's picture too."""
    background = np.median(card[::8, ::8].reshape(-1, 3), axis=0)
    ink = cv2.inRange(card, background - _INK, background + _INK) == 0
    reach = max(card.shape) // 100 * 2 + 3  # It joins a caption's letters.
    joined = cv2.dilate(ink.view(np.uint8), np.ones((reach, reach), np.uint8))
    _, _, boxes, middles = cv2.connectedComponentsWithStats(joined)
    marks, size = np.zeros(ink.shape, bool), np.array(ink.shape[::-1])
    for (left, top, width, height, _), middle in zip(boxes[1:], middles[1:], strict=True):
        area = np.s_[top : top + height, left : left + width]
        is_outer = np.abs(middle / size - 0.5).max() > 0.5 - _RIM
        if is_outer and width * height < 0.1 * ink.size and _shares_edges(card[area], scene[area]):
            marks[area] = True
    return marks
