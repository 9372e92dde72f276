"""Exact intersection over union of oriented boxes."""

from __future__ import annotations

import numpy as np
import scipy

from derender.geometry.box import EDGES, Box
from derender.geometry.rotation import Array

# Edges that lie in a face of the other box must count as inside it.
_SLACK = 1e-9


def _edges_inside(box: Box, other: Box) -> Array:
    """End points of the parts of `box`'s edges that lie in `other`."""
    start, end = box.corners[EDGES].transpose(1, 0, 2)
    padded = Box(other.center, other.size + _SLACK * other.size.max(), other.world_from_box)
    enter, leave = padded.span(start, end - start)
    enter, leave = np.maximum(enter, 0), np.minimum(leave, 1)
    kept = enter <= leave
    return np.concatenate([(start + t[:, None] * (end - start))[kept] for t in (enter, leave)])


def box_iou(a: Box, b: Box) -> float:
    """A value in [0, 1]; 0 when either box has no volume.

    Every vertex of the intersection is on an edge of one box and inside the other, so the
    intersection is the convex hull of the clipped edges.
    """
    offset = b.center - a.center
    reach = (np.linalg.norm(a.size) + np.linalg.norm(b.size)) / 2
    if a.volume == 0 or b.volume == 0 or np.linalg.norm(offset) > reach:
        return 0.0
    # In a's own frame, precision does not depend on the distance from the origin.
    b = Box(offset @ a.world_from_box, b.size, a.world_from_box.T @ b.world_from_box)
    a = Box(np.zeros(3), a.size)
    points = np.concatenate([_edges_inside(a, b), _edges_inside(b, a)]) / a.size
    if len(points) < 4:
        return 0.0
    try:
        share = scipy.spatial.ConvexHull(points).volume
    except scipy.spatial.QhullError:  # Flat, or nearly degenerate. Joggling costs about 1e-10.
        share = scipy.spatial.ConvexHull(np.tile(points, (2, 1)), qhull_options="QJ").volume
    shared = min(share * a.volume, a.volume, b.volume)
    return round(float(shared / (a.volume + b.volume - shared)), 7)
