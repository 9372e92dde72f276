"""Masks drawn from a state's 3D shapes."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import numpy as np

from derender.geometry import Camera
from derender.geometry.raster import Area, depth_patch
from derender.geometry.rigs import BACK_WALL_Z
from derender.geometry.rotation import Array
from derender.geometry.shapes import SHAPES
from derender.state.labels import is_slab
from derender.state.records import Entity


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
