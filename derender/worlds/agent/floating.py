"""Telling a floating wall from the larger, farther wall on the ground that looks the same."""

from __future__ import annotations

import numpy as np

from derender.geometry import Box, Camera
from derender.geometry.box import first_hit
from derender.geometry.rotation import Array
from derender.track.color import lightness
from derender.track.edges import sample
from derender.track.types import Crop

_USUAL_SHARE, _SHARE_SPREAD = 0.45, 0.05  # Of the height of its top, what the wall itself takes.
_THICKEST = 0.6  # Metres. A thicker box is a platform.
# The slant of the sun is unknown, so a shadow says that a wall floats better than it says where.
_PRIOR_WEIGHT = 0.5
_STRETCHES = 5
_SHADOW = 0.14  # The least drop in log lightness.


def _floor_light(room: Crop, camera: Camera, wall: Box, across: Array) -> Array:
    """Log lightness (len(across), stretches) on the ground, at some places across a wall.

    Each value is a mean over a stretch along it, so that a pattern evens out; NaN where unseen.
    """
    along = np.linspace(-0.45, 0.42, _STRETCHES * 12)
    wobble = 0.03 / wall.size[0] * np.cos(2.4 * np.arange(len(along)))
    unit = np.stack(np.broadcast_arrays(across[:, None] + wobble, 0, along), axis=-1)
    points = wall.place(unit) * (1, 0, 1)
    pixels = camera.project(points)
    seen = ((pixels > 0) & (pixels < room.blocked.shape[::-1])).all(axis=2)
    seen &= np.isinf(first_hit([wall], camera.position, points - camera.position))
    seen[seen] = ~room.blocked[tuple(pixels[seen][:, ::-1].astype(int).T)]
    light, counts = (
        own.reshape(len(across), _STRETCHES, -1).sum(axis=2)
        for own in (lightness(sample(room.image, pixels)) * seen, seen)
    )
    return np.where(counts > 5, light / np.maximum(counts, 1), np.nan)


def _light_along_foot(room: Crop, camera: Camera, wall: Box) -> float:
    """How light the ground is, at its lighter, along the foot of a wall taken to be standing."""
    light = _floor_light(room, camera, wall, np.array([-1, 1]) * (0.5 + 0.07 / wall.size[0]))
    return float(np.nanquantile(light, 0.8)) if np.isfinite(light).sum() > 1 else np.inf


def _shade(room: Crop, camera: Camera, wall: Box, beneath: float) -> float:
    """How much darker the ground under a wall is than beside it, all along what can be seen."""
    beyond = 0.5 + np.array([0.2, 0.35]) / wall.size[0]
    light = _floor_light(room, camera, wall, np.array([-0.25, 0, 0.25, *beyond, *-beyond]))
    under, beside = (part[np.isfinite(part)] for part in (light[:3], light[3:]))
    if len(under) < 4 or len(beside) < 4:
        return 0.0
    lit = np.median(beside)
    # A standing wall's own shadow starts at its foot.
    apart = min(lit, beneath) - np.median(under) > _SHADOW
    return float(lit - under.mean()) if apart else 0.0


def afloat(box: Box, room: Crop, camera: Camera, back: float) -> Box | None:
    """The box brought nearer until it is over its shadow under a high sun; None if it stands.

    With no shadow to go by, only a box that would pierce the back wall, at z = `back`, floats.
    """
    eye, readings = camera.position[1], []
    if box.size[::2].max() < 1.5 * box.size[::2].min():  # A platform, not a wall.
        return None
    beneath = _light_along_foot(room, camera, box)
    for share in np.linspace(0.32, 0.58, 27):
        scale = eye / (eye + box.size[1] * (1 - share) / share)
        center = camera.position + (box.center - camera.position) * scale
        nearer = Box(center, box.size * scale, box.world_from_box)
        if (1 - scale) * eye > 0.2 and nearer.size[::2].min() < _THICKEST:
            doubt = ((share - _USUAL_SHARE) / _SHARE_SPREAD) ** 2
            readings.append((_shade(room, camera, nearer, beneath), doubt, nearer))
    if shaded := [reading for reading in readings if reading[0]]:
        return max(shaded, key=lambda reading: reading[0] - _PRIOR_WEIGHT * reading[1])[2]
    if readings and box.corners[:, 2].min() < back - 0.5:
        return min(readings, key=lambda reading: reading[1])[2]
    return None
