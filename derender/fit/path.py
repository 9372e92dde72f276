"""One smooth path through what each frame says of a body's centre.

Nothing here knows of walls, so a path through one, or a jump over nothing, is kept as seen.
"""

from __future__ import annotations

import numpy as np

from derender.fit.solver import Factor, Linear, cauchy, solve
from derender.geometry.rotation import Array
from derender.geometry.runs import runs_of

# Spreads of acceleration, in m/s^2, and of speed, in m/s.
_WALKING, _BOUNCING, _UNSEEN_RISE = 15.0, 200.0, 10.0
_ALONG_A_JUMP, _ACROSS_A_JUMP = 4.0, 0.3
_SPEED = np.array([3.0, 8.0, 3.0])
_ACROSS_A_SLOPE = 0.01  # Times its steepness. Things mostly go straight up or down one.
_STEADIER = 20.0  # By how many times the acceleration of a steady body is less.
_BRISK = 1.2  # m/s. For a faster body, the spreads are wider.
_CONTACT = 0.002  # Metres.
_SHARED_ERROR = 1.0, 0.3  # As a share of one frame's own: in contact, and not.
_FARTHEST = 50.0  # Metres that a centre may move in one step.


def _stiffness(path: Array, seen: Array, flying: Array) -> Array:
    """(n, 3, 3): each frame's acceleration in its spreads. Seen from above, a jump is straight."""
    spreads = np.where(
        seen[:, None], (_WALKING, _BOUNCING, _WALKING), (_WALKING, _UNSEEN_RISE, _WALKING)
    )
    stiffness = np.eye(3) / spreads[:, None]
    for start, stop in runs_of(flying):
        way = (path[min(stop, len(path) - 1)] - path[max(start - 1, 0)])[::2]
        along = np.outer(way, way) / (way @ way + 1e-4)
        stiffness[start:stop, ::2, ::2] = (
            along / _ALONG_A_JUMP + (np.eye(2) - along) / _ACROSS_A_JUMP
        )
    return stiffness


def _smoothness(
    times: Array, path: Array, seen: Array, flying: Array, haste: float
) -> list[Factor]:
    rates, first = 1 / np.diff(times).clip(1e-3), 3 * np.arange(len(times))[:, None]
    speed = rates[:, None, None] * np.kron([-1, 1], np.diag(1 / _SPEED)) / haste
    before, after = rates[:-1], rates[1:]
    bend = (
        np.column_stack([before, -before - after, after]) * (2 / (1 / before + 1 / after))[:, None]
    )
    stiffness = _stiffness(path, seen, flying)[1:-1] / haste**2
    turns = (bend[:, None, :, None] * stiffness[:, :, None]).reshape(-1, 3, 9)
    steady = _STEADIER * ~flying[1:-1, None, None]
    return [
        Linear("speed", first[:-1] + np.arange(6), speed),
        Linear("smoothness", first[:-2] + np.arange(9), turns),
        # Most of the time a body on the ground stands, or goes straight on at one speed.
        Linear("steadiness", first[:-2] + np.arange(9), turns[:, ::2] * steady, 0, cauchy(1.0)),
    ]


def fit_path(
    times: Array, centers: Array, precisions: Array, planes: Array, flying: Array
) -> tuple[Array, Array]:
    """The most probable centres (n, 3), and their standard deviations.

    `precisions` (n, 3, 3) are zero where the body is not seen. Where a row of `planes` (n, 4) is
    not zero, the centre x has `planes[:3] . x == planes[3]`.
    """
    seen, columns = precisions[:, 0, 0] > 0, np.arange(centers.size).reshape(-1, 3)
    roots = np.linalg.cholesky(precisions + 1e-9 * np.eye(3)).swapaxes(1, 2)
    matrix = np.concatenate([roots, planes[:, None, :3] / _CONTACT], axis=1)
    target = np.hstack([(roots @ centers[..., None])[..., 0], planes[:, 3:] / _CONTACT])
    across = np.cross(planes[:, :3], (0, 1, 0))[1:] * planes[:-1, 1:2]  # Nothing on level ground.
    rates = 1 / np.diff(times).clip(1e-3)[:, None, None] / _ACROSS_A_SLOPE
    aside = Linear(
        "slope",
        columns[:-1, :1] + np.arange(6),
        rates * np.hstack([-across, across])[:, None],
        0,
        cauchy(1.0),
    )
    path, trust, haste = centers, np.ones((len(times), 1)), 1.0
    for _ in range(3):
        factors: list[Factor] = [
            Linear("sight", columns, matrix * trust[..., None], target * trust)
        ]
        factors += [*_smoothness(times, path, seen, flying, haste), aside]
        solution = solve(factors, path.reshape(1, -1), _FARTHEST, [0])
        path = solution.values.reshape(-1, 3)
        # A frame whose outline misleads is also wrong about its contact, so it goes as a whole.
        misses = np.linalg.norm(roots @ (path - centers)[..., None], axis=1)
        trust = cauchy(5.0)(misses)[0] ** 0.5
        speeds = np.hypot(*np.diff(path, axis=0).T[::2]) / np.diff(times).clip(1e-3)
        haste = max(float(np.quantile(np.append(speeds, 0), 0.75)) / _BRISK, 1)
    # Neighbouring frames err alike, so part of one frame's error is left however many agree.
    alone = np.linalg.inv(matrix.swapaxes(1, 2) @ matrix + np.eye(3) / _FARTHEST**2)
    shared = np.where(planes.any(axis=1), *_SHARED_ERROR) * seen
    variances = solution.covariance(columns)[0] + shared[:, None, None] ** 2 * alone
    return path, np.sqrt(np.diagonal(variances, axis1=1, axis2=2).clip(0))
