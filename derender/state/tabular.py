"""A state as arrays, and as a tidy table."""

from __future__ import annotations

import csv
import io
import re
from collections.abc import Iterable, Iterator, Sequence
from typing import Any, TextIO

import numpy as np

from derender.geometry.camera import NEAR, Camera
from derender.geometry.rotation import Array, as_tuple
from derender.geometry.shapes import SHAPES, shape_points
from derender.geometry.visibility import image_extent
from derender.state.labels import category_of
from derender.state.records import Entity, StateRecord

_VECTORS = {"center": "xyz", "size": "xyz", "rotation": "xyzw", "velocity": "xyz", "sigma": "xyz"}
_PLAIN = ("visible", "shape", "heading", "support", "transparent", "score")
_PIXELS = {"center2d": ("x", "y"), "box2d": ("left", "top", "right", "bottom")}
COLUMNS = (
    *("video", "frame", "time", "id", "label", "category"),
    *(f"{field}_{axis}" for field, axes in _VECTORS.items() for axis in axes),
    *_PLAIN,
    *(f"{field}_{part}" for field, parts in _PIXELS.items() for part in parts),
    "look",
)


def _pixels(state: StateRecord) -> Iterator[dict[str, tuple[float, ...] | None]]:
    """For each entity of each frame. A visible one with no `box2d` gets that of its whole shape."""
    known: dict[str, tuple[Camera, Entity, dict[str, Any]]] = {}
    for row, frame in enumerate(state.frames):
        camera = state.camera_at(row)
        for entity in frame.entities:
            if known.get(entity.id, ())[:2] != (camera, entity):
                center, depth = camera.project_with_depth(entity.center)
                box = entity.box2d
                if entity.visible and box is None:
                    unit = shape_points(entity.shape if entity.shape in SHAPES else "cube")
                    box = as_tuple(
                        image_extent(camera, state.video.size, entity.box.place(unit)), 1
                    )
                values = {"center2d": as_tuple(center, 2) if depth > NEAR else None, "box2d": box}
                known[entity.id] = camera, entity, values
            yield known[entity.id][2]


def arrays_of(state: StateRecord) -> dict[str, Array]:
    columns = {name: column for column, name in enumerate(state.ids)}
    shape = len(state.frames), len(columns)
    arrays = {
        "id": np.array(list(columns), str),
        "time": np.array([frame.time for frame in state.frames], float),
        "label": np.zeros(shape, int),
        "visible": np.zeros(shape, bool),
        "heading": np.full(shape, np.nan),
        **{field: np.full((*shape, len(axes)), np.nan) for field, axes in _VECTORS.items()},
    }
    pixels = _pixels(state)
    flat = {field: np.full((*shape, len(parts)), np.nan) for field, parts in _PIXELS.items()}
    for row, frame in enumerate(state.frames):
        for entity in frame.entities:
            for field in ("label", "visible", "heading", *_VECTORS):
                if (value := getattr(entity, field)) is not None:
                    arrays[field][row, columns[entity.id]] = value
            for field, value in next(pixels).items():
                flat[field][row, columns[entity.id]] = value or np.nan
    return arrays | {"present": arrays["label"] > 0} | flat


def rows_of(state: StateRecord) -> list[dict[str, Any]]:
    rows, pixels = [], _pixels(state)
    for frame in state.frames:
        for entity in frame.entities:
            values = [state.video.source, frame.index, frame.time, entity.id, entity.label]
            values.append(category_of(entity.label))
            for field, axes in _VECTORS.items():
                values += getattr(entity, field) or [None] * len(axes)
            values += [getattr(entity, field) for field in _PLAIN]
            for field, value in next(pixels).items():
                values += value or [None] * len(_PIXELS[field])
            rows.append(dict(zip(COLUMNS, [*values, entity.described], strict=True)))
    return rows


def _inert(value: Any) -> Any:
    """A spreadsheet would run text that starts like a formula, and is no plain number."""
    if isinstance(value, str) and value.lstrip().startswith(("=", "+", "-", "@")):
        return value if re.fullmatch(r"-[0-9]*\.?[0-9]+", value) else f"'{value}"
    return value


def write_csv(
    stream: TextIO, columns: Sequence[str], rows: Iterable[dict[str, Any]], **dialect: Any
) -> int:
    """Returns the number of rows."""
    writer, count = csv.writer(stream, **dialect), 0
    writer.writerow(map(_inert, columns))
    for row in rows:
        writer.writerow([_inert(row[name]) for name in columns])
        count += 1
    return count


def csv_of(state: StateRecord) -> str:
    write_csv(text := io.StringIO(), COLUMNS, rows_of(state))
    return text.getvalue()
