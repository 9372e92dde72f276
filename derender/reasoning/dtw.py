"""Dynamic time warping."""

from __future__ import annotations

import numpy as np

from derender.geometry.rotation import Array


def warped_distances(paths: Array, observed: Array, slack: float = 0.0) -> Array:
    """For each path (k, n, 3), the least sum of distances to `observed` over monotone pairings.

    A distance d counts as hypot(d, slack) - slack, so that those under `slack` count for little.
    """
    gaps = np.hypot(np.linalg.norm(paths[:, :, None] - observed, axis=3), slack) - slack
    totals = gaps[:, 0].cumsum(axis=1)
    for row in gaps.transpose(1, 0, 2)[1:]:
        entering = np.minimum(totals, np.insert(totals[:, :-1], 0, np.inf, axis=1))
        # Enter the row at any earlier column and run along it: a running minimum.
        along = row.cumsum(axis=1)
        totals = along + np.minimum.accumulate(entering + row - along, axis=1)
    return totals[:, -1]
