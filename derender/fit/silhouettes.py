"""The convex hulls of bodies in the picture, and how far pixels are from their sides."""

from __future__ import annotations

from functools import lru_cache

import numpy as np

from derender.compiled import In2, In3, In4, Rows, kernel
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
def _facing(sides: In2, points: Rows) -> tuple[Array, Array]:
    """For points whose rows are x, y and a normal: the side of each, and how far outside it.

    A point that is inside takes the nearest side that faces its way. The nearest of all could be
    a long side of a body that runs on far past the point.
    """
    x, y, nx, ny = points[0], points[1], points[2], points[3]
    best = np.zeros(len(x), np.int64)
    most, facing = np.full(len(x), -np.inf), np.full(len(x), -np.inf)
    for side in range(len(sides)):
        a, b, level = sides[side, 0], sides[side, 1], sides[side, 2]
        for q in range(len(x)):  # With no branches, so that it takes several points at once.
            past = a * x[q] + b * y[q] - level
            alike = np.inf if past >= 0 else min(a * nx[q] + b * ny[q], _FACING)
            is_better = (alike > facing[q]) | ((alike == facing[q]) & (past > most[q]))
            best[q] = side if is_better else best[q]
            most[q] = past if is_better else most[q]
            facing[q] = alike if is_better else facing[q]
    return best, most


def misses(sides: Array, outline: Array) -> Array:
    """How far each point is outside its side. Sides are rows of a normal and a level."""
    return _facing(sides, np.ascontiguousarray(outline.T, float))[1]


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
        best, most = _facing(sides, np.ascontiguousarray(pixels[n, :, :4].T))
        for q in range(each):
            side, distances[n, q] = best[q], most[q]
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
def costs(view: In2, points: In2, frames: In4, pixels: In3, weights: In3) -> Array:
    """(n, m): Cauchy's cost of each of n outlines with each of m bodies.

    `weights` (2, n, q) are those of each point if it is inside, and if it is outside.
    """
    found = np.zeros((len(pixels), len(frames)))
    rows = np.ascontiguousarray(pixels.transpose(0, 2, 1))
    for m in range(len(frames)):
        sides = _hull(view, points, frames[m])[2]
        for n in range(len(pixels)):
            distances, product = _facing(sides, rows[n])[1], 1.0
            for q, distance in enumerate(distances):
                product *= 1 + (distance * weights[int(distance > 0), n, q]) ** 2
                if product > 1e200 or q == len(distances) - 1:  # Logarithms are slow.
                    found[n, m] += np.log(product)
                    product = 1.0
    return found
