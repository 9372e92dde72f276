"""Triangle meshes of the shapes, and an agent's face."""

from __future__ import annotations

from functools import cache

import numpy as np
from scipy.spatial import ConvexHull

from derender.geometry import Box
from derender.geometry.box import UNIT_CORNERS
from derender.geometry.rotation import Array
from derender.geometry.shapes import revolve, shape_points
from derender.synth.scene import Face

#: The centre of the right eye, in the unit cube.
_EYES = {
    "cube": (0.2, 0.2, 0.52),
    "sphere": (0.19, 0.2, 0.43),
    "cone": (0.16, 0.05, 0.2),
    "cylinder": (0.19, 0.22, 0.46),
    "pyramid": (0.15, 0.0, 0.26),
    "octahedron": (0.15, 0.12, 0.38),
    "bowl": (0.19, 0.25, 0.44),
}
#: Shapes with a hole, which only parts take, and the thickness of each as a share of its width.
RINGS = {"torus": 0.3, "hoop": 0.14, "tube": 0.08}
WEDGE = "wedge"  # Half a cube, whose slope falls towards -x. Only parts take it.


def _profile(shape: str) -> tuple[Array, Array]:
    """The radii and heights of a hollow shape's section, up its outside and down its inside."""
    if shape == "bowl":
        arc = np.linspace(0, np.pi / 2, 8)
        radii = np.concatenate([np.sin(arc) / 2, np.sin(arc[::-1]) * 0.45])
        return radii, np.concatenate([0.5 - np.cos(arc), 0.5 - np.cos(arc[::-1]) * 0.9])
    if shape == "tube":
        return 0.5 - RINGS[shape] * np.array([0, 0, 1, 1, 0]), np.array([-1, 1, 1, -1, -1]) / 2
    arc = np.linspace(0, 2 * np.pi, 13)
    return 0.5 - RINGS[shape] * (1 - np.cos(arc)) / 2, np.sin(arc) / 2


@cache
def hull_points(shape: str, steps: int = 24) -> Array:
    """Points (n, 3) with the convex hull of a solid or a ring."""
    if shape in RINGS:
        return revolve(*_profile(shape), steps).reshape(-1, 3)
    if shape == WEDGE:
        return UNIT_CORNERS[UNIT_CORNERS[:, 0] >= UNIT_CORNERS[:, 1]]
    return shape_points(shape, steps)


def _hollow_triangles(shape: str) -> Array:
    rings = revolve(*_profile(shape), 32 if shape == "bowl" else 20)
    turned = np.roll(rings, -1, axis=1)
    halves = [(rings[:-1], rings[1:], turned[1:]), (rings[:-1], turned[1:], turned[:-1])]
    return np.concatenate([np.stack(half, axis=2).reshape(-1, 3, 3) for half in halves])


def _normals(triangles: Array) -> Array:
    return np.cross(triangles[:, 1] - triangles[:, 0], triangles[:, 2] - triangles[:, 0])


def shape_mesh(shape: str) -> tuple[Array, Array]:
    """Triangles (n, 3, 3) in the unit cube, wound outwards, and a normal at each corner."""
    if shape in ("bowl", *RINGS):
        triangles = _hollow_triangles(shape)
        triangles = triangles[np.linalg.norm(_normals(triangles), axis=1) > 1e-9]
    else:
        points = hull_points(shape, 32)
        hull = ConvexHull(points)
        triangles = points[hull.simplices]
        inward = (_normals(triangles) * hull.equations[:, :3]).sum(axis=1) < 0
        triangles[inward] = triangles[inward, ::-1]
    flat = _normals(triangles)
    flat /= np.linalg.norm(flat, axis=1, keepdims=True)
    # A corner takes the mean normal of the faces that meet there at a gentle angle.
    corners, faces = triangles.reshape(-1, 3), np.repeat(flat, 3, axis=0)
    place = np.unique(corners.round(6) + 0.0, axis=0, return_inverse=True)[1].reshape(-1)
    smooth = ((place[:, None] == place) & (faces @ faces.T > 0.85)) @ faces
    smooth /= np.linalg.norm(smooth, axis=1, keepdims=True)
    return triangles, smooth.reshape(-1, 3, 3)


def _front(shape: str, x: Array, y: Array) -> Array:
    """The z of a shape's surface on its +z side."""
    radius = {
        "sphere": np.sqrt(0.25 - y**2),
        "bowl": np.sqrt(1 - (0.5 - y) ** 2) / 2,
        "cone": (0.5 - y) / 2,
        "pyramid": (0.5 - y) / 2,
        "octahedron": 0.5 - np.abs(y),
    }.get(shape, np.full_like(y, 0.5))
    flat = shape in ("cube", "pyramid", "octahedron")
    return radius if flat else np.sqrt(np.maximum(radius**2 - x**2, 0))


def face_balls(shape: str, box: Box, radius: float, face: Face) -> list[tuple[Box, float]]:
    """The whites, pupils and mouth on an agent's +z side, each with its grey level."""
    x, y, z = _EYES[shape]
    rows = [
        (side, y, z + ahead, 2 * radius * scale, grey)
        for side in (-x, x)
        for ahead, scale, grey in ((0, 1, 1.0), (0.62 * radius, 0.62, 0.03))
    ]
    if face == "smile":
        across = np.linspace(-0.24, 0.24, 13)
        up = -0.22 + 1.8 * across**2
        mouth = zip(across, up, _front(shape, across, up), strict=True)
        rows += [(*point, 0.09, float(radius > 0.14)) for point in mouth]
    return [
        (Box(box.place(np.array(point)), np.full(3, side * box.size[0])), grey)
        for *point, side, grey in rows * (face != "none")
    ]
