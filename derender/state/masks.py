"""What shows of a state's entities, from their 3D shapes and outlines: as polygons or as masks."""

from __future__ import annotations

from collections.abc import Sequence
from functools import lru_cache, reduce
from typing import Any

import numpy as np
import shapely
from shapely import Geometry

from derender.geometry import Camera
from derender.geometry.occlusion import Solid, View, rings_of
from derender.geometry.rigs import BACK_WALL_Z
from derender.geometry.rotation import Array
from derender.geometry.shapes import SHAPES
from derender.state.labels import AGENT, is_slab
from derender.state.records import Entity

_KEPT = 64  # Masks, most of which stay as they are from frame to frame.
_FAR_OUT = 1e5  # Pixels.


def outline_of(entity: Entity) -> Geometry:
    """What is inside an odd number of its outline's rings. Empty, and so false, if it has none."""
    rings = (np.clip(ring, -_FAR_OUT, _FAR_OUT) for ring in entity.outline or () if len(ring) > 2)
    polygons = map(shapely.polygons, rings)
    valid = [shapely.make_valid(p, method="structure", keep_collapsed=False) for p in polygons]
    return reduce(shapely.symmetric_difference, valid) if valid else shapely.Polygon()


def _mask_of(area: Geometry, size: tuple[int, int]) -> tuple[tuple[slice, slice], Array]:
    """A window of the picture, and those of its pixels whose centres are in an area."""
    rings = [ring - 0.5 for ring in rings_of(area)]
    starts, stops = (np.vstack([ring[part] for ring in rings]) for part in np.s_[:-1, 1:])
    ends = np.ceil([starts.min(axis=0), starts.max(axis=0)]).clip(0, size)
    (left, top), (right, bottom) = ends.astype(int).tolist()
    rows = np.arange(top, bottom)
    row, edge = np.nonzero((starts[:, 1] <= rows[:, None]) != (stops[:, 1] <= rows[:, None]))
    (x, y), (across, down) = starts[edge].T, (stops - starts)[edge].T
    columns = np.ceil(x + (rows[row] - y) * across / down).clip(left, right).astype(int) - left
    # Along the rows laid end to end, each crossing starts a run that is in or out of the area.
    crossings, shape = np.sort(row * (right - left) + columns), (bottom - top, right - left)
    runs = np.diff(crossings, prepend=0, append=shape[0] * shape[1])
    mask = (np.arange(len(runs)) % 2 == 1).repeat(runs)
    return np.s_[top:bottom, left:right], mask.reshape(shape)


def _solid_of(entity: Entity) -> Solid:
    back = BACK_WALL_Z if is_slab(entity.id) else -np.inf  # AGENT's slabs run on through the wall.
    shape = entity.shape if entity.shape in SHAPES else "cube"
    return Solid(shape, entity.box, back, bool(entity.transparent))


class MaskPainter:
    """Takes the frames of one camera in turn, and redraws only what has changed."""

    def __init__(self, camera: Camera, size: tuple[int, int]) -> None:
        self._view, self._size = View(camera, size), size
        self._solids: dict[Any, Solid] = {}
        self._mask = lru_cache(_KEPT)(_mask_of)

    def areas(self, entities: Sequence[Entity]) -> list[Geometry]:
        """What shows of each one's shape."""
        keys = [(e.id, e.shape, e.center, e.size, e.rotation, e.transparent) for e in entities]
        self._solids = {
            key: self._solids.get(key) or _solid_of(entity)
            for key, entity in zip(keys, entities, strict=True)
        }
        return self._view.areas([self._solids[key] for key in keys])

    def _painted(self, areas: Sequence[tuple[int, Geometry]]) -> Array:
        rows = np.full(self._size[::-1], -1, np.int32)
        for row, area in areas:
            if area.area:
                window, mask = self._mask(area, self._size)
                np.copyto(rows[window], row, where=mask)
        return rows

    def paint(self, entities: Sequence[Entity]) -> Array:
        """(h, w): each pixel's place in `entities`, or -1 for the room."""
        return self._painted(list(enumerate(self.areas(entities))))

    def paint_outlined(self, entities: Sequence[Entity]) -> Array:
        """The same, with an entity's outline in place of its shape. It must be unscaled."""
        shapes = [(n, own) for n, own in enumerate(self.areas(entities)) if not entities[n].outline]
        # A wall's outline runs on under the things that lie on it.
        ordered = sorted(enumerate(entities), key=lambda each: each[1].label <= AGENT)
        return self._painted(shapes + [(row, outline_of(entity)) for row, entity in ordered])
