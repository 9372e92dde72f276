"""The solids that agents and goals are made of, as convex point sets in the unit cube."""

from __future__ import annotations

from functools import cache

import numpy as np

from derender.geometry.box import UNIT_CORNERS
from derender.geometry.rotation import Array

SHAPES = ("cube", "sphere", "cone", "cylinder", "pyramid", "octahedron", "bowl")
AGENT_SHAPES = SHAPES[:3]
ROUND_SHAPES = ("sphere", "cone", "cylinder", "bowl")  # Alike from every side.


def revolve(radii: Array, heights: Array, steps: int) -> Array:
    """Rings of points (len(radii), steps, 3) about the y axis."""
    angle = np.linspace(0, 2 * np.pi, steps, endpoint=False)
    x, z = np.outer(radii, np.cos(angle)), np.outer(radii, np.sin(angle))
    return np.stack([x, np.broadcast_to(heights[:, None], x.shape), z], axis=-1)


@cache
def shape_points(shape: str, steps: int = 24) -> Array:
    """Points (n, 3) whose hull is the shape and whose bounding box is [-0.5, 0.5]^3."""
    square = UNIT_CORNERS[UNIT_CORNERS[:, 1] < 0]
    apex = np.array([[0, 0.5, 0]])
    if shape == "cube":
        return UNIT_CORNERS
    if shape == "pyramid":
        return np.concatenate([square, apex])
    if shape == "octahedron":
        return np.concatenate([square * (1, 0, 1), apex, -apex])
    half, quarter = np.linspace(0, np.pi, steps // 2 + 1), np.linspace(0, np.pi / 2, steps // 4 + 1)
    radii, heights = {
        "sphere": (np.sin(half) / 2, np.cos(half) / 2),
        "bowl": (np.sin(quarter) / 2, 0.5 - np.cos(quarter)),
        "cone": (np.array([0.5, 0]), np.array([-0.5, 0.5])),
        "cylinder": (np.array([0.5, 0.5]), np.array([-0.5, 0.5])),
    }[shape]
    return np.unique(revolve(radii, heights, steps).reshape(-1, 3).round(9) + 0.0, axis=0)
