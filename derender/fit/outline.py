"""Outlines as evidence: each point is pinned to the nearest side of a body's silhouette."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cache, cached_property
from typing import NamedTuple

import cv2
import numpy as np

from derender.fit.pins import Pins
from derender.fit.solver import cauchy
from derender.geometry import Camera
from derender.geometry.rotation import Array
from derender.geometry.shapes import shape_points
from derender.track.outlines import CUT, DENT, KIND, ON_EDGE, POINT, middles

DIAMOND = "diamond"  # An octahedron whose corners are on its axes.


class Hull(NamedTuple):
    """That of a thing which is no plain solid. It touches each face of the thing's box."""

    touched: float  # The share of each face's width that it touches.
    roughness: float  # The share of its extent by which an outline strays from it.


#: Most such things miss their box's corners. A frame, as of a table, does not.
OTHER_SHAPES = {"other": Hull(0.5, 0.025), "frame": Hull(1.0, 0.008)}
_VAGUE = 0.3  # What each point costs, for each e-fold of that noise over a plain solid's.
_LEAST_POINTS = 30  # It pays for so many, or else all that is half hidden would be such a thing.
_DENTED = 1.5  # What a dent in a plain solid costs, a point.
_NOISE = 0.5  # Pixels. Neighbouring points err together, so this is above any one's error.
_TURNS = np.linspace(0, 2 * np.pi, 24, endpoint=False)
_RING = np.column_stack([np.cos(_TURNS), np.sin(_TURNS), np.ones(24)])
_CROSS_UP = np.cross(np.eye(3), (0.001, 1, 0.002))
_NEXT, _LAST = [1, 2, 0], [2, 0, 1]  # The components of a cross product.
_RING_GAIN = 1.0057  # Gives a polygon of 24 sides the mean radius of its circle.


@cache
def unit_points(shape: str) -> Array:
    if shape == DIAMOND:
        return np.concatenate([np.eye(3), -np.eye(3)]) / 2
    if hull := OTHER_SHAPES.get(shape):
        faces = hull.touched + (1 - hull.touched) * np.eye(3)
        return np.unique((faces[:, None] * shape_points("cube")).reshape(-1, 3), axis=0)
    return shape_points(shape, 20 if shape == "bowl" else 32)


@cache
def _corners(shape: str, pieces: int) -> Array:
    """(1, v, 4 * pieces): as the points of `Pins`."""
    units = unit_points(shape)
    return np.kron(np.eye(pieces), np.column_stack([units, np.ones(len(units))]))[None]


def _rim(camera: Camera, frames: Array) -> Array:
    """Points (n, 24, 4) of the unit sphere that are on its silhouette, as those of `Pins`."""
    eye = np.linalg.solve(frames[:, :, :3], (camera.position - frames[:, :, 3])[..., None])[..., 0]
    away = np.maximum(np.linalg.norm(eye, axis=1, keepdims=True), 0.6)
    ahead = eye / away
    across = ahead @ _CROSS_UP
    across /= np.linalg.norm(across, axis=1, keepdims=True)
    above = ahead[:, _NEXT] * across[:, _LAST] - ahead[:, _LAST] * across[:, _NEXT]
    radius = _RING_GAIN * np.sqrt(0.25 - 1 / (16 * away**2))
    basis = np.zeros((len(frames), 3, 4))
    basis[:, 0, :3], basis[:, 1, :3] = across * radius, above * radius
    basis[:, 2, :3], basis[:, 2, 3] = ahead / (4 * away), 1
    return _RING @ basis


@dataclass(frozen=True, eq=False)
class Silhouettes:
    """The convex hulls in the picture of n bodies, padded to one number of sides."""

    points: Array  # (n or 1, v, 4 * pieces): as in `Pins`.
    depths: Array  # (n, v)
    loops: Array  # (n, sides + 1): rows of `points`.
    corners: Array  # (2, n, sides + 1): x and y in pixels.
    lines: Array  # (n, 3, sides): the outward normal's x and y, and minus its level.

    @classmethod
    def of(cls, camera: Camera, shape: str, frames: Array) -> Silhouettes:
        """`frames` are (n, pieces, 3, 4); a sphere has one piece."""
        count, pieces = frames.shape[:2]
        points = _rim(camera, frames[:, 0]) if shape == "sphere" else _corners(shape, pieces)
        world = points @ frames.transpose(0, 1, 3, 2).reshape(count, -1, 3)
        pixels, depths = camera.project_with_depth(world)
        hulls = [cv2.convexHull(own, returnPoints=False) for own in pixels.astype(np.float32)]
        lengths = np.array([len(hull) for hull in hulls])[:, None]
        around = np.arange(lengths.max() + 1) % lengths + lengths.cumsum(axis=0) - lengths
        loops = np.concatenate(hulls).take(around)
        x, y = corners = pixels.reshape(-1, 2).T.take(_flat(loops, depths), axis=1)
        dx, dy = corners[..., 1:] - corners[..., :-1]
        lines = np.stack([dy, -dx, dx * y[:, :-1] - dy * x[:, :-1]], axis=1)
        return cls(points, depths, loops, corners, lines / (np.hypot(dx, dy) + 1e-9)[:, None])

    def outside(self, pixels: Array) -> Array:
        """(n, q, sides): how far pixels (n or 1, q, 2) are past each side."""
        return np.concatenate([pixels, np.ones((*pixels.shape[:2], 1))], axis=2) @ self.lines

    def nearest(self, pixels: Array) -> tuple[Array, Array, Array]:
        """For pixels (n, q, 2): the point and the normal of the nearest side, and how far out."""
        first = _flat(self.outside(pixels).argmax(axis=2), self.loops)
        ends = np.array([first, first + 1])
        (x, far_x), (y, far_y) = self.corners.reshape(2, -1).take(ends, axis=1)
        dx, dy, x, y = far_x - x, far_y - y, pixels[..., 0] - x, pixels[..., 1] - y
        length = np.hypot(dx, dy) + 1e-9
        dx, dy, rows = dx / length, dy / length, self.loops.take(ends)
        share = np.minimum(np.maximum((x * dx + y * dy) / length, 0), 1)
        near, far = self.depths.take(flat := _flat(rows, self.depths))
        share = share * near / ((1 - share) * far + share * near)  # Along the side, in space.
        points = self.points.reshape(-1, self.points.shape[-1])
        start, stop = points.take(flat if len(self.points) > 1 else rows, axis=0)
        return start + share[..., None] * (stop - start), np.stack([dy, -dx], -1), x * dy - y * dx


