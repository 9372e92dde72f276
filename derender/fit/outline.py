"""Outlines as evidence: each point is pinned to the nearest side of a body's silhouette."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cache, cached_property

import cv2
import numpy as np

from derender.fit.pins import Pins
from derender.fit.solver import cauchy
from derender.geometry import Camera
from derender.geometry.camera import NEAR
from derender.geometry.rotation import Array
from derender.geometry.shapes import shape_points
from derender.observe.outlines import CUT, KIND, ON_EDGE, POINT, middles

DIAMOND = "diamond"  # An octahedron whose corners are on its axes.
_NOISE = 0.5  # Pixels. Neighbouring points err together, so this is above any one's error.
_RING = np.exp(2j * np.pi * np.arange(24) / 24)
_RING_GAIN = 1.0057  # Gives a polygon of 24 sides the mean radius of its circle.


@cache
def unit_points(shape: str) -> Array:
    if shape == DIAMOND:
        return np.concatenate([np.eye(3), -np.eye(3)]) / 2
    return shape_points(shape, 20 if shape == "bowl" else 32)


def _rim(camera: Camera, frames: Array) -> Array:
    """Points (n, 24, 3) of the unit sphere that are on its silhouette."""
    eye = np.linalg.solve(frames[:, :, :3], (camera.position - frames[:, :, 3])[..., None])[..., 0]
    away = np.maximum(np.linalg.norm(eye, axis=1, keepdims=True), 0.6)
    ahead = eye / away
    across = np.cross(ahead, (0.001, 1, 0.002))
    across /= np.linalg.norm(across, axis=1, keepdims=True)
    ring = (
        across[:, None] * _RING.real[:, None]
        + np.cross(ahead, across)[:, None] * _RING.imag[:, None]
    )
    radius = _RING_GAIN * np.sqrt(0.25 - 1 / (16 * away**2))
    return (ahead / (4 * away))[:, None] + ring * radius[:, None]


@dataclass(frozen=True, eq=False)
class Silhouettes:
    """The convex hulls in the picture of n bodies, padded to one number of sides."""

    points: Array  # (n, v, 4 * pieces): as in `Pins`.
    ends: Array  # (n, sides, 2): rows of `points`.
    starts: Array  # (n, sides, 2) in pixels, as are `sides`.
    sides: Array
    normals: Array
    levels: Array
    nearness: Array  # (n, v): the inverse of depth.

    @classmethod
    def of(cls, camera: Camera, shape: str, frames: Array) -> Silhouettes:
        """`frames` are (n, pieces, 3, 4)."""
        count, pieces = frames.shape[:2]
        units = _rim(camera, frames[:, 0]) if shape == "sphere" else unit_points(shape)[None]
        units = np.concatenate([units, np.ones_like(units[..., :1])], axis=-1)
        points = np.einsum("pq,nvk->npvqk", np.eye(pieces), units).reshape(
            len(units), -1, 4 * pieces
        )
        world = points @ frames.transpose(0, 1, 3, 2).reshape(count, -1, 3)
        pixels = camera.project(world)
        hulls = [cv2.convexHull(own, returnPoints=False) for own in pixels.astype(np.float32)]
        lengths = np.array([len(hull) for hull in hulls])[:, None]
        around = np.arange(lengths.max() + 1) % lengths + lengths.cumsum(axis=0) - lengths
        loops = np.concatenate(hulls)[around, 0]
        corners = pixels[np.arange(count)[:, None], loops]
        sides = np.diff(corners, axis=1)
        normals = sides[..., ::-1] * (1, -1) / (np.hypot(sides[..., :1], sides[..., 1:]) + 1e-9)
        return cls(
            np.broadcast_to(points, (count, *points.shape[1:])),
            np.stack([loops[:, :-1], loops[:, 1:]], axis=-1),
            corners[:, :-1],
            sides,
            normals,
            (normals * corners[:, :-1]).sum(axis=2),
            1 / np.maximum(camera.to_camera(world)[..., 2], NEAR),
        )

    def outside(self, pixels: Array) -> Array:
        """(n, q, sides): how far pixels (n or 1, q, 2) are past each side."""
        return pixels @ self.normals.swapaxes(1, 2) - self.levels[:, None]


def _picked(values: Array, rows: Array) -> Array:
    """For each body, some `rows` (n, q) of its values (n, m, ...). Faster than a fancy index."""
    count, own = values.shape[:2]
    return values.reshape(-1, *values.shape[2:]).take(rows + own * np.arange(count)[:, None], 0)


def _dot(a: Array, b: Array) -> Array:
    return a[..., 0] * b[..., 0] + a[..., 1] * b[..., 1]


def counted(outlines: Array, distances: Array) -> Array:
    """The points that tell: those on the edge, and any others that the silhouette leaves out."""
    kinds = outlines[..., KIND]
    return (kinds == ON_EDGE) | ((kinds < 0) & (distances > 0))


def scan(camera: Camera, frames: Array, outlines: Array, tolerance: float = 0.02) -> Array:
    """A rough cost (n, m) for each of n outlines with each of m poses (m, pieces, 3, 4) of boxes.

    `tolerance` is a share of an outline's extent.
    """
    hulls, costs = Silhouettes.of(camera, "cube", frames), []
    for outline in outlines:
        distances = hulls.outside(outline[None, :, POINT]).max(axis=2)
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

    def _flat(self, frames: Array) -> tuple[Array, Array]:
        shape = *frames.shape[:2], *self.outlines.shape[2:]
        outlines = np.broadcast_to(self.outlines, shape).reshape(-1, *shape[2:])
        return outlines, frames.reshape(-1, *frames.shape[2:])

    def misfits(self, camera: Camera, shape: str, frames: Array) -> Array:
        """(copies, views): the mean distance from outline to silhouette, in pixels."""
        outlines, flat = self._flat(frames)
        distances = Silhouettes.of(camera, shape, flat).outside(outlines[..., POINT]).max(axis=2)
        used = counted(outlines, distances)
        means = np.abs(distances * used).sum(axis=1) / np.maximum(used.sum(axis=1), 1)
        return means.reshape(frames.shape[:2])

    def pins(self, camera: Camera, shape: str, frames: Array, slack: float) -> Pins:
        outlines, flat = self._flat(frames)
        hulls, pixels = Silhouettes.of(camera, shape, flat), outlines[..., POINT]
        outside = hulls.outside(pixels)
        nearest = outside.argmax(axis=2)
        used = counted(outlines, np.take_along_axis(outside, nearest[..., None], 2)[..., 0])
        start, side, ends, normals = (
            _picked(v, nearest) for v in (hulls.starts, hulls.sides, hulls.ends, hulls.normals)
        )
        share = (_dot(pixels - start, side) / (_dot(side, side) + 1e-9)).clip(0, 1)
        near, far = (_picked(hulls.nearness, ends[..., k]) for k in (0, 1))
        share = share * far / ((1 - share) * near + share * far)  # Along the side, in space.
        first, last = (_picked(hulls.points, ends[..., k]) for k in (0, 1))
        points = first + share[..., None] * (last - first)
        extent = np.broadcast_to(self._extents, frames.shape[:2]).reshape(-1, 1)
        noise = _NOISE + self.roughness * extent
        normals = normals * (used / noise)[..., None]
        width = (0.4 + extent * (self.tolerance + self.roughness + 0.15 * slack)) / noise
        width = width * np.where(outlines[..., KIND] == CUT, 3, 1)  # A border is seldom mistaken.
        points, pixels, normals, width = (
            v.reshape(*frames.shape[:2], *v.shape[1:]) for v in (points, pixels, normals, width)
        )
        return Pins(points, pixels, normals, cauchy(width))
