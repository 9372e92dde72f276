"""Comparing the outlines of things that have no known shape, such as toys."""

from __future__ import annotations

from collections.abc import Sequence

import cv2
import numpy as np

from derender.geometry.rotation import Array

Outline = Sequence[Sequence[tuple[float, float]]]  # Polygons, in pixels.

_CANVAS, _SIDE = 64, 20  # Cells: the side of a mask, and of a square with the silhouette's area.
_MOST_VIEWS = 8
_WHOLE = 0.75  # The share of the largest outline's area, under which one may be partly hidden.
_TURNS = range(-180, 180, 15)  # Degrees in the picture.
_TUMBLING = 0.15  # The IoU that is charged for turning by a right angle or more, unseen.


def _area(outline: Outline) -> float:
    return sum(cv2.contourArea(np.array(polygon, np.float32)) for polygon in outline)


def _mask(outline: Outline) -> Array:
    """Centred, and scaled to a standard area."""
    polygons = [np.array(polygon, np.float32) for polygon in outline]
    moments = cv2.moments(max(polygons, key=cv2.contourArea))
    center = np.array([moments["m10"], moments["m01"]]) / moments["m00"]
    scale = _SIDE / _area(outline) ** 0.5
    cells = [((own - center) * scale + _CANVAS / 2).round().astype(np.int32) for own in polygons]
    return cv2.fillPoly(np.zeros((_CANVAS, _CANVAS), np.uint8), cells, (1,))


def silhouettes_of(outlines: Sequence[Outline]) -> list[Array]:
    areas = [_area(outline) for outline in outlines]
    least = _WHOLE * max(areas, default=0)
    whole = [outline for outline, area in zip(outlines, areas, strict=True) if area > least]
    return [_mask(outline) for outline in whole[:: len(whole) // _MOST_VIEWS + 1]]


def least_unlikeness(before: Sequence[Array], after: Sequence[Array]) -> float:
    """1 less the best IoU of any two, since the thing may have turned or tumbled unseen."""
    turns = [cv2.getRotationMatrix2D((_CANVAS / 2, _CANVAS / 2), turn, 1) for turn in _TURNS]
    views = (view for mask in before for view in (mask, cv2.flip(mask, 1)))
    turned = [cv2.warpAffine(view, turn, view.shape) for view in views for turn in turns]
    ours, theirs = (np.reshape(own, (len(own), -1)).astype(np.float32) for own in (turned, after))
    shared = ours @ theirs.T
    overlaps = shared / (ours.sum(axis=1)[:, None] + theirs.sum(axis=1) - shared)
    charges = _TUMBLING * np.resize(np.minimum(np.abs(_TURNS) / 90, 1), len(ours))
    return 1 - float((overlaps.max(axis=1) - charges).max())
