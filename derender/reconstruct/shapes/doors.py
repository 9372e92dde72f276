"""Finding the doorway in a wall."""

from __future__ import annotations

import itertools

import cv2
import numpy as np

from derender.geometry import Camera
from derender.geometry.rotation import Array, matrix_from_euler
from derender.reconstruct.shapes import structures
from derender.track.edges import sample
from derender.track.types import Crop
from derender.worlds.priors import Priors

_CELL = 0.02
_ROWS = 24
_NARROWEST, _WIDEST = 0.3, 1.3
_LEAST_PIXELS = 7  # A doorway that is seen narrower than this is the blur of an edge.
_THICKEST = 0.65
#: The middles and the widths of doorways that are guessed, as shares of their wall's length.
_PLACES, _OPENINGS = (-0.2, 0.0, 0.2), (0.25, 0.45)
_DISTINCT = 0.1  # The relative change of colour that tells a doorway from the wall's face.


def _face(camera: Camera, wall: Array) -> tuple[Array, Array]:
    """Pixels (rows, columns, 2) over the side that faces the camera, from the ground up.

    Also the wall's own z at each column.
    """
    x, z, width, depth, height, heading = wall
    axes, foot = matrix_from_euler(0, heading), np.array([x, 0, z])
    along = np.arange(-depth / 2, depth / 2, _CELL)[:1000] + _CELL / 2
    up = height * (np.arange(_ROWS) + 0.5) / _ROWS
    side = np.copysign(width / 2, (camera.position - foot) @ axes[:, 0])
    local = np.stack(np.broadcast_arrays(side, up[:, None], along), axis=-1)
    return camera.project(local @ axes.T + foot), along


def _by_color(crop: Crop, pixels: Array) -> tuple[int, int, int] | None:
    """The rectangle on the ground, as columns and a row, that is least like the face above it."""
    colors = sample(crop.image, pixels)
    strip = np.median(colors[-5:-1], axis=0).astype(np.float32)
    unlike = np.linalg.norm(colors - strip, axis=2) / (np.linalg.norm(strip, axis=1) + 30)
    known = ((pixels > 0) & (pixels < crop.mask.shape[::-1])).all(axis=2)
    known &= sample(crop.blocked.astype(np.float32), pixels) < 0.1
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


def _by_pieces(crop: Crop, pixels: Array, priors: Priors) -> tuple[int, int, int] | None:
    """Under the middle one of three detections that the segmenter lines up along the wall."""
    x, y = pixels[-4].clip(0, np.array(crop.mask.shape[::-1]) - 1).astype(int).T
    runs = [np.flatnonzero(crop.pieces[y, x] == number) for number in range(crop.piece_count)]
    runs = sorted((run for run in runs if len(run) > 4), key=np.median)
    if len(runs) < 3:
        return None
    middle, half = np.median(runs[1]), (len(runs[1]) + priors.doorway.value / _CELL) / 4
    first, last = np.clip([middle - half, middle + half], 3, pixels.shape[1] - 3).astype(int)
    return first, last, round(priors.clearance.value * _ROWS)


def _as_wall(block: Array) -> Array:
    """The same block, with its longer side as its depth."""
    return structures.turned(block, int(block[structures.WIDTH] > block[structures.DEPTH]))


def guess_doorways(block: Array, priors: Priors) -> list[Array]:
    """Doors' values at several places along a block, for when the picture shows none."""
    wall = _as_wall(block)
    clearance = priors.clearance.value * wall[structures.HEIGHT]
    return [
        np.array(
            [*wall, *(place + np.array([-width, width]) / 2) * wall[structures.DEPTH], clearance]
        )
        for place, width in itertools.product(_PLACES, _OPENINGS)
    ]


def find_doorway(
    camera: Camera, crop: Crop, block: Array, transparent: bool, priors: Priors
) -> Array | None:
    """A door's values, if a block is a wall with a doorway. `camera` is that of the crop."""
    _, _, width, depth, height, _ = wall = _as_wall(block)
    if depth < max(0.7, 1.5 * width) or height < 0.25 or width > _THICKEST:
        return None
    pixels, along = _face(camera, wall)
    # What is behind a transparent wall changes its colour as sharply as a doorway would.
    found = None if transparent else _by_color(crop, pixels)
    if (found := found or _by_pieces(crop, pixels, priors)) is None:
        return None
    first, last, top = found
    if np.linalg.norm(pixels[0, first] - pixels[0, last]) < _LEAST_PIXELS:
        return None
    return np.append(wall, [*(along[[first, last]] - _CELL / 2), height * top / _ROWS])
