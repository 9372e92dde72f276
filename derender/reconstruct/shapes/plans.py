"""A maze, or any walls of one height that meet: rectangles read from its top, as if from above."""

from __future__ import annotations

from collections.abc import Iterator

import cv2
import numpy as np

from derender.fit.model import FREE, Model, Rule, frames_of
from derender.geometry import Camera
from derender.geometry.rotation import Array
from derender.reconstruct.shapes.structures import THINNEST, keeps_thick
from derender.track.color import grow, lightness
from derender.track.types import Crop

_HEIGHTS = np.geomspace(0.035, 0.7, 30)
_SIDE = 420  # Pixels: the crop is reduced to this to find the height.
_CELLS = 180  # Along the longer side of the plan.
_MOST = 20  # Rectangles.
_LEAST_GAIN = 0.008  # The share of the plan that one must cover.
_REACH = 9.0  # Metres from the camera's nearest to the farthest point of a plan.


def _plane(camera: Camera, height: float) -> Array:
    """The homography from (x, z) at a height to OpenCV's pixels."""
    axes = camera.world_from_camera.T
    inner = np.array([[camera.fx, 0, camera.cx - 0.5], [0, -camera.fy, camera.cy - 0.5], [0, 0, 1]])
    return inner @ np.column_stack(
        [axes[:, ::2], axes @ ((0, height, 0) - np.array(camera.position))]
    )


def _seen_through(mask: Array, matrix: Array, size: tuple[int, ...], outside: float) -> Array:
    """For each pixel of `size`, the mask where the matrix carries it."""
    flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
    return cv2.warpPerspective(mask, matrix, size, flags=flags, borderValue=(outside,))


def _top(camera: Camera, possible: Array, height: float) -> Array:
    """The pixels that can show a top at this height: all that is below them is in the mask."""
    back, size = np.linalg.inv(_plane(camera, height)), possible.shape[::-1]
    below = [_seen_through(possible, _plane(camera, y) @ back, size, 1) for y in (0, height / 2)]
    return np.min([possible, *below], axis=0)


def _height(camera: Camera, crop: Crop) -> float:
    """That at which the rim of the top lies on creases, and top and sides make up the mask."""
    scale = min(_SIDE / max(crop.mask.shape), 1)
    mask, blocked, image = (
        cv2.resize(own, None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA)
        for own in (crop.mask, crop.blocked.astype(np.float32), crop.image)
    )
    camera, solid, size = camera.window(0, 0, scale), mask > 0.5, mask.shape[::-1]
    light = cv2.GaussianBlur(lightness(image), (0, 0), 0.8)
    creases = np.hypot(*np.gradient(light)).clip(0, 0.04) * grow(solid, -2)
    heights, merits = _HEIGHTS[0.6 * camera.position[1] > _HEIGHTS], []
    for height in heights:
        top = _top(camera, np.maximum(mask, blocked), height) * solid
        down = (
            _plane(camera, height) @ np.linalg.inv(_plane(camera, y))
            for y in (0, height / 3, height * 2 / 3)
        )
        whole = np.max([top, *(_seen_through(top, matrix, size, 1) for matrix in down)], axis=0)
        rim = np.hypot(*np.gradient(top))
        covered = grow(whole > 0.5, 1)[solid].mean()
        merits.append(((rim * creases).sum() + 1e-3 * height) * covered**8)
    return float(heights[np.argmax(merits)]) if merits else _HEIGHTS[0]


def _best_rectangle(gains: Array) -> tuple[float, tuple[slice, slice]]:
    totals = np.pad(gains.cumsum(axis=0).cumsum(axis=1), ((1, 0), (1, 0))).astype(np.float32)
    best, area = 0.0, (slice(0), slice(0))
    # The most that each column can give from each row down bounds what starts at that row.
    below = np.zeros(gains.shape[1])
    bounds = [(below := (below + row).clip(0)).sum() for row in gains[::-1]][::-1]
    for first in np.flatnonzero(gains.max(axis=1) > 0):
        if bounds[first] <= best:
            continue
        strips = totals[first + 1 :] - totals[first]
        sums = strips - np.minimum.accumulate(strips, axis=1)
        if sums.max() > best:
            row, stop = np.unravel_index(sums.argmax(), sums.shape)
            best, area = (
                float(sums.max()),
                np.s_[first : first + row + 1, strips[row, :stop].argmin() : stop],
            )
    return best, area


def _rectangles(gains: Array) -> Iterator[Array]:
    """Greedily, the low and high column and the low and high row of each."""
    total = gains.clip(0).sum()
    for _ in range(_MOST):
        gain, (rows, columns) = _best_rectangle(gains)
        if gain < max(_LEAST_GAIN * total, 6):
            return
        yield np.array([columns.start, columns.stop, rows.start, rows.stop])
        # What is left along its sides is the error of its edges.
        near = gains[
            max(rows.start - 1, 0) : rows.stop + 1, max(columns.start - 1, 0) : columns.stop + 1
        ]
        near[:] = np.minimum(near, 0.01)
        gains[rows, columns] = -1


def _build(values: Array) -> Array:
    bounds = values[..., 1:].reshape(*values.shape[:-1], -1, 2, 2)
    height = np.broadcast_to(values[..., :1], bounds.shape[:-2])
    centers = np.insert(bounds.mean(axis=-1), 1, height / 2, axis=-1)
    sizes = np.insert(np.diff(bounds)[..., 0], 1, height, axis=-1).clip(THINNEST / 4)
    return frames_of(centers, sizes, np.eye(3))


def _is_solid(values: Array) -> Array:
    sides = np.concatenate([values[..., :1], values[..., 2::2] - values[..., 1::2]], axis=-1)
    return keeps_thick(sides)


def find_plan(camera: Camera, crop: Crop) -> Model | None:
    """A height, then the low and high x and z of each block. `camera` is the crop's."""
    height = _height(camera, crop)
    top = _top(camera, np.maximum(crop.mask, crop.blocked), height)
    places = camera.cast(np.argwhere((top > 0.5) & (crop.mask > 0.5))[::5, ::-1] + 0.5, height)[
        :, ::2
    ]
    distances = np.linalg.norm(places, axis=1)
    places = places[distances < min(distances.min(initial=np.inf) + _REACH, 100)]
    if len(places) < 20:
        return None
    cell = np.ptp(places, axis=0).max() / _CELLS
    low = places.min(axis=0) - 3 * cell
    size = tuple((np.ptp(places, axis=0) / cell + 7).astype(int).tolist())
    matrix = _plane(camera, height) @ np.array(
        [[cell, 0, low[0] + cell / 2], [0, cell, low[1] + cell / 2], [0, 0, 1]]
    )
    known = np.where(
        crop.mask > 0.5,
        np.where(top > 0.5, 1, -1),
        np.where(crop.blocked & (top > 0.5), -0.02, -1),
    )
    gains = _seen_through(known.astype(np.float32), matrix, size, -0.02)
    if not (bounds := list(_rectangles(np.where(gains < -0.1, 1.5 * gains, gains)))):
        return None
    values = np.append(height, np.array(bounds) * cell + low.repeat(2))[None, None]
    count = values.shape[-1]
    return Model(
        "cube",
        _build,
        count,
        values,
        values,
        np.full(count, FREE),
        np.full(count, 0.15),
        (Rule("solid", _is_solid),),
    )
