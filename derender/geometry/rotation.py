"""Conversions between rotation matrices, quaternions and Unity's Euler angles."""

from __future__ import annotations

import math
import warnings
from typing import Annotated, Any

import numpy as np
import scipy
from numpy.typing import ArrayLike, NDArray
from pydantic import AfterValidator, Field

Array = NDArray[Any]
Number = Annotated[float, Field(allow_inf_nan=False, ge=-1e9, le=1e9)]
Vector = tuple[Number, Number, Number]


def _check_unit(quaternion: tuple[float, ...]) -> tuple[float, ...]:
    if abs(math.hypot(*quaternion) - 1) > 0.02:
        raise ValueError("a rotation must be a unit quaternion [x, y, z, w]")
    return quaternion


Quaternion = Annotated[tuple[Number, Number, Number, Number], AfterValidator(_check_unit)]


def as_tuple(values: ArrayLike, digits: int = 6) -> Any:
    """Plain rounded floats, as files hold them."""
    return tuple((np.asarray(values, float).round(digits) + 0.0).tolist())


def matrix_from_quaternion(quaternion: ArrayLike) -> Array:
    """This and its inverse run once an entity a frame, where SciPy's take ten times as long."""
    x, y, z, w = np.asarray(quaternion, float).tolist()
    if not 0 < (norm := x * x + y * y + z * z + w * w) < math.inf:
        raise ValueError("a rotation must be a unit quaternion [x, y, z, w]")
    entries = [
        [w * w + x * x - y * y - z * z, 2 * (x * y - z * w), 2 * (x * z + y * w)],
        [2 * (x * y + z * w), w * w - x * x + y * y - z * z, 2 * (y * z - x * w)],
        [2 * (x * z - y * w), 2 * (y * z + x * w), w * w - x * x - y * y + z * z],
    ]
    return np.array(entries) / norm


def quaternion_from_matrix(matrix: Array) -> Array:
    (a, b, c), (d, e, f), (g, h, i) = matrix.tolist()
    # Each row is the quaternion times four of one of its parts; the largest part is the safest.
    rows = [
        (1 + a - e - i, b + d, c + g, h - f),
        (b + d, 1 - a + e - i, f + h, c - g),
        (c + g, f + h, 1 - a - e + i, d - b),
        (h - f, c - g, d - b, 1 + a + e + i),
    ]
    row = rows[max(range(4), key=lambda k: rows[k][k])]
    return np.array(row) / math.copysign(math.hypot(*row), row[3])


def matrix_from_euler(x: ArrayLike = 0.0, y: ArrayLike = 0.0, z: ArrayLike = 0.0) -> Array:
    """Matrices (..., 3, 3) for angles in degrees, applied about z, then x, then y.

    x is pitch (positive looks down), y is heading (0 faces +z, 90 faces +x) and z is roll.
    """
    x, y, z = np.radians(x), np.radians(y), np.radians(z)
    matrices, sy, cy = np.zeros((*np.broadcast(x, y, z).shape, 3, 3)), np.sin(y), np.cos(y)
    entries = {(0, 0): cy, (0, 2): sy, (1, 1): np.ones(()), (2, 0): -sy, (2, 2): cy}
    if np.count_nonzero(x) or np.count_nonzero(z):  # Most things are upright.
        sx, cx, sz, cz = np.sin(x), np.cos(x), np.sin(z), np.cos(z)
        a, b = sx * sz, sx * cz
        entries = {(0, 0): cy * cz + sy * a, (0, 1): sy * b - cy * sz, (0, 2): sy * cx}
        entries |= {(1, 0): cx * sz, (1, 1): cx * cz, (1, 2): -sx}
        entries |= {(2, 0): cy * a - sy * cz, (2, 1): sy * sz + cy * b, (2, 2): cy * cx}
    for (row, column), values in entries.items():
        matrices[..., row, column] = values
    return matrices


def _rotations() -> Any:
    """SciPy imports a subpackage when it is first used, and this one is slow to import."""
    return scipy.spatial.transform.Rotation


def matrix_from_vector(vector: Array) -> Array:
    """A rotation vector is along the axis, and as long as the angle in radians."""
    return _rotations().from_rotvec(vector).as_matrix()


def vector_from_matrix(matrix: Array) -> Array:
    return _rotations().from_matrix(matrix).as_rotvec()


def matrix_between(start: Array, stop: Array) -> Array:
    """The least turn from one direction to another."""
    return _rotations().align_vectors([stop], [start])[0].as_matrix()


def _angles(matrix: Array, order: Any) -> Array:
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", UserWarning)  # At gimbal lock any solution will do.
        return _rotations().from_matrix(np.array(matrix)).as_euler(order, degrees=True)


def euler_from_matrix(matrix: Array) -> Array:
    """The (x, y, z) degrees that `matrix_from_euler` takes."""
    return _angles(matrix, "YXZ")[..., [1, 0, 2]]


def fixed_angles_from_matrix(matrix: Array) -> Array:
    """Degrees about the fixed axes x, then y, then z. The y is within 90 of 0."""
    return _angles(matrix, "xyz")


def matrix_from_fixed_angles(angles: Array) -> Array:
    return _rotations().from_euler("xyz", angles, degrees=True).as_matrix()


def angle_between(a: Array, b: Array) -> Array:
    """Degrees of the rotation from matrices `a` to matrices `b`."""
    chord = np.linalg.norm(a - b, axis=(-2, -1)) / math.sqrt(8)
    return np.degrees(2 * np.arcsin(np.clip(chord, 0, 1)))
