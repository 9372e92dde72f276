"""One smooth path through what each frame says of the agent's centre.

Nothing here knows of walls, so a path through one, or a jump over nothing, is kept as seen.
"""

from __future__ import annotations

import numpy as np
from scipy import sparse
from scipy.sparse.linalg import spsolve

from derender.geometry.rotation import Array

# Spreads of acceleration, in m/s^2, and of speed, in m/s.
_WALKING, _BOUNCING, _UNSEEN_RISE = 15.0, 200.0, 10.0
_ALONG_A_JUMP, _ACROSS_A_JUMP = 4.0, 0.3
_SPEED = np.array([3.0, 8.0, 3.0])
_CONTACT = 0.002


def runs_of(flags: Array) -> Array:
    """The start and the stop (n, 2) of each run of True."""
    return np.flatnonzero(np.diff(flags, prepend=False, append=False)).reshape(-1, 2)


def _blocks(matrices: Array) -> sparse.bsr_array:
    count = len(matrices)
    return sparse.bsr_array((matrices, np.arange(count), np.arange(count + 1)), (3 * count,) * 2)


def _stiffness(path: Array, seen: Array, flying: Array) -> Array:
    """The precision (n, 3, 3) of each frame's acceleration. Seen from above, a jump is straight."""
    spreads = np.where(
        seen[:, None], (_WALKING, _BOUNCING, _WALKING), (_WALKING, _UNSEEN_RISE, _WALKING)
    )
    stiffness = np.eye(3) / spreads[:, None] ** 2
    for start, stop in runs_of(flying):
        way = (path[min(stop, len(path) - 1)] - path[max(start - 1, 0)])[::2]
        along = np.outer(way, way) / (way @ way + 1e-4)
        stiffness[start:stop, ::2, ::2] = (
            along / _ALONG_A_JUMP**2 + (np.eye(2) - along) / _ACROSS_A_JUMP**2
        )
    return stiffness


def smooth_path(
    times: Array, centers: Array, precisions: Array, planes: Array, flying: Array
) -> Array:
    """The most probable centres (n, 3).

    `precisions` (n, 3, 3) are zero where the agent is not seen. Where a row of `planes` (n, 4) is
    not zero, the centre x has `planes[:3] . x == planes[3]`.
    """
    count, seen = len(times), precisions[:, 0, 0] > 0
    touching = planes[:, :3, None] * planes[:, None, :3] / _CONTACT**2
    pushes = planes[:, :3] * planes[:, 3:] / _CONTACT**2
    spans = np.diff(times).clip(1e-3)
    speed = sparse.diags_array([-1 / spans, 1 / spans], offsets=[0, 1], shape=(count - 1, count))
    tension = sparse.kron(speed.T @ speed, np.diag(1 / _SPEED**2))
    path, trust = centers, np.ones((count, 1, 1))
    for _ in range(3):
        matrix = _blocks(trust * (precisions + touching) + 1e-9 * np.eye(3)) + tension
        if count > 2:
            rows = speed.tocsr()
            bend = sparse.diags_array(2 / (spans[1:] + spans[:-1])) @ (rows[1:] - rows[:-1])
            bend = sparse.kron(bend, np.eye(3))
            matrix = matrix + bend.T @ _blocks(_stiffness(path, seen, flying)[1:-1]) @ bend
        force = trust[..., 0] * ((precisions @ centers[..., None])[..., 0] + pushes)
        path = spsolve(sparse.csc_array(matrix), force.ravel(), "NATURAL").reshape(-1, 3)
        miss = (path - centers)[:, None]
        trust = 1 / (1 + miss @ precisions @ miss.transpose(0, 2, 1) / 25)
    return path
