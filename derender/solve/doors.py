"""Finding the doorway in a wall."""

from __future__ import annotations

from functools import partial

import cv2
import numpy as np

from derender.geometry import Box
from derender.geometry.rotation import Array
from derender.geometry.structures import door_boxes
from derender.solve.boxes import Fitter, Model
from derender.solve.edges import sample

_CELL = 0.02
_ROWS = 24
_NARROWEST, _WIDEST = 0.35, 1.3
USUAL_DOORWAY, _USUAL_CLEARANCE = 0.7, 0.7  # Metres; and a share of the wall's height.
_DISTINCT = 0.1  # The relative change of colour that tells a doorway from the wall's face.


def _door(ground: float, values: Array) -> list[Box]:
    x0, x1, z0, z1, height, far, near, clearance = values
    return door_boxes(
        Box.between((x0, ground, z0), (x1, ground + height, z1)), (far, near), clearance
    )


def _prior(values: Array) -> Array:
    x0, x1, z0, z1, height, far, near, clearance = values
    sides = np.minimum(np.array([x1 - x0, far - z0, z1 - near, height - clearance]) - 0.03, 0)
    usual = (near - far - USUAL_DOORWAY) / 0.08, (clearance / height - _USUAL_CLEARANCE) / 0.04
    return np.append(sides / 0.002, usual)


def _face(fitter: Fitter, wall: Model) -> tuple[Array, Array]:
    """Pixels (rows, columns, 2) over the side that faces the camera, from the ground up; and z."""
    x0, x1, z0, z1, height = wall.values
    z = np.arange(z0, z1, _CELL)[:1000] + _CELL / 2
    y = fitter.ground + height * (np.arange(_ROWS) + 0.5) / _ROWS
    x = x1 if fitter.camera.position[0] > (x0 + x1) / 2 else x0
    return fitter.camera.project(np.stack(np.broadcast_arrays(x, y[:, None], z), axis=-1)), z


def _by_color(fitter: Fitter, pixels: Array) -> tuple[int, int, int] | None:
    """The rectangle on the ground, as columns and a row, that is least like the face above it."""
    plate = fitter.plate
    colors = sample(plate.image, pixels)
    strip = np.median(colors[-5:-1], axis=0).astype(np.float32)
    unlike = np.linalg.norm(colors - strip, axis=2) / (np.linalg.norm(strip, axis=1) + 30)
    known = ((pixels > 0) & (pixels < plate.mask.shape[::-1])).all(axis=2)
    known &= sample(plate.blocked.astype(np.float32), pixels) < 0.1
    totals = cv2.integral((np.minimum(unlike / _DISTINCT, 2) - 1) * known)[_ROWS // 3 : -2]
    far, near = np.ogrid[: totals.shape[1], : totals.shape[1]]
    allowed = (near - far >= _NARROWEST / _CELL) & (near - far <= _WIDEST / _CELL)
    allowed &= (far >= 3) & (near < totals.shape[1] - 3)
    gains = np.where(allowed, totals[:, None, :] - totals[:, :, None], -np.inf)
    row, first, last = np.unravel_index(gains.argmax(), gains.shape)
    top = int(row) + _ROWS // 3
    # A sheen also changes the colour, but gradually: the posts must be like the lintel.
    posts = np.hstack([unlike[:top, max(first - 12, 0) : first], unlike[:top, last : last + 12]])
    if gains.max() <= 0.3 * top * (last - first):
        return None
    sharp = np.median(unlike[:top, first:last]) > 2.5 * np.median(posts)
    return (int(first), int(last), top) if sharp else None


def _by_pieces(fitter: Fitter, pixels: Array) -> tuple[int, int, int] | None:
    """Under the middle one of three instances that the segmenter lines up along the wall."""
    if len(fitter.plate.pieces) < 3:
        return None
    along = np.array([sample(piece, pixels[-6:-1]).mean(axis=0) for piece in fitter.plate.pieces])
    runs = [np.flatnonzero(along.argmax(axis=0) == row) for row in range(len(along))]
    runs = sorted((run for run in runs if len(run) > 4), key=np.median)
    if len(runs) < 3:
        return None
    middle, half = np.median(runs[1]), (len(runs[1]) + USUAL_DOORWAY / _CELL) / 4
    first, last = np.clip([middle - half, middle + half], 3, pixels.shape[1] - 3).astype(int)
    return first, last, round(_USUAL_CLEARANCE * _ROWS)


def door_model(fitter: Fitter, wall: Model, transparent: bool) -> Model | None:
    """The wall with its doorway cut out, if it runs along z and has one."""
    x0, x1, z0, z1, height = wall.values
    if z1 - z0 < max(0.9, 1.5 * (x1 - x0)) or height < 0.25:
        return None
    pixels, z = _face(fitter, wall)
    # What is behind a transparent wall changes its colour as sharply as a doorway would.
    found = None if transparent else _by_color(fitter, pixels)
    if (found := found or _by_pieces(fitter, pixels)) is None:
        return None
    first, last, top = found
    values = np.append(
        wall.values, [z[first] - _CELL / 2, z[last] - _CELL / 2, height * top / _ROWS]
    )
    names = [f"barrier{{}}_with_door_{number}" for number in (1, 2, 3)]
    return fitter.to_mask(Model(names, partial(_door, fitter.ground), values, _prior))
