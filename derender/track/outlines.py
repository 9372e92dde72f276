"""Outlines: points around the hull of what shows of a thing, which say where that has dents.

An outline is an array (n, 5): a pixel, the outward normal there, and what the point tells.
"""

from __future__ import annotations

from collections.abc import Sequence

import cv2
import numpy as np

from derender.compiled import In1, In2, Out2, kernel
from derender.geometry.rotation import Array
from derender.track.edges import locate_edges
from derender.track.patch import Patch

POINTS = 40
POINT, NORMAL, KIND = slice(0, 2), slice(2, 4), 4
#: A point is on the silhouette; or on its hull, with no clear edge there or over a deep dent.
ON_EDGE, UNUSABLE, DENT = 1, 0, 2
#: The other kinds are merely not outside it: something hides the rest; the point is at an eye; it
#: is beside another thing, which may be nearer.
CUT, INSIDE, BESIDE = -1, -2, -3
_DEEP = 0.05  # Of a thing's span: the least depth of a dent.
_RESHAPED = 0.15  # The least change of an outline's width in some direction, as a share.
_CHORD = (
    0.7  # A point's normal is that of the chord from so many points before it to as many after.
)
_ANGLES = np.linspace(0, 2 * np.pi, 16, endpoint=False)
_DIRECTIONS = np.array([np.cos(_ANGLES), np.sin(_ANGLES)])


@kernel
def _spaced(corners: In2) -> Array:
    count = len(corners)
    way = np.zeros(count + 1)  # From the first corner to each.
    for n in range(count):
        start, stop = corners[n], corners[(n + 1) % count]
        way[n + 1] = way[n] + np.hypot(stop[0] - start[0], stop[1] - start[1])
    outline, stops = np.full((POINTS, 5), float(ON_EDGE)), np.empty((3, 2))
    for point in range(POINTS):
        for k, offset in enumerate((0.0, -_CHORD, _CHORD)):
            along, n = (point + offset) / POINTS % 1 * way[-1], 0
            while n < count - 1 and way[n + 1] <= along:
                n += 1
            share = (along - way[n]) / (way[n + 1] - way[n])
            start, stop = corners[n], corners[(n + 1) % count]
            for axis in range(2):
                stops[k, axis] = start[axis] + share * (stop[axis] - start[axis])
        x, y = stops[2, 0] - stops[1, 0], stops[2, 1] - stops[1, 1]
        outline[point, 0], outline[point, 1] = stops[0, 0], stops[0, 1]
        outline[point, 2], outline[point, 3] = y / np.hypot(x, y), -x / np.hypot(x, y)
    return outline


def around(corners: Array) -> Array:
    """Evenly spaced points around a convex polygon."""
    return _spaced(np.asarray(corners, float))


def around_all(parts: Sequence[Array]) -> Array:
    """One outline round several. Each point is of the nearest one's kind, or spans a dent."""
    if len(parts) == 1:
        return parts[0]
    points = np.vstack(parts)
    outline = around(cv2.convexHull(points[:, POINT].astype(np.float32))[:, 0])
    apart = np.linalg.norm(outline[:, None, POINT] - points[:, POINT], axis=2)
    is_near = apart.min(axis=1) < 1 + _DEEP * middles(outline)[1]
    outline[:, KIND] = np.where(is_near, points[apart.argmin(axis=1), KIND], DENT)
    return outline


def beyond(outline: Array, distance: float) -> Array:
    return outline[..., POINT] + distance * outline[..., NORMAL]


def _rings(outline: Array, *distances: float) -> Array:
    """(len(distances), n, 2): one outline's points, each so far beyond it."""
    return outline[:, POINT] + np.multiply.outer(distances, outline[:, NORMAL])


@kernel
def _settle(
    outline: Out2, inside: In2, offsets: In1, sharpness: In1, reach: float, width: int, height: int
) -> None:
    """Give each point its kind, and move it by its offset if it is on an edge.

    `inside` is the mask at three depths within each point, and `sharpness` is negative where the
    edge is faint. A point is cut if it is within `reach` of the picture's border.
    """
    for n in range(POINTS):
        point = outline[n]
        x, y = point[0] + reach * point[2], point[1] + reach * point[3]
        is_dent = inside[0, n] + inside[1, n] < 0.3
        if min(x, y) < 0 or x >= width or y >= height:
            point[KIND] = CUT
        elif is_dent or sharpness[n] < 0:
            point[KIND] = DENT if is_dent and inside[2, n] < 0.3 else UNUSABLE
        else:
            point[0] += offsets[n] * point[2]
            point[1] += offsets[n] * point[3]


