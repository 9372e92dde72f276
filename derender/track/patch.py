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

_THUMBNAIL_WIDTH = 210
_CELLS_ACROSS = 44  # A thing is followed at a resolution that makes it at least this wide.
#: Four points just inside a cell's sides, as x + iy from its corner.
_RIM = np.array([0.85 + 0.5j, 0.5 + 0.85j, 0.15 + 0.5j, 0.5 + 0.15j])
_NO_SHIFT = np.zeros(2)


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
def _values_at(
    values: Plane, pixels: In2, left: float, top: float, width: float, height: float
) -> Array:
    found = np.zeros(len(pixels))
    for n in range(len(pixels)):
        x, y = (pixels[n, 0] - left) / width, (pixels[n, 1] - top) / height
        if 0 <= x < values.shape[1] and 0 <= y < len(values):
            found[n] = values[int(y), int(x)]
    return found


@kernel
def _pushed_out(corners: In2) -> Array:
    """A polygon through the centres of border cells, moved half a cell outwards."""
    moved = np.empty(corners.shape)
    for n in range(len(corners)):
        before, after = corners[n - 1], corners[(n + 1) % len(corners)]
        x, y = after[0] - before[0], after[1] - before[1]
        length = np.hypot(x, y) + 1e-9
        moved[n, 0] = corners[n, 0] + 0.5 - 0.5 * y / length
        moved[n, 1] = corners[n, 1] + 0.5 + 0.5 * x / length
    return moved


@dataclass(frozen=True, eq=False)
class Grid:
    """Cells over a window, which is left, top, right and bottom in pixels."""

    window: Array
    size: tuple[int, int]  # Columns and rows.

    @classmethod
    def around(cls, box: Array, margin: ArrayLike, picture: tuple[int, int], step: int = 1) -> Grid:
        """Cells of `step` pixels over `box` and a margin, as far as the picture goes."""
        (left, top), (right, bottom) = (box[:2] - margin).tolist(), (box[2:] + margin).tolist()
        left, right = _covering(left, right, picture[0], step)
        top, bottom = _covering(top, bottom, picture[1], step)
        size = math.ceil((right - left) / step), math.ceil((bottom - top) / step)
        return cls(np.array([left, top, right, bottom], float), size)

    @classmethod
    def over(cls, image: Array, picture: tuple[int, int]) -> Grid:
        """The pixels of a resized copy of the whole picture."""
        return cls(np.array([0, 0, *picture], float), (image.shape[1], image.shape[0]))

    @cached_property
    def placement(self) -> tuple[float, float, float, float]:
        """Its left and top, and a cell's width and height. Plain floats are quicker than arrays."""
        left, top, right, bottom = self.window.tolist()
        return left, top, (right - left) / self.size[0], (bottom - top) / self.size[1]

    @cached_property
    def cell(self) -> Array:
        return np.array(self.placement[2:])

    def take(self, image: Array) -> Array:
        left, top, right, bottom = map(int, self.window.tolist())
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

    def onto(self, grid: Grid, shift: Array = _NO_SHIFT) -> Array:
        left, top, across, down = self.grid.placement
        (new_left, new_top, width, height), (x, y) = grid.placement, shift.tolist()
        x, y = (left + x - new_left) / width, (top + y - new_top) / height
        across, down = across / width, down / height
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
        return int(np.count_nonzero(self.solid)) * math.prod(self.grid.placement[2:])

    @cached_property
    def box(self) -> Array:
        x, y, columns, rows = cv2.boundingRect(np.ascontiguousarray(self.solid).view(np.uint8))
        left, top, width, height = self.grid.placement
        right, bottom = (x + columns) * width + left, (y + rows) * height + top
        return np.array([x * width + left, y * height + top, right, bottom])

    @cached_property
    def middle(self) -> Array:
        return (self.box[:2] + self.box[2:]) / 2

    @cached_property
    def span(self) -> float:
        left, top, right, bottom = self.box.tolist()
        return float(max(right - left, bottom - top))

    @cached_property
    def _borders(self) -> Sequence[Array]:
        """The cells around each of its pieces, as OpenCV gives them."""
        solid = self.solid.view(np.uint8)
        return cv2.findContours(solid, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)[0]

    @cached_property
    def hull(self) -> Array:
        """The corners (n, 2) of its convex hull, in pixels."""
        cells = cv2.convexHull(np.concatenate(self._borders)).astype(float).view(complex)
        rim = (cells + _RIM).view(float).reshape(-1, 2)
        corners = cv2.convexHull(rim.astype(np.float32))[:, 0]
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
                cells = _pushed_out(corners.astype(float))
                polygons.append(cells * self.grid.cell + self.grid.window[:2])
        return polygons or [self.hull]

    def at(self, pixels: Array) -> Array:
        """The values of the cells that pixels (..., 2) are in; 0 outside the window."""
        found = _values_at(
            self.values, np.asarray(pixels, float).reshape(-1, 2), *self.grid.placement
        )
        return found.reshape(pixels.shape[:-1])

    def nears(self, box: Array, margin: float = 0) -> bool:
        return gap_between(self.box, box) < margin

    def shared(self, other: Patch) -> float:
        """The area that both cover."""
        if not self.nears(other.box):
            return 0.0
        fine, coarse = sorted((self, other), key=lambda patch: patch.area)
        both = fine.solid & (coarse.onto(fine.grid) > 0.5)
        return int(np.count_nonzero(both)) * math.prod(fine.grid.placement[2:])

    def overlap(self, other: Patch) -> float:
        shared = self.shared(other)
        return shared / max(self.area + other.area - shared, 1e-6)

    def overshoot(self, box: Array) -> float:
        """How far it goes past a box, in that box's extents, and more than a mask errs by."""
        past = ((self.box - box) * (-1, -1, 1, 1)).reshape(2, 2) - 2
        return float((past / (box[2:] - box[:2])).max())
