"""The normal equations of many copies of a problem, and their solution by elimination.

A curvature is (copies, n, reach + 1): entry [i, d] is that of variables i and i - d. Variables are
eliminated from the last, and zeros are passed over. So a path's chain is cheap, and so are many
bodies that share only a camera, which comes first.
"""

from __future__ import annotations

import numpy as np

from derender.compiled import In2, In3, In4, Indices, Out2, Out3, kernel
from derender.geometry.rotation import Array


@kernel
def accumulate(
    curvature: Out3,
    gradient: Out2,
    limits: In2,
    columns: Indices,
    residuals: In3,
    jacobian: In4,
    weights: In3,
) -> None:
    """Add one factor's rows, but for the variables whose limit is 0."""
    most = columns.shape[1]
    free, slopes, block = np.empty(most, np.int64), np.empty(most), np.empty((most, most + 1))
    for copy in range(len(gradient)):
        for row in range(len(columns)):
            count = 0
            for m in range(most):
                free[count] = m
                count += limits[copy, columns[row, m]] > 0
            block[:] = 0  # The row's own curvature; and in its last column, its gradient.
            for r in range(residuals.shape[2]):
                for a in range(count):
                    slopes[a] = jacobian[copy, row, r, free[a]]
                    pull = weights[copy, row, r] * slopes[a]
                    if pull != 0:
                        block[a, most] += pull * residuals[copy, row, r]
                        for b in range(a + 1):
                            block[a, b] += pull * slopes[b]
            for a in range(count):
                i = columns[row, free[a]]
                gradient[copy, i] += block[a, most]
                for b in range(a + 1):
                    j = columns[row, free[b]]
                    curvature[copy, max(i, j), abs(i - j)] += block[a, b]


@kernel
def eliminate(curvature: Out3, gradient: In2, limits: In2) -> Array:
    """The Gauss-Newton step. The curvature becomes its pivots, at d = 0, and its multipliers.

    What nothing determines stays where it is, give or take its limit.
    """
    copies, count, width = curvature.shape
    step, used = np.empty((copies, count)), np.empty(width, np.int64)
    for copy in range(copies):
        rows, x = curvature[copy], step[copy]
        for k in range(count):
            x[k] = -gradient[copy, k]
        for k in range(count - 1, -1, -1):
            rows[k, 0] = max(rows[k, 0], 0.0) + 1 / max(limits[copy, k], 1e-6) ** 2
            found = 0
            for d in range(1, min(width, k + 1)):
                if rows[k, d] != 0:
                    used[found] = d
                    found += 1
            for a in range(found):
                d = used[a]
                share = rows[k, d] / rows[k, 0]
                for b in range(a, found):
                    rows[k - d, used[b] - d] -= share * rows[k, used[b]]
                x[k - d] -= share * x[k]
                rows[k, d] = share
        for k in range(count):
            x[k] /= rows[k, 0]
            for d in range(1, min(width, k + 1)):
                x[k] -= rows[k, d] * x[k - d]
    return step


@kernel
def inverse(eliminated: In3) -> Array:
    """The entries of the curvature's inverse within its reach, by Takahashi's recursion."""
    copies, count, width = eliminated.shape
    result = np.zeros((copies, count, width))
    for copy in range(copies):
        rows, z = eliminated[copy], result[copy]
        for k in range(count):
            z[k, 0], reach = 1 / rows[k, 0], min(width, k + 1)
            for d in range(1, reach):
                if rows[k, d] != 0:
                    for e in range(1, reach):
                        z[k, e] -= rows[k, d] * z[k - min(d, e), abs(d - e)]
            for d in range(1, reach):
                z[k, 0] -= rows[k, d] * z[k, d]
    return result
