"""One camera for a video: a rig if the picture bears it out, or else an estimate."""

from __future__ import annotations

import itertools
import math
from collections.abc import Sequence

import numpy as np
from numpy.typing import ArrayLike
from scipy.optimize import least_squares

from derender.geometry import Camera
from derender.geometry.rigs import BACK_WALL_Z, RIGS, Rig
from derender.geometry.rotation import Array, as_tuple, matrix_from_euler
from derender.solve.lines import remeasured

# Where a rig must put the foot of the back wall: within this many metres, and degrees of square.
_WALL_DISTANCE, _WALL_ANGLE = 0.12, 1.0
_FOOT_ERROR = 0.2  # Pixels.
_SPREADS = np.array([5.0, 8.0, 1.5, 0.12])  # Of the head's pitch, heading, roll and log focal.
_REFERENCE_WIDTH = 720  # Tolerances are in pixels of a picture this wide.


def _strays(ends: Array, size: tuple[int, int], views: Array) -> Array:
    """For views (..., 4), how far each segment's ends are from pointing along the nearest axis."""
    axes = matrix_from_euler(*np.moveaxis(views[..., :3], -1, 0))  # A row is a vanishing point.
    points = axes[..., :2] * (1, -1) * np.exp(views[..., 3, None, None])
    middle, half = ends.mean(axis=1) - np.divide(size, 2), (ends[:, 1] - ends[:, 0]) / 2
    x, y = (points[..., i, None] - axes[..., 2:] * middle[:, i] for i in (0, 1))
    strays = np.abs(half[:, 0] * y - half[:, 1] * x) / (np.hypot(x, y) + 1e-9)
    return strays.min(axis=-2) * _REFERENCE_WIDTH / max(size)


def _support(ends: Array, size: tuple[int, int], views: Array, tolerance: float) -> Array:
    """The length of the segments that lie along an axis, as a share of all."""
    lengths = np.linalg.norm(ends[:, 1] - ends[:, 0], axis=1)
    return (
        np.exp(-((_strays(ends, size, views) / tolerance) ** 2)) @ lengths / max(lengths.sum(), 1)
    )


def _view(camera: Camera) -> Array:
    return np.append(camera.euler, math.log(camera.fx))


def _align(
    ends: Array,
    size: tuple[int, int],
    usual: Array,
    start: Array,
    tolerances: Sequence[ArrayLike] = (1.0, 0.4),
) -> tuple[float, Array]:
    def residuals(view: Array, tolerance: Array) -> Array:
        strays = _strays(ends, size, view) / tolerance
        return np.append(1.5 * strays / np.sqrt(1 + strays**2), (view - usual) / _SPREADS)

    for tolerance in tolerances:
        fit = least_squares(residuals, start, x_scale=_SPREADS, args=(tolerance,), max_nfev=12)
        start = fit.x
    return fit.cost, fit.x


def _contradicted(camera: Camera, ends: Array, size: tuple[int, int]) -> bool:
    """Whether many lines, and most of them, prefer another direction or lens."""
    if len(ends) < 25:
        return False
    view = _view(camera)
    better = _align(ends, size, view, view)[1]
    own, other = _support(ends, size, np.array([view, better]), 0.4)
    return bool(
        (np.abs(better - view) > (1.2, 1.2, 1.0, 0.08)).any() and other > max(1.5 * own, 0.55)
    )


def find_rig(feet: list[Array], ends: Array, size: tuple[int, int]) -> Rig | None:
    """The rig that puts the wall's foot where AGENT's is, unless the other lines contradict it."""
    for foot, rig in itertools.product(feet, RIGS.values()):
        camera = rig.camera(size)
        (x0, _, z0), (x1, _, z1) = camera.cast(foot, rig.ground)
        square = abs(z1 - z0) < math.tan(math.radians(_WALL_ANGLE)) * abs(x1 - x0)
        if square and abs((z0 + z1) / 2 - BACK_WALL_Z) < _WALL_DISTANCE:
            return None if _contradicted(camera, ends, size) else rig
    return None


def orient(guess: Camera, feet: list[Array], ends: Array, image: Array) -> Camera:
    """Turn and zoom the head's camera until the room's lines run along the world's axes."""
    size, count = (image.shape[1], image.shape[0]), len(ends)
    ends = np.concatenate([ends, *(foot[None] for foot in feet[:1] * 6)])
    usual = view = _view(guess)
    if len(ends) >= 4:
        ranges = np.arange(-9, 10, 1.5), np.arange(-24, 25, 1.5), [0], np.arange(-3, 4) * 0.08
        grid = np.array(list(itertools.product(*ranges)))
        merit = np.log(_support(ends[-6:], size, usual + grid, 3.0) + 0.5)
        merit += 3 * np.log(_support(ends[:150], size, usual + grid, 1.2) + 0.05)
        merit -= 0.02 * ((grid / _SPREADS) ** 2).sum(axis=1)
        starts = usual + grid[np.argsort(-merit)[:20:4]]
        view = min((_align(ends, size, usual, start) for start in starts), key=lambda f: f[0])[1]
    if count:
        ends[:count], errors = remeasured(image, ends[:count])
        errors = (
            np.append(errors, [_FOOT_ERROR] * (len(ends) - count)) * _REFERENCE_WIDTH / max(size)
        )
        view = _align(ends, size, usual, view, (4 * errors, 2 * errors))[1]
    return Camera.from_euler(guess.position, view[:3], size, math.exp(view[3]), "estimate")


def place(camera: Camera, height: float, ground: float, feet: list[Array]) -> Camera:
    """Put an estimated camera `height` above the ground, and choose the horizontal origin.

    The back wall, if it is seen, goes where AGENT's is. Nothing shows x: it is that of a rig with
    the same heading, or else stays.
    """
    x, _, z = camera.position
    for rig in RIGS.values():
        if abs((camera.euler[1] - rig.euler[1] + 180) % 360 - 180) < 5:
            x = rig.position[0]
    lifted = camera.model_copy(update={"position": (x, ground + height, z)})
    for foot in feet[:1]:
        (x0, _, z0), (x1, _, z1) = lifted.cast(foot, ground)
        if abs(z1 - z0) < 0.1 * abs(x1 - x0) and abs(z0 - z) < 30:
            z += BACK_WALL_Z - (z0 + z1) / 2
    return camera.model_copy(update={"position": as_tuple((x, ground + height, z))})
