"""Masks that cover a window of the picture, each at a resolution of its own."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property

import cv2
import numpy as np
from numpy.typing import ArrayLike

from derender.geometry.rotation import Array
from derender.models.detections import mask_box

_THUMBNAIL_WIDTH = 210


def thumbnail(image: Array) -> Array:
    height, width = image.shape[:2]
    step = max(round(max(width, height) / _THUMBNAIL_WIDTH), 1)
    return cv2.resize(image, (max(width // step, 1), max(height // step, 1)))


@dataclass(frozen=True, eq=False)
class Grid:
    """Cells over a window, which is left, top, right and bottom in pixels."""

    window: Array
    size: tuple[int, int]  # Columns and rows.

    @classmethod
    def around(cls, box: Array, margin: ArrayLike, picture: tuple[int, int], step: int = 1) -> Grid:
        """Cells of `step` pixels over `box` and a margin, as far as the picture goes."""
        low = np.floor(box[:2] - margin).clip(0, np.subtract(picture, step))
        high = np.ceil(box[2:] + margin).clip(low + step, picture)
        columns, rows = np.ceil((high - low) / step).astype(int).tolist()
        return cls(np.concatenate([low, high]), (columns, rows))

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

    def onto(self, grid: Grid, shift: ArrayLike = 0) -> Array:
        scale = self.grid.cell / grid.cell
        corner = (self.grid.window[:2] + shift - grid.window[:2]) / grid.cell
        # Cell 0 has its centre half a cell in; OpenCV puts it at 0.
        return cv2.warpAffine(
            self.values, np.column_stack([np.diag(scale), corner + scale / 2 - 0.5]), grid.size
        )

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
    def hull(self) -> Array:
        """The corners (n, 2) of its convex hull, in pixels."""
        contours = cv2.findContours(
            self.solid.view(np.uint8), cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE
        )
        centers = cv2.convexHull(np.concatenate(contours[0])) + 0.5
        rim = centers + 0.35 * np.array([(1, 0), (0, 1), (-1, 0), (0, -1)])
        corners = cv2.convexHull(rim.reshape(-1, 2).astype(np.float32))[:, 0]
        return corners * self.grid.cell + self.grid.window[:2]

    def at(self, pixels: Array) -> Array:
        """The values of the cells that pixels (n, 2) are in; 0 outside the window."""
        cells = np.floor((pixels - self.grid.window[:2]) / self.grid.cell).astype(int)
        inside = ((cells >= 0) & (cells < self.grid.size)).all(axis=1)
        return self.values[tuple((cells * inside[:, None]).T[::-1])] * inside

    def nears(self, box: Array, margin: float = 0) -> bool:
        left, top, right, bottom = self.box.tolist()
        return bool(max(left - box[2], top - box[3], box[0] - right, box[1] - bottom) < margin)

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

    def likeness(self, other: Patch) -> float:
        """Their IoU, once their middles are brought together."""
        moved = other.onto(self.grid, self.middle - other.middle) > 0.5
        shared = np.count_nonzero(self.solid & moved) * self.grid.cell.prod()
        return float(shared / max(self.area + other.area - shared, 1e-6))

    def overshoot(self, box: Array) -> float:
        """How far it goes past a box, in that box's extents, and more than a mask errs by."""
        past = ((self.box - box) * (-1, -1, 1, 1)).reshape(2, 2) - 2
        return float((past / (box[2:] - box[:2])).max())
