"""Masks that cover a window of the picture, each at a resolution of its own."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import cv2
import numpy as np
from numpy.typing import ArrayLike

from derender.compiled import In2, Plane, kernel
from derender.geometry.rotation import Array
from derender.models.detections import mask_box

_THUMBNAIL_WIDTH = 210
_CELLS_ACROSS = 44  # A thing is followed at a resolution that makes it at least this wide.
_RIM = 0.35 * np.array([(1, 0), (0, 1), (-1, 0), (0, -1)])  # From a cell's centre.


def gap_between(one: Array, other: Array) -> float:
    """The pixels between two boxes along either axis. It is negative if they overlap."""
    (left, top, right, bottom), (a, b, c, d) = one.tolist(), other.tolist()
    return float(max(left - c, a - right, top - d, b - bottom))


def step_for(area: float) -> int:
    """The side, in pixels, of the cells in which a thing of this area is followed."""
    return max(int(area**0.5 / _CELLS_ACROSS), 1)


def thumbnail(image: Array) -> Array:
    height, width = image.shape[:2]
    step = max(round(max(width, height) / _THUMBNAIL_WIDTH), 1)
    return cv2.resize(image, (max(width // step, 1), max(height // step, 1)))


def _covering(start: float, stop: float, side: int, step: int) -> tuple[int, int]:
    low = min(max(math.floor(start), 0), side - step)
    return low, min(max(math.ceil(stop), low + step), side)


@kernel
def _values_at(values: Plane, cells: In2) -> Array:
    found = np.zeros(len(cells))
    for n in range(len(cells)):
        if 0 <= cells[n, 0] < values.shape[1] and 0 <= cells[n, 1] < len(values):
            found[n] = values[int(cells[n, 1]), int(cells[n, 0])]
    return found


@dataclass(frozen=True, eq=False)
class Grid:
    """Cells over a window, which is left, top, right and bottom in pixels."""

    window: Array
    size: tuple[int, int]  # Columns and rows.

    @classmethod
    def around(cls, box: Array, margin: ArrayLike, picture: tuple[int, int], step: int = 1) -> Grid:
        """Cells of `step` pixels over `box` and a margin, as far as the picture goes."""
        (left, right), (top, bottom) = (
            _covering(start, stop, side, step)
            for start, stop, side in zip(box[:2] - margin, box[2:] + margin, picture, strict=True)
        )
        size = math.ceil((right - left) / step), math.ceil((bottom - top) / step)
        return cls(np.array([left, top, right, bottom], float), size)

    @classmethod
    def over(cls, image: Array, picture: tuple[int, int]) -> Grid:
        """The pixels of a resized copy of the whole picture."""
        return cls(np.array([0, 0, *picture], float), (image.shape[1], image.shape[0]))

    @cached_property
    def cell(self) -> Array:
        return (self.window[2:] - self.window[:2]) / self.size

    def take(self, image: Array) -> Array:
        left, top, right, bottom = self.window.astype(int).tolist()
        return cv2.resize(image[top:bottom, left:right], self.size)


@dataclass(frozen=True, eq=False)
class Patch:
    """Where a thing shows: a value from 0 to 1 for each cell of a grid."""

    grid: Grid
    values: Array

    @classmethod
    def of(cls, window: Array, values: Array) -> Patch:
        return cls(Grid(window, (values.shape[1], values.shape[0])), values.astype(np.float32))

    @classmethod
    def at_window(cls, window: tuple[slice, slice], values: Array, cell: ArrayLike = 1) -> Patch:
        """From the rows and columns that it takes in a picture, whose cells have this size."""
        corners = np.array([window[1].start, window[0].start]) + [(0, 0), values.shape[::-1]]
        return cls.of((corners * np.asarray(cell, float)).ravel(), values)

    @classmethod
    def within(cls, polygons: Sequence[Array]) -> Patch:
        """The inside of some polygons (n, 2), which are in pixels."""
        corners = np.concatenate(polygons)
        low, high = np.floor(corners.min(axis=0)) - 1, np.ceil(corners.max(axis=0)) + 1
        size = np.ceil((high - low) / step_for((high - low).prod())).astype(int)
        cells = [((each - low) * size / (high - low) * 8 - 4).astype(np.int32) for each in polygons]
        values = cv2.fillPoly(np.zeros(size[::-1], np.uint8), cells, (1,), shift=3)
        return cls.of(np.append(low, high), values)

    def moved(self, shift: Array) -> Patch:
        return Patch(Grid(self.grid.window + np.tile(shift, 2), self.grid.size), self.values)

    def onto(self, grid: Grid, shift: ArrayLike = 0) -> Array:
        across, down = (self.grid.cell / grid.cell).tolist()
        x, y = ((self.grid.window[:2] + shift - grid.window[:2]) / grid.cell).tolist()
        # Cell 0 has its centre half a cell in; OpenCV puts it at 0.
        matrix = np.array([[across, 0, x + across / 2 - 0.5], [0, down, y + down / 2 - 0.5]])
        return cv2.warpAffine(self.values, matrix, grid.size)

    def covers(self, grid: Grid) -> Array:
        """Booleans, at least one of them true unless the grid misses it."""
        soft = self.onto(grid)
        return soft >= max(min(0.5, soft.max()), 1e-3)

    @cached_property
    def solid(self) -> Array:
        return self.values >= min(0.5, self.values.max())

    @cached_property
    def area(self) -> float:
        return float(np.count_nonzero(self.solid) * self.grid.cell.prod())

    @cached_property
    def box(self) -> Array:
        return (mask_box(self.solid).reshape(2, 2) * self.grid.cell + self.grid.window[:2]).ravel()

    @property
    def middle(self) -> Array:
        return (self.box[:2] + self.box[2:]) / 2

    @cached_property
    def span(self) -> float:
        return float((self.box[2:] - self.box[:2]).max())

    @cached_property
    def _borders(self) -> Sequence[Array]:
        """The cells around each of its pieces, as OpenCV gives them."""
        solid = self.solid.view(np.uint8)
        return cv2.findContours(solid, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)[0]

    @cached_property
    def hull(self) -> Array:
        """The corners (n, 2) of its convex hull, in pixels."""
        rim = cv2.convexHull(np.concatenate(self._borders)) + 0.5 + _RIM
        corners = cv2.convexHull(rim.reshape(-1, 2).astype(np.float32))[:, 0]
        return corners * self.grid.cell + self.grid.window[:2]

    @cached_property
    def diameter(self) -> float:
        """That of its enclosing circle, which does not change as it turns."""
        return 2 * cv2.minEnclosingCircle(self.hull.astype(np.float32))[1]

    @property
    def contours(self) -> list[Array]:
        """A polygon (n, 2) around each of its pieces, in pixels."""
        polygons = []
        for corners in (cv2.approxPolyDP(each, 0.8, True)[:, 0] for each in self._borders):
            if len(corners) > 2:
                loop = np.concatenate([corners[-1:], corners, corners[:1]], dtype=float)
                ways = (loop[2:] - loop[:-2]).view(complex)
                outward = (0.5j * ways / (np.abs(ways) + 1e-9)).view(float)
                polygons.append((corners + 0.5 + outward) * self.grid.cell + self.grid.window[:2])
        return polygons or [self.hull]

    def at(self, pixels: Array) -> Array:
        """The values of the cells that pixels (..., 2) are in; 0 outside the window."""
        cells = (pixels - self.grid.window[:2]) / self.grid.cell
        return _values_at(self.values, cells.reshape(-1, 2)).reshape(pixels.shape[:-1])

    def nears(self, box: Array, margin: float = 0) -> bool:
        return gap_between(self.box, box) < margin

    def shared(self, other: Patch) -> float:
        """The area that both cover."""
        if not self.nears(other.box):
            return 0.0
        fine, coarse = sorted((self, other), key=lambda patch: patch.area)
        both = fine.solid & (coarse.onto(fine.grid) > 0.5)
        return float(np.count_nonzero(both) * fine.grid.cell.prod())

    def overlap(self, other: Patch) -> float:
        shared = self.shared(other)
        return shared / max(self.area + other.area - shared, 1e-6)

    def overshoot(self, box: Array) -> float:
        """How far it goes past a box, in that box's extents, and more than a mask errs by."""
        past = ((self.box - box) * (-1, -1, 1, 1)).reshape(2, 2) - 2
        return float((past / (box[2:] - box[:2])).max())
