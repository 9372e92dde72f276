"""Locating a binary shape in a map of evidence, by cross-correlation."""

from __future__ import annotations

import cv2
import numpy as np

from derender.compiled import Floats, Mask, kernel
from derender.geometry.rotation import Array

RECOLORED = 45  # Grey levels. Such a change of a thing's mean colour costs half a match.
_DECISIVE = 2.0  # The greatest log odds that one cell counts for.
_STRAYING = 0.15  # The cost of being one width off course, where a perfect match gains 1.
#: A shape that matches no better than this stays on course: near it, and in a wide search.
_LEAST_MATCH, _LEAST_WIDE_MATCH = -0.2, 0.2


@kernel
def sums_under(plane: Floats, shape: Mask, limit: float) -> Array:
    """The sum of a plane under a shape, at each place. The plane is clipped to within `limit`.

    The plane is padded with zeros by half of the shape. Each run of the shape's cells costs one
    difference of cumulative sums, which is several times faster than `cv2.matchTemplate`.
    """
    (height, width), (rows, columns) = shape.shape, plane.shape
    above, before = height // 2, width // 2
    cumulative = np.zeros((rows, columns + 2 * before + 1), np.float32)
    for y in range(rows):
        total = np.float32(0)
        for x in range(columns + before):
            if x < columns:
                total += min(max(plane[y, x], np.float32(-limit)), np.float32(limit))
            cumulative[y, before + x + 1] = total
    sums = np.zeros((rows + 2 * above - height + 1, cumulative.shape[1] - width), np.float32)
    for row in range(height):
        start = 0
        for stop in range(width + 1):
            if stop < width and shape[row, stop]:
                continue
            if stop > start:
                for y in range(max(above - row, 0), min(rows + above - row, len(sums))):
                    line, source = sums[y], cumulative[y + row - above]
                    lefts, rights = source[start:], source[stop:]
                    for x in range(len(line)):
                        line[x] += rights[x] - lefts[x]
            start = stop + 1
    return sums


@kernel
def _best_place(matches: Floats, column: int, row: int, cost: float) -> tuple[int, int]:
    """Where the match is greatest, less `cost` for each cell away from `column` and `row`."""
    best, place = matches[row, column], (column, row)
    for y in range(len(matches)):
        for x in range(matches.shape[1]):
            if matches[y, x] > best:
                score = matches[y, x] - cost * np.sqrt((x - column) ** 2 + (y - row) ** 2)
                if score > best:
                    best, place = score, (x, y)
    return place


def locate(evidence: Array, expected: Array, recoloring: Array | None) -> tuple[int, int]:
    """The shift in cells that best brings a shape from where it is expected onto the evidence.

    A wide search also weighs `recoloring`, which is each cell's colour less the thing's mean one.
    """
    left, top, width, height = cv2.boundingRect(expected.view(np.uint8))
    if not width:
        return 0, 0
    shape = np.ascontiguousarray(expected[top : top + height, left : left + width])
    area = int(np.count_nonzero(shape))
    matches, least = sums_under(evidence, shape, _DECISIVE) / (_DECISIVE * area), _LEAST_MATCH
    if recoloring is not None:
        changes = [np.abs(sums_under(plane, shape, np.inf)) for plane in cv2.split(recoloring)]
        matches -= (np.max(changes, axis=0) / (area * RECOLORED)) ** 2 / 2
        least = _LEAST_WIDE_MATCH
    column, row = left + width // 2, top + height // 2
    x, y = _best_place(matches, column, row, _STRAYING / area**0.5)
    return (x - column, y - row) if matches[y, x] > least else (0, 0)
