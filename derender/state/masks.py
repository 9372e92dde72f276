"""Masks drawn from a state's 3D shapes."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import cv2
import numpy as np

from derender.geometry import Camera
from derender.geometry.raster import Area, depth_patch
from derender.geometry.rigs import BACK_WALL_Z
from derender.geometry.rotation import Array
from derender.geometry.shapes import SHAPES
from derender.state.labels import AGENT, is_slab
from derender.state.records import Entity


def _paint_outline(rows: Array, row: int, entity: Entity) -> None:
    if entity.outline:
        rows[rows == row] = -1
        for polygon in filter(None, entity.outline):
            # OpenCV fills the pixels that an edge passes through, so it is drawn half of one in.
            points = np.clip(polygon, -1e5, 1e5)
            points -= 0.5 + 0.45 * np.sign(points - points.mean(axis=0))
            cv2.fillPoly(rows, [(16 * points).round().astype(np.int32)], (row,), shift=4)


class MaskPainter:
    """Paints the frames of one camera in turn, redrawing only the entities that moved."""

    def __init__(self, camera: Camera, size: tuple[int, int]) -> None:
        self._camera, self._size = camera, size
        self._patches: dict[Any, tuple[Area, Array]] = {}

    def _patch(self, entity: Entity) -> tuple[Area, Array]:
        shape = entity.shape if entity.shape in SHAPES else "cube"
        area, depth = depth_patch(self._camera, self._size, entity.box, shape)
        if is_slab(entity.id):  # Its slabs run on through the back wall.
            pixels = np.mgrid[area][::-1].transpose(1, 2, 0) + 0.5
            wall = self._camera.to_camera(self._camera.cast(pixels, BACK_WALL_Z, 2))[..., 2]
            depth[depth > wall] = np.inf
        # What is behind a see-through wall shows, so the wall only takes what nothing else does.
        return area, depth + 1e6 * bool(entity.transparent)

    def paint(self, entities: Sequence[Entity]) -> Array:
        """(h, w): each pixel's place in `entities`, or -1 for the room."""
        rows, nearest = np.full(self._size[::-1], -1, np.int32), np.full(self._size[::-1], np.inf)
        before, self._patches = self._patches, {}
        for row, entity in enumerate(entities):
            key = entity.id, entity.center, entity.size, entity.rotation
            area, depth = self._patches[key] = before.get(key) or self._patch(entity)
            rows[area][depth < nearest[area]] = row
            np.minimum(nearest[area], depth, out=nearest[area])
        return rows

    def paint_outlined(self, entities: Sequence[Entity]) -> Array:
        """The same, with an entity's outline in place of its shape. It must be unscaled."""
        rows = self.paint(entities)
        # A wall's outline runs on under the things that lie on it.
        for row, entity in sorted(enumerate(entities), key=lambda each: each[1].label <= AGENT):
            _paint_outline(rows, row, entity)
        return rows
