"""Distances between convex hulls."""

from __future__ import annotations

import numpy as np
import scipy

from derender.geometry.rotation import Array

_STIFFNESS = 1e3


def separation(a: Array, b: Array) -> Array:
    """The shortest vector from the hull of the points `b` to that of `a`; 0 if they overlap.

    A point of a hull is a mean of its points, with weights that are not negative and sum to 1.
    """
    origin, unit = a[0], max(float(np.abs(np.vstack([a, b]) - a[0]).max()), 1e-9)
    points = np.vstack([a - origin, origin - b]).T / unit
    sums = _STIFFNESS * np.repeat(np.eye(2), (len(a), len(b)), axis=1)
    targets = np.append(np.zeros(len(points)), [_STIFFNESS] * 2)
    weights = scipy.optimize.nnls(np.vstack([points, sums]), targets, maxiter=1000)[0]
    return points @ weights * unit