def trace(patch: Patch, image: Array) -> Array:
    """The outline of a patch's hull, moved to the edges in the image."""
    outline, step = around(patch.hull), max(patch.grid.placement[2:])
    inside = patch.at(_rings(outline, -0.4 * step, -1.2 * step, -2 * step - _DEEP * patch.span))
    width = 3 if patch.span > 100 else 1  # Along a long edge, neighbours average out noise.
    points, normals = outline[:, POINT], outline[:, NORMAL]
    offsets, contrast = locate_edges(image, points, normals, 0.9 + 0.6 * step, width)
    sharpness = contrast - 0.25 * np.sort(contrast)[POINTS // 2]
    _settle(outline, inside, offsets, sharpness, 1 + step, image.shape[1], len(image))
    return outline


def depth_in(corners: Array, pixels: Array) -> Array:
    """How far inside a convex polygon pixels (n, 2) are; negative outside."""
    sides = np.concatenate([corners[1:], corners[:1]]) - corners
    normals = sides[:, ::-1] * (1, -1) / (np.hypot(*sides.T)[:, None] + 1e-9)
    return ((normals * corners).sum(axis=1) - pixels @ normals.T).min(axis=1)


def mark_neighbors(
    outline: Array, small: Sequence[tuple[Patch, bool]], large: Sequence[Patch]
) -> None:
    """Mark the points that may be another thing's edge.

    Each small thing comes with whether it has this one's colour. Otherwise a point that is well
    inside its hull is in front of it.
    """
    rings = _rings(outline, 1.5, 3.5, 6, -3)
    for patch in large:
        touches = patch.at(rings[:3]).sum(axis=0) > 0.4
        kinds = outline[touches, KIND]
        outline[touches, KIND] = np.where(kinds == ON_EDGE, BESIDE, CUT)
    for patch, alike in small:
        touches = patch.at(rings[:2]).sum(axis=0) > 0.4
        if np.count_nonzero(touches):
            outline[touches & (alike or depth_in(patch.hull, rings[3]) < 0), KIND] = CUT


def corners_of(outlines: Array) -> tuple[Array, Array]:
    """The low and the high corner (..., 2) of each outline's box."""
    axes = np.ascontiguousarray(outlines[..., POINT].swapaxes(-1, -2))
    return axes.min(axis=-1), axes.max(axis=-1)


def middles(outlines: Array) -> tuple[Array, Array]:
    """The middle (..., 2) and the larger extent (...) of each outline, in pixels."""
    low, high = corners_of(outlines)
    return (low + high) / 2, (high - low).max(axis=-1)


def reaches(outlines: Array) -> Array:
    """(..., 16): how far each outline goes in each of some directions; 8 apart are opposite."""
    return (outlines[..., POINT] @ _DIRECTIONS).max(axis=-2)


def areas(outlines: Array) -> Array:
    x, y = outlines[..., 0], outlines[..., 1]
    return np.abs((x * np.roll(y, 1, axis=-1) - y * np.roll(x, 1, axis=-1)).sum(axis=-1)) / 2


def are_whole(outlines: Array) -> Array:
    """Of one thing's, in order: those that are hardly cut; or if few are, the least cut.

    A sliver is too thin to show that it is cut, but it is smaller than a cut one beside it.
    """
    shares, sizes = (outlines[..., KIND] != CUT).mean(axis=-1), areas(outlines)
    uncut = shares >= min(0.85, np.quantile(shares, 0.8))
    parts = np.pad(sizes * ~uncut, 1)
    whole = uncut & (sizes > 0.6 * np.maximum(parts[2:], parts[:-2]))
    return whole if whole.any() else uncut


def are_usable(outlines: Array) -> Array:
    """Those that show enough of an edge to be fitted."""
    return (outlines[..., KIND] > 0).sum(axis=-1) >= POINTS // 5


def turns_over(outlines: Array) -> bool:
    """Whether some outlines of one thing have unlike proportions."""
    extents = reaches(outlines)
    widths = extents[:, :8] + extents[:, 8:]
    return bool(np.ptp(widths / widths.mean(axis=1, keepdims=True), axis=0).max() > _RESHAPED)
