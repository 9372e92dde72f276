"""Areas of interest: what shows of each entity, as polygons in the file's or a display's pixels."""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from typing import Any

import numpy as np
import shapely
from shapely import Geometry

from derender.errors import InputError
from derender.geometry.occlusion import rings_of
from derender.geometry.rotation import Array
from derender.measures.tracks import frame_edges
from derender.state import Entity, VideoState
from derender.state.images import check_size
from derender.state.masks import MaskPainter, outline_of

AOI_COLUMNS = ("frame", "time", "entity", "left", "top", "right", "bottom", "area", "polygon")
MAX_PIXELS = 100_000  # For a display's sides and a margin.
_LEAST_AREA = 1.0  # Pixels. A shape of which less shows is hidden.
_KEPT = 256  # Areas, most of which stay as they are from frame to frame.


@dataclass(frozen=True)
class Display:
    """Where the video was shown, and by how many of the display's pixels each area grows."""

    screen: Sequence[float] | None = None  # Width and height.
    at: Sequence[float] | None = None  # Left and top, and perhaps width and height.
    margin: float = 0.0

    def __post_init__(self) -> None:
        if not 0 <= self.margin <= MAX_PIXELS:
            raise InputError("margin", f"expected 0 to {MAX_PIXELS} pixels, not {self.margin}")
        for name, values, counts, form in (
            ("screen", self.screen, (2,), "WIDTHxHEIGHT"),
            ("at", self.at, (2, 4), "LEFT,TOP or LEFT,TOP,WIDTH,HEIGHT"),
        ):
            if values is None:
                continue
            if len(values) not in counts or not all(abs(v) <= MAX_PIXELS for v in values):
                raise InputError(name, f"expected {form}, in up to {MAX_PIXELS} pixels")
            if min(values[2 * (name == "at") :], default=1) < 1:
                raise InputError(name, "a width or a height must be 1 pixel or more")

    def placement(self, size: tuple[int, int]) -> tuple[Array, Array]:
        """The video's corner and its scale. With a screen alone, it is centred and fits."""
        if self.at is not None:
            return np.array(self.at[:2], float), np.divide([*self.at[2:]] or size, size)
        screen = np.array(size if self.screen is None else self.screen, float)
        scale = (screen / size).min()
        return (screen - scale * np.array(size)) / 2, np.full(2, scale)

    def bounds(self, size: tuple[int, int]) -> Array:
        """The corners (2, 2) of the screen, or without one of the video."""
        if self.screen is not None:
            return np.array([(0, 0), self.screen], float)
        corner, scale = self.placement(size)
        return np.array([corner, corner + scale * size])


def _frame_areas(painter: MaskPainter, entities: list[Entity]) -> dict[str, Geometry]:
    shown = [entity for entity in entities if entity.visible]
    areas = {e.id: outline for e in shown if e.outline and (outline := outline_of(e))}
    outlined = shapely.union_all(list(areas.values()))
    solids = [entity for entity in shown if entity.id not in areas]
    for entity, area in zip(solids, painter.areas(solids), strict=True):
        if area.area >= _LEAST_AREA:
            areas[entity.id] = area - outlined if outlined and area.intersects(outlined) else area
        elif entity.box2d:  # It was seen, though its shape is drawn behind another.
            areas[entity.id] = shapely.box(*entity.box2d)
    return {e.id: areas[e.id] for e in shown if e.id in areas and areas[e.id].area}


def areas_of(state: VideoState) -> Iterator[dict[str, Geometry]]:
    """By frame and id: its `outline` or else what shows of its shape, in the file's pixels."""
    check_size(Path(state.video.source), *state.video.size)
    camera, painter = state.camera, MaskPainter(state.camera, state.video.size)
    before, areas = list[Entity](), dict[str, Geometry]()
    for row, frame in enumerate(state.frames):
        if (own := state.camera_at(row)) != camera:
            camera, painter, before, areas = own, MaskPainter(own, state.video.size), [], {}
        if frame.entities != before:
            before, areas = frame.entities, _frame_areas(painter, frame.entities)
        yield areas


def _described(area: Geometry) -> dict[str, Any]:
    points = [ring[:-1].round(1).tolist() for ring in rings_of(area)]
    box = (round(side, 1) for side in area.bounds)
    values = (*box, round(area.area, 1), points)
    return dict(zip(AOI_COLUMNS[3:], values, strict=True))


def aoi_rows(state: VideoState, display: Display) -> Iterator[dict[str, Any]]:
    """The values of `AOI_COLUMNS`, and `look`, for each entity that shows in each frame."""
    corner, scale = display.placement(state.video.size)
    bounds = shapely.box(*display.bounds(state.video.size).ravel())
    shapely.prepare(bounds)
    segments = max(math.ceil(math.sqrt(display.margin)), 2)  # A rounded corner errs by 0.3 pixels.

    @lru_cache(_KEPT)
    def placed(area: Geometry) -> dict[str, Any] | None:
        if display != Display():
            area = shapely.transform(area, lambda points: points * scale + corner)
            area = area.buffer(display.margin, segments)
        area = area if bounds.contains(area) else area & bounds
        return _described(area) if area.area else None

    times = frame_edges(state).round(6).tolist()
    for row, areas in enumerate(areas_of(state)):
        when = {"frame": row + (state.video.start or 0), "time": times[row]}
        for entity in state.frames[row].entities:
            if entity.id in areas and (described := placed(areas[entity.id])):
                yield when | {"entity": entity.id} | described | {"look": entity.described}
