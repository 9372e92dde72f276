"""The motion of a solid that turns freely, followed outward from a frame in which it rests."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

import cv2
import numpy as np

from derender.fit.camera import CameraModel
from derender.fit.model import Model, Rule
from derender.fit.outline import Outlines, unit_points
from derender.fit.problem import fit
from derender.fit.solver import optional
from derender.geometry.rotation import Array, euler_from_matrix, matrix_from_euler
from derender.reconstruct.motions.contact import Surface
from derender.reconstruct.motions.sightings import Fits, Sightings
from derender.reconstruct.motions.trajectory import Trajectory, trace
from derender.reconstruct.shapes import solids
from derender.reconstruct.shapes.poses import (
    BEARING,
    FOOT,
    PITCH,
    ROLL,
    YAW,
    centered,
    centers_of,
    sizes_of,
    widths_of,
)
from derender.track.outlines import are_whole, middles, reaches

_SIZE_ERROR = 0.05  # As `contact.SIZE_ERROR`: a turn is easily taken for a change of depth.
_SPIN = 150.0  # Degrees a second: the spread of its spin about the one that it had.
_SPEED = 8.0  # Widths a second: the same, of its velocity.
_MOMENTUM = 0.7  # The share of its last turn that is expected again.
_TRIES = 20 * np.vstack([np.zeros(3), np.eye(3), -np.eye(3)])  # Degrees.
_CALM = 0.6  # Widths a second. What is slower in the picture is likely to lie on a face.
_UNMOVED = 0.7  # Pixels. An outline that has gone less far keeps the last fit.
_SLACKS = (0.2, 0.05, 0)


def _axes(values: Array) -> Array:
    return matrix_from_euler(values[..., PITCH], values[..., YAW], values[..., ROLL])


def _with_gravity(model: Model, width: float, is_calm: bool) -> Model:
    """It is not under the floor, and often on it. At rest, it mostly lies on a face."""
    points = np.insert(unit_points(model.shape), 3, 1, axis=1).T

    def lowest(values: Array) -> Array:
        return (model.build(values)[..., 1, :] @ points).min(axis=-1) / (0.03 * width)

    def tilt(values: Array) -> Array:
        upward = model.build(values)[..., 0, 1, :3] / sizes_of(values)
        return upward * (np.abs(upward) < np.abs(upward).max(axis=-1, keepdims=True)) / 0.02

    rules = [
        Rule("solid", lambda values: lowest(values).clip(None, 0) / 2, every_view=True),
        Rule("contact", lowest, optional(2.5), every_view=True, loosening=20),
    ]
    flat = Rule("upright", tilt, optional(2.0), every_view=True, loosening=60)
    return replace(model, rules=(*rules, flat) if is_calm else tuple(rules))


def _followed(
    camera: CameraModel, shape: str, seen: Sightings, anchor: int, rest: Array, axes: Array
) -> tuple[Fits, Array]:
    """Each outline from the one beside it; and its axes. `rest` and `axes` are the anchor's."""
    pinhole, times = camera.pinhole, seen.times[seen.firsts]
    (pixels, extents), whole = middles(seen.outlines), are_whole(seen.outlines)
    width, frame = float(widths_of(rest)), np.diff(seen.times).min(initial=1)
    reach = reaches(seen.outlines)
    found: dict[int, tuple[Fits, Array]] = {}
    for way, stop in ((1, len(times)), (-1, -1)):
        values, base, spin, last = rest, axes, np.zeros(3), anchor
        for row in range(anchor, stop, way):
            if row != anchor and np.abs(reach[row] - reach[last]).max() < _UNMOVED:
                found[row], spin = found[last], np.zeros(3)
                continue
            seconds = np.clip(abs(times[row] - times[last]), frame, 4 * frame)
            shift = (pixels[row] - pixels[last]) * (1 if whole[[row, last]].all() else 0.7)
            pixel, depth = pinhole.project_with_depth(centers_of(values))
            usual = centered(values, pinhole.position + pinhole.rays(pixel + shift) * depth)
            usual[BEARING], usual[YAW:] = 0, 0
            starts, spreads = np.tile(usual, (len(_TRIES), 1, 1)), np.zeros(10)
            starts[:, 0, YAW:] = _TRIES
            spreads[FOOT], spreads[YAW:] = _SPEED * width * seconds, _SPIN * seconds
            expected = cv2.Rodrigues(_MOMENTUM * spin)[0] @ base
            is_calm = np.hypot(*shift) < _CALM * extents[row] * seconds
            model = _with_gravity(
                solids.solid(shape, starts, spreads, usual, expected), width, is_calm
            )
            outline = seen.outlines[[row]]
            fitted = fit(camera, model, Outlines(outline[None], 0.01), _SLACKS, 2)
            fits = Fits.of(pinhole, fitted, fitted.costs.argsort()[:1], outline)
            values, last = fits.values[0], row
            turned = _axes(values) @ expected
            base, spin = turned, cv2.Rodrigues(turned @ base.T)[0].ravel().astype(float)
            found[row] = fits, base
    each, bases = zip(*(found[row] for row in range(len(times))), strict=True)
    return Fits.joined(list(each)), np.array(bases)


def follow_tumbling(
    camera: CameraModel,
    shape: str,
    seen: Sightings,
    frame: int,
    rest: Array,
    surfaces: Sequence[Surface],
) -> Trajectory:
    """`rest` are the solid's values in a frame of the scene."""
    anchor = int(np.searchsorted(seen.firsts, frame - seen.start, "right").clip(1) - 1)
    axes = solids.build(rest)[0, :, :3] / sizes_of(rest)
    fits, bases = _followed(camera, shape, seen, anchor, rest, axes)
    fits.values[:, YAW:] = euler_from_matrix(bases)[:, [1, 0, 2]]
    return trace(camera.pinhole, shape, seen, fits, surfaces, 1.0, _SIZE_ERROR)
