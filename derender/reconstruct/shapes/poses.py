"""A solid's values, and the box that they make, with its derivatives.

They are the logs of its width, of height over width and of width over depth; a heading; and for
each view the x, y and z of its foot, a further heading, a pitch and a roll.
"""

from __future__ import annotations

import math

import numpy as np

from derender.compiled import In2, kernel
from derender.geometry import Box, Camera
from derender.geometry.rotation import Array, euler_from_matrix

WIDTH, ASPECT, OBLONG, BEARING, X, Y, Z, YAW, PITCH, ROLL = range(10)
#: From the first three values to the logs of its sides.
LOG_SIZES = np.array([[1, 1, 1], [0, 1, 0], [0.5, 0, -0.5]])
SIZE, FOOT = slice(WIDTH, BEARING), slice(X, YAW)
_DEGREE = math.pi / 180
_HALF_UP = np.array([0, 0.5, 0])


def sizes_of(values: Array) -> Array:
    return np.exp(values[..., SIZE] @ LOG_SIZES)


def widths_of(values: Array) -> Array:
    return np.exp(values[..., WIDTH])


def values_at(size: Array, poses: Array) -> Array:
    """A solid of one size at poses (..., 6): its centre, yaw, pitch and roll."""
    values, (width, height, depth) = np.zeros((*poses.shape[:-1], 10)), np.log(size)
    values[..., SIZE] = (width + depth) / 2, height - (width + depth) / 2, width - depth
    values[..., YAW:] = poses[..., 3:]
    return centered(values, poses[..., :3])


def values_of(box: Box) -> Array:
    pitch, yaw, roll = euler_from_matrix(box.world_from_box)
    return values_at(box.size, np.array([*box.center, yaw, pitch, roll]))


def centers_of(values: Array) -> Array:
    return values[..., FOOT] + sizes_of(values) * _HALF_UP


def centered(values: Array, centers: Array) -> Array:
    moved = values.copy()
    moved[..., FOOT] += centers - centers_of(values)
    return moved


def scaled(values: Array, camera: Camera, scale: Array | float) -> Array:
    """Larger and farther, which leaves the picture as it is."""
    scale, changed = np.asarray(scale), values.copy()
    changed[..., WIDTH] += np.log(scale)
    changed[..., FOOT] = camera.position + (values[..., FOOT] - camera.position) * scale[..., None]
    return changed


@kernel
def _posed(values: In2) -> tuple[Array, Array]:
    frames, slopes = np.empty((len(values), 3, 4)), np.zeros((len(values), 3, 4, 10))
    for n in range(len(values)):
        v, frame, slope = values[n], frames[n], slopes[n]
        yaw, pitch, roll = (v[BEARING] + v[YAW]) * _DEGREE, v[PITCH] * _DEGREE, v[ROLL] * _DEGREE
        sy, cy, sx, cx = math.sin(yaw), math.cos(yaw), math.sin(pitch), math.cos(pitch)
        sz, cz = math.sin(roll), math.cos(roll)
        turn = (
            (cy * cz + sy * sx * sz, sy * sx * cz - cy * sz, sy * cx),
            (cx * sz, cx * cz, -sx),
            (cy * sx * sz - sy * cz, sy * sz + cy * sx * cz, cy * cx),
        )
        # Each angle turns it about an axis of the world.
        axes = (0.0, 1.0, 0.0), (cy, 0.0, -sy), (sy * cx, -sx, cy * cx)
        for side in range(3):
            size = math.exp(v[0] + v[1] * LOG_SIZES[1, side] + v[2] * LOG_SIZES[2, side])
            for i in range(3):
                frame[i, side] = size * turn[i][side]
            for i in range(3):
                after, last = (i + 1) % 3, (i + 2) % 3
                for k in range(3):
                    slope[i, side, k] = frame[i, side] * LOG_SIZES[k, side]
                    spin = axes[k][after] * frame[last, side] - axes[k][last] * frame[after, side]
                    slope[i, side, YAW + k] = _DEGREE * spin
                slope[i, side, BEARING] = slope[i, side, YAW]
            frame[side, 3], slope[side, 3, X + side] = v[X + side], 1
        half = math.exp(v[WIDTH] + v[ASPECT]) / 2
        frame[1, 3] += half
        slope[1, 3, WIDTH] = slope[1, 3, ASPECT] = half
    return frames, slopes


def posed(values: Array) -> tuple[Array, Array]:
    """From values (..., 10): frames (..., 1, 3, 4), and their derivatives on a further axis."""
    frames, slopes = _posed(values.reshape(-1, 10))
    shape = *values.shape[:-1], 1, 3, 4
    return frames.reshape(shape), slopes.reshape(*shape, 10)
