"""Fitting a structure of boxes to a plate: first its hull, then its mask, then its edges."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

import cv2
import numpy as np

from derender.geometry import Box, Camera
from derender.geometry.box import EDGES, first_hit
from derender.geometry.rotation import Array
from derender.geometry.visibility import surfaces_hit
from derender.solve import edges
from derender.solve.color import grow
from derender.solve.plates import Plate

_NUDGE = 1e-4
_SPACING = 5  # Pixels between the points at which an edge is measured.
_NOISE = 1.25  # Pixels a point; high, because the points of one edge err together.
_CALIBRATION = 0.7  # Makes 90% intervals cover about that share of validation errors.
_FAINT = 6.0  # The contrast, in grey levels, at which an edge gets half its weight.


@dataclass(frozen=True, eq=False)
class Model:
    """Boxes as a function of some numbers. `prior` gives residuals in standard deviations."""

    names: list[str]
    build: Callable[[Array], list[Box]]
    values: Array
    prior: Callable[[Array], Array] = lambda _: np.zeros(0)
    covariance: Array | None = None

    @property
    def boxes(self) -> list[Box]:
        return self.build(self.values)

    def sigmas(self) -> list[Array]:
        """The standard deviations of each box's centre."""
        assert self.covariance is not None
        slope = _gradient(lambda v: np.array([b.center for b in self.build(v)]), self.values)[1]
        return list(_CALIBRATION * np.sqrt(((slope @ self.covariance) * slope).sum(axis=-1)))


def _gradient(function: Callable[[Array], Array], values: Array) -> tuple[Array, Array]:
    """The function's value, and its derivatives on a new last axis."""
    base = function(values)
    nudged = [function(values + step) for step in np.eye(len(values)) * _NUDGE]
    return base, (np.stack(nudged, axis=-1) - base[..., None]) / _NUDGE


def silhouette(camera: Camera, boxes: Sequence[Box], shape: Sequence[int], ground: float) -> Array:
    """The pixels whose centres the boxes cover."""
    canvas = np.zeros((shape[0], shape[1]), np.uint8)
    for box in boxes:
        pixels = camera.project(np.maximum(box.corners, (-np.inf, ground, -np.inf)))
        # OpenCV fills every pixel that the outline touches, so draw the outline half a pixel in.
        pixels = pixels.clip(-3e4, 3e4) - 0.5 - 0.4 * np.sign(pixels - pixels.mean(axis=0))
        cv2.fillConvexPoly(canvas, cv2.convexHull((pixels * 16).astype(np.int32)), 1, shift=4)
    return canvas > 0


