"""A crop as evidence for boxes: their visible edges are pinned to its mask, or to its edges."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import cv2
import numpy as np

from derender.fit.model import box_of
from derender.fit.pins import Pins
from derender.fit.solver import cauchy
from derender.geometry import Box, Camera
from derender.geometry.box import EDGES, UNIT_CORNERS, first_hit
from derender.geometry.rotation import Array
from derender.geometry.visibility import surfaces_hit
from derender.track.color import grow
from derender.track.edges import locate_edges, mask_crossings
from derender.track.types import Crop

_SPACING = 5  # Pixels between the points at which an edge is measured.
_NOISE = 0.9  # Pixels a point; high, because the points of one edge err together.
_FAINT = 6.0  # The contrast, in grey levels, at which an edge gets half its weight.
_RESOLVED = 1.5  # Pixels between two edges that can be told apart.
_NEAREST = 0.2  # Metres. Edges are cut off at this depth.


def filled(hulls: Iterable[Array], shape: Sequence[int]) -> Array:
    """The pixels whose centres are in the convex hull of any of some sets of pixels."""
    canvas = np.zeros((shape[0], shape[1]), np.uint8)
    for pixels in hulls:
        # OpenCV fills every pixel that the outline touches, so draw the outline half a pixel in.
        pixels = pixels.clip(-3e4, 3e4) - 0.5 - 0.4 * np.sign(pixels - pixels.mean(axis=0))
        cv2.fillConvexPoly(canvas, cv2.convexHull((pixels * 16).astype(np.int32)), 1, shift=4)
    return canvas > 0


def silhouette(camera: Camera, boxes: Sequence[Box], shape: Sequence[int]) -> Array:
    """The pixels whose centres the boxes cover, above the floor."""
    corners = (np.maximum(box.corners, (-np.inf, 0, -np.inf)) for box in boxes)
    return filled(map(camera.project, corners), shape)


class _Samples(NamedTuple):
    points: Array  # As in `Pins`.
    pixels: Array
    normals: Array
    rim: Array  # On the silhouette, with the normal pointing out.


def _along_edges(camera: Camera, frames: Array, size: Array) -> _Samples:
    """Points spaced evenly in the picture along every edge, as far as it is in the window."""
    units = np.kron(np.eye(len(frames)), np.column_stack([UNIT_CORNERS, np.ones(8)]))
    ends = units[np.concatenate([EDGES + 8 * number for number in range(len(frames))])]
    maps = frames.swapaxes(1, 2).reshape(-1, 3)
    depths = camera.to_camera(ends @ maps)[..., 2:]
    behind = ((_NEAREST - depths) / (np.abs(depths[:, ::-1] - depths) + 1e-9)).clip(0, 1)
    ends, depths = ends + behind * (ends[:, ::-1] - ends), np.maximum(depths, _NEAREST)
    start, stop = camera.project(ends @ maps).swapaxes(0, 1)
    side = np.where(np.abs(stop - start) < 1e-9, 1e-9, stop - start)
    borders = (2 - start) / side, (size - 2 - start) / side
    enter, leave = np.minimum(*borders).max(axis=1).clip(0), np.maximum(*borders).min(axis=1)
    length, seen = np.hypot(*side.T), (np.minimum(leave, 1) - enter).clip(0)
    counts = np.clip(length * seen // _SPACING, 1, 40).astype(int) * (length * seen > 2.5)
    rows = np.repeat(np.arange(len(ends)), counts)
    steps = np.arange(len(rows)) - (counts.cumsum() - counts)[rows]
    share = enter[rows] + seen[rows] * (steps + 0.75) / (counts[rows] + 0.5)
    mix = np.column_stack([1 - share, share])[..., None] / depths[rows]
    points = (mix * ends[rows]).sum(axis=1) / mix.sum(axis=1)
    normals = (side[:, ::-1] * (1, -1) / length[:, None])[rows]
    return _Samples(points, start[rows] + share[:, None] * side[rows], normals, rows < 0)


@dataclass(frozen=True, eq=False)
class Edges:
    """For one copy and one view. While there is slack the mask is used, and then the image."""

    crop: Crop
    name: str = "edges"

    @cached_property
    def solid(self) -> Array:
        return self.crop.mask > 0.5

    @cached_property
    def _avoided(self) -> Array:
        return grow(self.crop.blocked, 2)

    @cached_property
    def _extent(self) -> int:
        return max(cv2.boundingRect(self.solid.view(np.uint8))[2:])

    def inner(self, camera: Camera) -> Camera:
        """The camera of the crop's window."""
        return camera.window(*self.crop.corner.tolist())

    def overlap(self, camera: Camera, boxes: Sequence[Box]) -> float:
        """IoU with the mask, where nothing is in front."""
        return self.overlap_of(silhouette(self.inner(camera), boxes, self.solid.shape))

    def overlap_of(self, drawn: Array) -> float:
        """The same, of pixels in the crop's window."""
        free = ~self.crop.blocked
        shared, either = (
            np.count_nonzero(m & free) for m in (drawn & self.solid, drawn | self.solid)
        )
        return int(shared) / max(int(either), 1)

    def _visible(self, camera: Camera, frames: Array) -> _Samples:
        boxes, origin = [box_of(frame) for frame in frames], camera.position
        samples = _along_edges(camera, frames, np.array(self.solid.shape[::-1]))
        world = samples.points @ frames.swapaxes(1, 2).reshape(-1, 3)
        kept = (first_hit(boxes, origin, world - origin) > 0.9988) & (world[:, 1] > -0.004)
        kept &= ~self._avoided[tuple(samples.pixels[:, ::-1].astype(int).T)]
        points, pixels, normals, _ = (values[kept] for values in samples)
        # Two pieces that are flush make no edge.
        (ahead, facing), (behind, other) = (
            surfaces_hit(boxes, origin, camera.rays(pixels + way * normals)) for way in (0.4, -0.4)
        )
        rim = np.isinf(ahead) != np.isinf(behind)
        apart = np.abs(np.minimum(ahead, 1e3) - np.minimum(behind, 1e3)) > 0.15
        real = rim | apart | (np.abs(facing - other).sum(axis=1) > 0.1)
        # An inner edge this near the rim would be mistaken for it, and thin a wall to nothing.
        # A slope has a prior on its thickness instead.
        if all(box.world_from_box[1, 1] > 0.999 for box in boxes):
            beside = camera.rays(pixels + _RESOLVED * np.array([normals, -normals]))
            real &= rim | np.isfinite(first_hit(boxes, origin, beside)).all(axis=0)
        normals[np.isinf(behind)] *= -1
        return _Samples(*(values[real] for values in (points, pixels, normals, rim)))

    def creases(self, camera: Camera, boxes: Sequence[Box]) -> float:
        """The share of the boxes' inner edges that the image shows; a half if they have none."""
        _, pixels, normals, rim = self._visible(
            self.inner(camera), np.array([box.frame for box in boxes])
        )
        if rim.all():
            return 0.5
        contrast = locate_edges(self.crop.image, pixels[~rim], normals[~rim], 2.5, 3)[1]
        return float(np.mean(contrast**2 / (contrast**2 + _FAINT**2)))

    def pins(self, camera: Camera, shape: str, frames: Array, slack: float) -> Pins:
        points, pixels, normals, rim = self._visible(self.inner(camera), frames[0, 0])
        if not len(pixels):
            gaps, trust, width = np.zeros(0), np.zeros(0), 1.0
        elif slack > 0.1:
            reach = 2 + 0.06 * slack * self._extent
            gaps, found = mask_crossings(self.crop.mask, pixels, normals, reach)
            trust, width = (found & rim).astype(float), reach / 3
        else:
            reach = 1 + 20 * slack
            gaps, contrast = locate_edges(self.crop.image, pixels, normals, reach, 3)
            if reach > 2:  # A line on the floor or a shadow may be near the rim; the mask knows.
                by_mask, found = mask_crossings(self.crop.mask, pixels, normals, reach)
                gaps = np.where(rim & found, by_mask, gaps)
            trust, width = contrast / np.hypot(contrast, _FAINT), 0.2 + reach / 4
        pixels = pixels + self.crop.corner + normals * gaps[:, None]
        normals = normals * trust[:, None] / _NOISE
        return Pins(
            points[None, None], pixels[None, None], normals[None, None], cauchy(width / _NOISE)
        )
