"""The convex hulls of bodies in the picture, and how far pixels are from their sides."""

from __future__ import annotations

from functools import lru_cache

import numpy as np

from derender.compiled import In1, In2, In3, In4, kernel
from derender.geometry import Camera
from derender.geometry.camera import NEAR
from derender.geometry.rotation import Array

_FACING = 0.4  # The least cosine between the normals of a point and of its side.


@lru_cache(maxsize=4)
def view_of(camera: Camera) -> Array:
    """(5, 3): its right, up and forward, each scaled to pixels; its place; its principal point."""
    axes = camera.world_from_camera.T * [[camera.fx], [-camera.fy], [1]]
    return np.array([*axes, camera.position, (camera.cx, camera.cy, 0)])


@kernel
def _hull(view: In2, points: In2, frames: In3) -> tuple[Array, Array, Array]:
    """Of one body. Each point's pixel and depth; the loop of those on the hull; and each side's
    outward normal and level."""
    seen = np.empty((len(points), 3))
    for v in range(len(points)):
        x, y, depth = 0.0, 0.0, 0.0
        for axis in range(3):
            way = -view[3, axis]
            for k in range(points.shape[1]):
                way += points[v, k] * frames[k // 4, axis, k % 4]
            x += view[0, axis] * way
            y += view[1, axis] * way
            depth += view[2, axis] * way
        depth = max(depth, NEAR)
        seen[v, 0], seen[v, 1], seen[v, 2] = view[4, 0] + x / depth, view[4, 1] + y / depth, depth

    loop, sides, count = np.zeros(len(points) + 1, np.int64), np.empty((len(points), 3)), 0
    for v in range(len(points)):
        if (seen[v, 0], seen[v, 1]) < (seen[loop[0], 0], seen[loop[0], 1]):
            loop[0] = v
    while count < len(points):  # Gift wrapping. Of points in a line it takes the farthest.
        best, x, y, dx, dy = loop[count], seen[loop[count], 0], seen[loop[count], 1], 0.0, 0.0
        for v in range(len(points)):
            ex, ey = seen[v, 0] - x, seen[v, 1] - y
            turn = dx * ey - dy * ex
            if turn < -1e-7 or (turn < 1e-7 and ex * ex + ey * ey > dx * dx + dy * dy):
                best, dx, dy = v, ex, ey
        length = np.sqrt(dx * dx + dy * dy) + 1e-9
        sides[count, 0], sides[count, 1] = dy / length, -dx / length
        sides[count, 2] = (dy * x - dx * y) / length
        count += 1
        loop[count] = best
        if abs(seen[best, 0] - seen[loop[0], 0]) + abs(seen[best, 1] - seen[loop[0], 1]) < 1e-6:
            break
    return seen, loop, sides[:count]


@kernel
def _outermost(sides: In2, x: float, y: float) -> tuple[int, float]:
    best, most = 0, -np.inf
    for side in range(len(sides)):
        past = sides[side, 0] * x + sides[side, 1] * y - sides[side, 2]
        if past > most:
            best, most = side, past
    return best, most


@kernel
def _facing(sides: In2, point: In1) -> tuple[int, float]:
    """The side for a point of an outline, and how far outside that side it is.

    A point that is inside takes the nearest side that faces its way. The nearest of all could be
    a long side of a body that runs on far past the point.
    """
    best, most = _outermost(sides, point[0], point[1])
    least = sides[best, 0] * point[2] + sides[best, 1] * point[3]
    if most < 0 and least < _FACING:
        for side in range(len(sides)):
            alike = sides[side, 0] * point[2] + sides[side, 1] * point[3]
            past = sides[side, 0] * point[0] + sides[side, 1] * point[1] - sides[side, 2]
            if (min(alike, _FACING), past) > (min(least, _FACING), most):
                best, most, least = side, past, alike
    return best, most


@kernel
def misses(sides: In2, outline: In2) -> Array:
    """How far each point is outside its side. Sides are rows of a normal and a level."""
    distances = np.empty(len(outline))
    for q in range(len(outline)):
        distances[q] = _facing(sides, outline[q])[1]
    return distances


@kernel
def nearest(view: In2, points: In3, frames: In4, pixels: In3) -> tuple[Array, Array, Array]:
    """For the outlines (n, q, 5) of n bodies: each side's point and normal, and how far out.

    `frames` are (n, pieces, 3, 4), and `points` (n or 1, v, 4 * pieces) are as those of `Pins`.
    """
    count, each, _ = pixels.shape
    pinned = np.empty((count, each, points.shape[2]))
    normals, distances = np.empty((count, each, 2)), np.empty((count, each))
    for n in range(count):
        corners = points[n % len(points)]
        seen, loop, sides = _hull(view, corners, frames[n])
        for q in range(each):
            side, distances[n, q] = _facing(sides, pixels[n, q])
            normals[n, q, 0], normals[n, q, 1] = sides[side, 0], sides[side, 1]
            a, b = loop[side], loop[side + 1]
            dx, dy = seen[b, 0] - seen[a, 0], seen[b, 1] - seen[a, 1]
            along = (pixels[n, q, 0] - seen[a, 0]) * dx + (pixels[n, q, 1] - seen[a, 1]) * dy
            share = min(max(along / (dx * dx + dy * dy + 1e-18), 0.0), 1.0)
            share *= seen[a, 2] / ((1 - share) * seen[b, 2] + share * seen[a, 2])  # In space.
            for k in range(points.shape[2]):
                pinned[n, q, k] = corners[a, k] + share * (corners[b, k] - corners[a, k])
    return pinned, normals, distances


@kernel
def outside(view: In2, points: In2, frames: In4, pixels: In2) -> Array:
    """(n, q): how far each of the same points (q, 5) is outside each of n bodies."""
    distances = np.empty((len(frames), len(pixels)))
    for n in range(len(frames)):
        sides = _hull(view, points, frames[n])[2]
        for q in range(len(pixels)):
            distances[n, q] = _facing(sides, pixels[q])[1]
    return distances
