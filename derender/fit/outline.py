"""Outlines as evidence: each point is pinned to the nearest side of a body's silhouette."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cache, cached_property
from typing import NamedTuple

import numpy as np

from derender.fit import silhouettes
from derender.fit.pins import Pins
from derender.fit.solver import cauchy
from derender.geometry import Camera
from derender.geometry.rotation import Array
from derender.geometry.shapes import shape_points
from derender.track.outlines import CUT, DENT, KIND, ON_EDGE, POINT, middles

DIAMOND = "diamond"  # An octahedron whose corners are on its axes.
SLOPE = "slope"  # A slab that is solid down to the floor.


class Hull(NamedTuple):
    """That of a thing which is no plain solid. It touches each face of the thing's box."""

    touched: float  # The share of each face's width that it touches.
    roughness: float  # The share of its extent by which an outline strays from it.


#: Most such things miss their box's corners. A frame, as of a table, does not.
OTHER_SHAPES = {"other": Hull(0.4, 0.15), "frame": Hull(1.0, 0.008)}
_VAGUE = 0.25  # What each point costs, for each e-fold of that noise over a plain solid's.
_LEAST_POINTS = 30  # It pays for so many, or else all that is half hidden would be such a thing.
_DENTED = 1.5  # What a dent in a plain solid costs, a point.
_NOISE = 0.5  # Pixels. Neighbouring points err together, so this is above any one's error.
_TURNS = np.linspace(0, 2 * np.pi, 24, endpoint=False)
_RING = np.column_stack([np.cos(_TURNS), np.sin(_TURNS), np.ones(24)])
_CROSS_UP = np.cross(np.eye(3), (0.001, 1, 0.002))
_NEXT, _LAST = [1, 2, 0], [2, 0, 1]  # The components of a cross product.
_RING_GAIN = 1.0057  # Gives a polygon of 24 sides the mean radius of its circle.


def state_shape(shape: str) -> str | None:
    """The `shape` that a state gives a body. What is no plain solid has none."""
    return (
        None if shape in OTHER_SHAPES else {DIAMOND: "octahedron", SLOPE: "cube"}.get(shape, shape)
    )


@cache
def unit_points(shape: str) -> Array:
    if shape == DIAMOND:
        return np.concatenate([np.eye(3), -np.eye(3)]) / 2
    if hull := OTHER_SHAPES.get(shape):
        faces = hull.touched + (1 - hull.touched) * np.eye(3)
        return np.unique((faces[:, None] * shape_points("cube")).reshape(-1, 3), axis=0)
    return shape_points(shape.replace(SLOPE, "cube"), 20 if shape == "bowl" else 32)


@cache
def _corners(shape: str, pieces: int) -> Array:
    """(1, v, 4 * pieces): as the points of `Pins`."""
    units = unit_points(shape)
    return np.kron(np.eye(pieces), np.column_stack([units, np.ones(len(units))]))[None]


def _rim(camera: Camera, frames: Array) -> Array:
    """Points (n, 24, 4) of the unit sphere that are on its silhouette, as those of `Pins`."""
    axes = frames[:, :, :3]
    eye = ((camera.position - frames[:, None, :, 3]) @ axes)[:, 0] / (axes**2).sum(axis=1)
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


def counted(outlines: Array, distances: Array | float, shape: str = "cube") -> Array:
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
    view, corners = silhouettes.view_of(camera), _corners("cube", frames.shape[1])[0]
    noise = 0.7 + tolerance * middles(outlines)[1][:, None] / 2
    weights = np.array([counted(outlines, way) for way in (-1, 1)], float) / noise
    return silhouettes.costs(view, corners, frames, np.asarray(outlines, float), weights)


@dataclass(frozen=True, eq=False)
class Outlines:
    outlines: Array  # (copies or 1, views, q, 5)
    roughness: float = 0.0  # More noise, as a share of an outline's extent.
    tolerance: float = 0.005  # Points that miss by more than this share of it are outliers.
    name: str = "outline"

    @cached_property
    def _extents(self) -> Array:
        return middles(self.outlines)[1][..., None]

    @cached_property
    def _scales(self) -> dict[str, tuple[Array, ...]]:
        return {}

    def _scales_for(self, shape: str) -> tuple[Array, ...]:
        """For each point: its weight if it is inside the silhouette, and if outside; and how far
        off it may be, without slack and for each unit of that."""
        if shape not in self._scales:
            noise = noise_of(shape, self._extents, self.roughness)
            inside, outside = (counted(self.outlines, way, shape) / noise for way in (-1, 1))
            sure = np.where(self.outlines[..., KIND] == CUT, 3, 1)  # A border is seldom mistaken.
            width = sure * (1 + (self._extents * self.tolerance - 0.1) / noise)
            self._scales[shape] = inside, outside, width, sure * 0.15 * self._extents / noise
        return self._scales[shape]

    def _nearest(self, camera: Camera, shape: str, frames: Array) -> list[Array]:
        """Pixels, points, normals and distances, each over (copies, views, q)."""
        pixels = np.asarray(self.outlines, float)
        if len(pixels) < len(frames):
            pixels = pixels.repeat(len(frames), axis=0)
        flat = frames.reshape(-1, *frames.shape[2:])
        points = _rim(camera, flat[:, 0]) if shape == "sphere" else _corners(shape, flat.shape[1])
        view, each = silhouettes.view_of(camera), pixels.reshape(len(flat), -1, 5)
        found = silhouettes.nearest(view, points, flat, each)
        return [pixels[..., POINT], *(v.reshape(frames.shape[:2] + v.shape[1:]) for v in found)]

    def misfits(self, camera: Camera, shape: str, frames: Array) -> Array:
        """(copies, views): the mean distance from outline to silhouette, in pixels."""
        distances = self._nearest(camera, shape, frames)[3]
        used = counted(self.outlines, distances, shape)
        return np.abs(distances * used).sum(axis=2) / np.maximum(used.sum(axis=2), 1)

    def pins(self, camera: Camera, shape: str, frames: Array, slack: float) -> Pins:
        pixels, points, normals, distances = self._nearest(camera, shape, frames)
        inside, outside, width, widening = self._scales_for(shape)
        normals *= np.where(distances > 0, outside, inside)[..., None]
        return Pins(points, pixels, normals, cauchy(width + slack * widening))