def _flat(rows: Array, values: Array) -> Array:
    """Where each body's `rows` (..., n, q) of `values` (n, m) are, once those are flattened."""
    return rows + np.arange(0, values.size, values.shape[1])[:, None]


def counted(outlines: Array, distances: Array, shape: str = "cube") -> Array:
    """The points that tell: those on the edge, and any others that the silhouette leaves out."""
    kinds = outlines[..., KIND]
    on_it = kinds >= 0 if shape in OTHER_SHAPES else kinds == ON_EDGE
    return on_it | ((kinds < 0) & (distances > 0))


def noise_of(shape: str, extent: Array, roughness: float = 0.0) -> Array:
    """Of an outline's points, in pixels."""
    hull = OTHER_SHAPES.get(shape)
    return _NOISE + max(roughness, hull.roughness if hull else 0) * extent


def surcharge(shape: str, outlines: Array) -> Array:
    """What it costs to take each outline for a shape's, however well the two fit.

    A plain solid has no dents, and any other thing predicts its outline only vaguely.
    """
    if shape not in OTHER_SHAPES:
        return _DENTED * (outlines[..., KIND] == DENT).sum(axis=-1)
    vagueness = np.log(noise_of(shape, middles(outlines)[1]) / _NOISE)
    return _VAGUE * vagueness * np.maximum((outlines[..., KIND] >= 0).sum(axis=-1), _LEAST_POINTS)


def scan(camera: Camera, frames: Array, outlines: Array, tolerance: float = 0.02) -> Array:
    """A rough cost (n, m) for each of n outlines with each of m poses (m, pieces, 3, 4) of boxes.

    `tolerance` is a share of an outline's extent.
    """
    hulls, costs = Silhouettes.of(camera, "cube", frames), []
    for outline in outlines:
        distances = (hulls.lines.transpose(2, 0, 1) @ np.insert(outline[:, POINT].T, 2, 1, 0)).max(
            0
        )
        misses = (
            counted(outline, distances) * distances / (0.7 + tolerance * middles(outline)[1] / 2)
        )
        costs.append(np.log1p(misses**2).sum(axis=1))
    return np.reshape(costs, (len(outlines), len(frames)))


@dataclass(frozen=True, eq=False)
class Outlines:
    outlines: Array  # (copies or 1, views, q, 5)
    roughness: float = 0.0  # More noise, as a share of an outline's extent.
    tolerance: float = 0.005  # Points that miss by more than this share of it are outliers.
    name: str = "outline"

    @cached_property
    def _extents(self) -> Array:
        return middles(self.outlines)[1]

    def _each(self, frames: Array) -> tuple[Array, Array, Array]:
        """An outline, its extent and its frames, for each view of each copy."""
        times = len(frames) // len(self.outlines)
        outlines, extents = self.outlines, self._extents
        if times > 1:
            outlines, extents = outlines.repeat(times, axis=0), extents.repeat(times, axis=0)
        flat = frames.reshape(-1, *frames.shape[2:])
        return outlines.reshape(-1, *outlines.shape[2:]), extents.reshape(-1, 1), flat

    def misfits(self, camera: Camera, shape: str, frames: Array) -> Array:
        """(copies, views): the mean distance from outline to silhouette, in pixels."""
        outlines, _, flat = self._each(frames)
        distances = Silhouettes.of(camera, shape, flat).nearest(outlines[..., POINT])[2]
        used = counted(outlines, distances, shape)
        means = np.abs(distances * used).sum(axis=1) / np.maximum(used.sum(axis=1), 1)
        return means.reshape(frames.shape[:2])

    def pins(self, camera: Camera, shape: str, frames: Array, slack: float) -> Pins:
        outlines, extent, flat = self._each(frames)
        pixels = outlines[..., POINT]
        points, normals, distances = Silhouettes.of(camera, shape, flat).nearest(pixels)
        noise = noise_of(shape, extent, self.roughness)
        normals *= (counted(outlines, distances, shape) / noise)[..., None]
        width = 1 + (extent * (self.tolerance + 0.15 * slack) - 0.1) / noise
        width = width * np.where(outlines[..., KIND] == CUT, 3, 1)  # A border is seldom mistaken.
        points, pixels, normals, width = (
            v.reshape(*frames.shape[:2], *v.shape[1:]) for v in (points, pixels, normals, width)
        )
        return Pins(points, pixels, normals, cauchy(width))
