"""Viterbi's algorithm."""

from __future__ import annotations

import numpy as np

from derender.geometry.rotation import Array


def cheapest_path(costs: Array, switches: Array) -> Array:
    """A state for each step, given costs (steps, states) and those of going from row to column.

    `switches` is one matrix, or one for arriving at each step.
    """
    switches = np.broadcast_to(switches, (*costs.shape, costs.shape[1]))
    origins, total = np.zeros(costs.shape, np.int16), costs[0]
    for step in range(1, len(costs)):
        ways = total[:, None] + switches[step]
        origins[step], total = ways.argmin(axis=0), ways.min(axis=0) + costs[step]
    path = np.full(len(costs), total.argmin())
    for step in range(len(costs) - 1, 0, -1):
        path[step - 1] = origins[step, path[step]]
    return path