class Fitter:
    """Fits models to one plate, whose mask must not be empty."""

    def __init__(self, plate: Plate, camera: Camera, ground: float) -> None:
        self.plate, self.camera, self.ground = plate, plate.camera(camera), ground
        self.mask = plate.mask > 0.5
        self.outline = edges.hull_outline(self.mask, 64)
        self.extent = float(np.ptp(self.outline[:, :2], axis=0).max())
        self._avoid = grow(plate.blocked, 2)
        edges.cut_by_mask(self.outline, self._avoid)

    @property
    def is_cut(self) -> bool:
        """Whether the mask runs out of the picture."""
        return bool(self.mask[-2:].any() or self.mask[:, [0, 1, -2, -1]].any())

    def _pixels(self, model: Model, values: Array) -> Array:
        corners = np.concatenate([box.corners for box in model.build(values)])
        return self.camera.project(corners)

    def _hull_pairs(self, pixels: Array) -> tuple[Array, Array, Array, Array]:
        """For each point of the mask's hull, the side of the model's hull that is nearest."""
        first: Array = cv2.convexHull(pixels.astype(np.float32), returnPoints=False)[:, 0]
        second = np.roll(first, -1)
        side = pixels[second] - pixels[first]
        length = np.hypot(*side.T)[:, None] + 1e-9
        normals = side[:, ::-1] * (1, -1) / length
        outside = self.outline[:, :2] @ normals.T - (normals * pixels[first]).sum(axis=1)
        k = outside.argmax(axis=1)
        share = ((self.outline[:, :2] - pixels[first[k]]) * side[k] / length[k] ** 2).sum(axis=1)
        pairs = np.column_stack([first[k], second[k]])
        return pairs, share.clip(0, 1), normals[k], outside.max(axis=1)

    def _used(self, distance: Array) -> Array:
        return (self.outline[:, 4] == edges.ON_EDGE) | (distance > 0)

    def hull_cost(self, model: Model) -> float:
        distance = self._hull_pairs(self._pixels(model, model.values))[3]
        return float(np.abs(distance * self._used(distance)).mean())

    def _step(
        self,
        model: Model,
        pairs: Array,
        shares: Array,
        normals: Array,
        gaps: Array,
        weights: Array,
        scale: float,
    ) -> Model:
        """Move points between pairs of corners by `gaps` along their normals, robustly."""
        motion = _gradient(lambda values: self._pixels(model, values), model.values)[1]
        mixed = motion[pairs[:, 0]] + shares[:, None, None] * np.diff(motion[pairs], axis=1)[:, 0]
        slope = (mixed * normals[..., None]).sum(axis=1)
        strain, stiffness = _gradient(model.prior, model.values)
        # What the picture says nothing of stays where it is, give or take 0.3.
        steady = stiffness.T @ stiffness + np.eye(len(model.values)) / 0.3**2
        change = np.zeros(len(model.values))
        for width in (2 * scale, scale, scale):
            trust = weights / (1 + ((gaps - slope @ change) / width) ** 2) / _NOISE**2
            curvature = (slope.T * trust) @ slope + steady
            change = np.linalg.solve(curvature, slope.T @ (trust * gaps) - stiffness.T @ strain)
        change /= max(np.abs(change).max() / 0.4, 1)
        return replace(model, values=model.values + change, covariance=np.linalg.inv(curvature))

    def to_hull(self, model: Model) -> Model:
        for share in (0.1, 0.05, 0.03, 0.02, 0.01):
            pairs, shares, normals, gaps = self._hull_pairs(self._pixels(model, model.values))
            scale = 0.5 + share * self.extent
            model = self._step(model, pairs, shares, normals, gaps, self._used(gaps), scale)
        return model

    def _visible_edges(self, boxes: list[Box]) -> tuple[Array, ...]:
        """Points on the edges that can be seen: corner pairs, shares, pixels, normals, on rim."""
        corners = np.concatenate([box.corners for box in boxes])
        ends = self.camera.project(corners)
        pairs = np.concatenate([EDGES + 8 * number for number in range(len(boxes))])
        lengths = np.hypot(*(ends[pairs[:, 1]] - ends[pairs[:, 0]]).T)
        counts = np.clip(lengths // _SPACING, 1, 40).astype(int) * (lengths > 2.5)
        shares = np.concatenate([(np.arange(count) + 0.75) / (count + 0.5) for count in counts])
        pairs, lengths = np.repeat(pairs, counts, axis=0), np.repeat(lengths, counts)
        side = ends[pairs[:, 1]] - ends[pairs[:, 0]]
        pixels = ends[pairs[:, 0]] + shares[:, None] * side
        normals = side[:, ::-1] * (1, -1) / lengths[:, None]
        nearness = 1 / np.maximum(self.camera.to_camera(corners)[:, 2], 1e-3)[pairs]
        depth = 1 / (nearness[:, 0] * (1 - shares) + nearness[:, 1] * shares)
        rays, origin = self.camera.rays(pixels), self.camera.position
        kept = first_hit(boxes, origin, rays) > depth - 0.004
        kept &= origin[1] + depth * rays[:, 1] > self.ground - 0.004
        kept &= ((pixels > 2) & (pixels < np.array(self.mask.shape[::-1]) - 2)).all(axis=1)
        kept[kept] = ~self._avoid[tuple(pixels[kept, ::-1].astype(int).T)]
        pairs, shares, pixels, normals = (v[kept] for v in (pairs, shares, pixels, normals))
        # Two pieces that are flush make no edge.
        (ahead, facing), (behind, other) = (
            surfaces_hit(boxes, origin, self.camera.rays(pixels + way * normals))
            for way in (0.4, -0.4)
        )
        rim = np.isinf(ahead) != np.isinf(behind)
        apart = np.abs(np.minimum(ahead, 1e3) - np.minimum(behind, 1e3)) > 0.15
        real = rim | apart | (np.abs(facing - other).sum(axis=1) > 0.1)
        normals[np.isinf(behind)] *= -1
        return tuple(values[real] for values in (pairs, shares, pixels, normals, rim))

    def to_mask(self, model: Model) -> Model:
        for share in (0.06, 0.03, 0.015):
            reach = 2 + share * self.extent
            pairs, shares, pixels, normals, rim = self._visible_edges(model.boxes)
            if len(pixels):
                gaps, found = edges.mask_crossings(self.plate.mask, pixels, normals, reach)
                model = self._step(model, pairs, shares, normals, gaps, found & rim, reach / 4)
        return model

    def to_edges(self, model: Model) -> Model:
        for reach in (3.0, 2.0, 1.0):
            pairs, shares, pixels, normals, rim = self._visible_edges(model.boxes)
            if not len(pixels):
                break
            gaps, contrast = edges.locate_edges(self.plate.image, pixels, normals, reach, 3)
            if reach > 2:  # A line on the floor or a shadow may be near the rim; the mask knows.
                by_mask, found = edges.mask_crossings(self.plate.mask, pixels, normals, reach)
                gaps = np.where(rim & found, by_mask, gaps)
            weights = contrast**2 / (contrast**2 + _FAINT**2)
            model = self._step(model, pairs, shares, normals, gaps, weights, 0.2 + reach / 5)
        return model

    def overlap(self, boxes: Sequence[Box]) -> float:
        """IoU with the mask, where nothing is in front."""
        drawn = silhouette(self.camera, boxes, self.mask.shape, self.ground)
        free = ~self.plate.blocked
        shared, either = (
            int(np.count_nonzero(m & free)) for m in (drawn & self.mask, drawn | self.mask)
        )
        return shared / max(either, 1)
