"""A state as arrays, and as a tidy table."""

from __future__ import annotations

import csv
import io
from collections.abc import Iterable, Sequence
from typing import Any, TextIO

import numpy as np

from derender.geometry.rotation import Array
from derender.state.labels import category_of
from derender.state.records import StateRecord

_VECTORS = {"center": "xyz", "size": "xyz", "rotation": "xyzw", "velocity": "xyz", "sigma": "xyz"}
_PLAIN = ("visible", "shape", "heading", "support", "transparent", "score")
COLUMNS = (
    *("video", "frame", "time", "id", "label", "category"),
    *(f"{field}_{axis}" for field, axes in _VECTORS.items() for axis in axes),
    *_PLAIN,
)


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
    for row, frame in enumerate(state.frames):
        for entity in frame.entities:
            for field in ("label", "visible", "heading", *_VECTORS):
                if (value := getattr(entity, field)) is not None:
                    arrays[field][row, columns[entity.id]] = value
    return arrays | {"present": arrays["label"] > 0}


def rows_of(state: StateRecord) -> list[dict[str, Any]]:
    rows = []
    for frame in state.frames:
        for entity in frame.entities:
            values = [state.video.source, frame.index, frame.time, entity.id, entity.label]
            values.append(category_of(entity.label))
            for field, axes in _VECTORS.items():
                values += getattr(entity, field) or [None] * len(axes)
            values += [getattr(entity, field) for field in _PLAIN]
            rows.append(dict(zip(COLUMNS, values, strict=True)))
    return rows


def _inert(value: Any) -> Any:
    """A spreadsheet would run text that starts like a formula."""
    if isinstance(value, str) and value.lstrip().startswith(("=", "+", "-", "@")):
        return f"'{value}"
    return value


def write_csv(stream: TextIO, columns: Sequence[str], rows: Iterable[dict[str, Any]]) -> int:
    """Returns the number of rows."""
    writer, count = csv.writer(stream), 0
    writer.writerow(columns)
    for row in rows:
        writer.writerow([_inert(row[name]) for name in columns])
        count += 1
    return count


def csv_of(state: StateRecord) -> str:
    write_csv(text := io.StringIO(), COLUMNS, rows_of(state))
    return text.getvalue()
