"""Telling a floating wall from the larger, farther wall on the ground that looks the same."""

from __future__ import annotations

import numpy as np

from derender.geometry import Box, Camera
from derender.geometry.box import first_hit
from derender.geometry.rigs import BACK_WALL_Z
from derender.geometry.rotation import Array
from derender.solve.color import lightness
from derender.solve.edges import sample
from derender.solve.plates import Plate

_USUAL_SHARE, _SHARE_SPREAD = 0.45, 0.05  # Of the height of its top, what the wall itself takes.
_THICKEST = 0.6  # Metres. A thicker box is a platform.
_SHADOW = 0.14  # The least drop in log lightness.


def _floor_light(room: Plate, camera: Camera, wall: Box, points: Array) -> Array:
    """Log lightness at points (n, m, 3) on the ground; NaN where they cannot be seen."""
    pixels = camera.project(points)
    seen = ((pixels > 0) & (pixels < room.blocked.shape[::-1])).all(axis=2)
    seen &= np.isinf(first_hit([wall], camera.position, points - camera.position))
    seen[seen] = ~room.blocked[tuple(pixels[seen][:, ::-1].astype(int).T)]
    return np.where(seen, lightness(sample(room.image, pixels)), np.nan)


def _light_along_foot(room: Plate, camera: Camera, wall: Box, ground: float) -> float:
    """How light the ground is, at its lighter, along the foot of a wall taken to be standing."""
    across = np.array([[-1], [1]]) * (0.5 + 0.05 / wall.size[0])
    unit = np.stack(np.broadcast_arrays(across, -0.5, np.linspace(-0.45, 0.45, 24)), axis=-1)
    light = _floor_light(room, camera, wall, wall.place(unit) * (1, 0, 1) + (0, ground, 0))
    return float(np.nanquantile(light, 0.8)) if np.isfinite(light).sum() > 4 else np.inf


def _shade(room: Plate, camera: Camera, wall: Box, ground: float, beneath: float) -> float:
    """How much darker the ground under a wall is than beside it, all along what can be seen."""
    across = np.array([-0.3, 0, 0.3, *(np.array([-1, 1]) * (0.5 + 0.2 / wall.size[0]))])
    unit = np.stack(np.broadcast_arrays(across[:, None], 0, np.linspace(-0.45, 0.42, 24)), axis=-1)
    points = wall.place(unit) * (1, 0, 1) + (0, ground, 0)
    light = _floor_light(room, camera, wall, points)
    under, beside = (part[np.isfinite(part)] for part in (light[:3], light[3:]))
    if len(under) < 15 or len(beside) < 8:
        return 0.0
    lit = np.quantile(beside, 0.6)
    # A standing wall's own shadow starts at its foot.
    apart = min(lit, beneath) - np.quantile(under, 0.6) > _SHADOW
    return float(lit - under.mean()) if apart else 0.0


def afloat(box: Box, room: Plate, camera: Camera, ground: float) -> Box | None:
    """The box brought nearer until it is over its shadow under a high sun; None if it stands.

    With no shadow to go by, only a box that would pierce the back wall floats.
    """
    eye, readings = camera.position[1] - ground, []
    if box.size[::2].max() < 1.5 * box.size[::2].min():  # A platform, not a wall.
        return None
    beneath = _light_along_foot(room, camera, box, ground)
    for share in np.linspace(0.25, 0.7, 46):
        scale = eye / (eye + box.size[1] * (1 - share) / share)
        center = camera.position + (box.center - camera.position) * scale
        nearer = Box(center, box.size * scale, box.world_from_box)
        if (1 - scale) * eye > 0.2 and nearer.size[::2].min() < _THICKEST:
            doubt = ((share - _USUAL_SHARE) / _SHARE_SPREAD) ** 2
            readings.append((_shade(room, camera, nearer, ground, beneath), doubt, nearer))
    if shaded := [reading for reading in readings if reading[0]]:
        return max(shaded, key=lambda reading: reading[0] - 0.02 * reading[1])[2]
    if readings and camera.source != "estimate" and box.corners[:, 2].min() < BACK_WALL_Z - 0.5:
        return min(readings, key=lambda reading: reading[1])[2]
    return None
