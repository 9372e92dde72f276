"""Bodies drawn as convex polygons: which is in front of which, and what shows of each."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache

import cv2
import numpy as np

from derender.fit import silhouettes
from derender.fit.body import Body
from derender.fit.outline import OTHER_SHAPES, SLOPE, unit_points
from derender.geometry import Box, Camera
from derender.geometry.camera import NEAR
from derender.geometry.occlusion import cut
from derender.geometry.rotation import Array
from derender.models.detections import mask_box

_KEPT = 4096  # Polygons, and pairs of them.
_FAR_OUT = 1e5  # Pixels.
_FINEST = 400  # Cells across a polygon, when what shows of it is counted.


@dataclass(frozen=True, eq=False)
class Polygon:
    """The silhouette of a solid."""

    box: Box
    corners: Array  # (n, 2), in pixels.
    extent: tuple[float, ...]  # Left, top, right, bottom.

    @cached_property
    def _sides(self) -> Array:
        """Each one's outward normal, and its level."""
        normals = np.diff(self.corners, axis=0, append=self.corners[:1])[:, ::-1] * (1.0, -1.0)
        normals /= np.hypot(*normals.T)[:, None] + 1e-9
        return np.column_stack([normals, (normals * self.corners).sum(axis=1)])

    @cached_property
    def area(self) -> float:
        return cv2.contourArea(self.corners)

    def outside(self, pixels: Array) -> Array:
        """How far pixels (n, 2) are outside it; negative inside."""
        return (pixels @ self._sides[:, :2].T - self._sides[:, 2]).max(axis=1)

    def misses(self, outline: Array) -> Array:
        """The same, of an outline's points, each from a side that faces its way."""
        return silhouettes.misses(self._sides, outline)

    def nears(self, other: Polygon) -> bool:
        a, b = self.extent, other.extent
        return a[0] < b[2] and b[0] < a[2] and a[1] < b[3] and b[1] < a[3]


def _before(camera: Camera, points: Array) -> Array:
    """The part of some points' hull that is in front of the camera, if any part is."""
    front = cut(points, camera.to_camera(points)[:, 2] - NEAR)
    return front if len(front) else points


class Drawing:
    def __init__(self, camera: Camera, size: tuple[int, int]) -> None:
        self.camera, self.size = camera, size
        # Most boxes stay as they are from one frame to the next.
        self.polygon = lru_cache(_KEPT)(self._polygon)
        self._hides = lru_cache(_KEPT)(self._is_in_front)
        self.shown = lru_cache(_KEPT)(self._shown)

    def _polygon(self, shape: str, box: Box, floor: float = 0.0) -> Polygon:
        """Of what is above the floor."""
        points = np.maximum(box.place(unit_points(shape)), (-np.inf, floor, -np.inf))
        if shape == SLOPE:  # It fills what is under its upper face, down to its foot.
            face = points[unit_points(shape)[:, 0] < 0]
            points = np.vstack([face, np.minimum(face, (np.inf, face[:, 1].min(), np.inf))])
        pixels = self.camera.project(_before(self.camera, points)).clip(-_FAR_OUT, _FAR_OUT)
        corners = cv2.convexHull(pixels.astype(np.float32))[:, 0]
        x, y = corners.T.tolist()
        return Polygon(box, corners, (min(x), min(y), max(x), max(y)))

    def of(self, body: Body, box: Box) -> Polygon:
        """A body with no track is part of the ground."""
        return self.polygon(body.shape, box, 0.0 if body.track else -np.inf)

    def _is_in_front(self, polygon: Polygon, other: Polygon) -> bool:
        if min(len(polygon.corners), len(other.corners)) < 3:
            return False
        area, shared = cv2.intersectConvexConvex(polygon.corners, other.corners)
        if area <= 0 or shared is None:
            return False
        ray = self.camera.rays(shared[:, 0].mean(axis=0))
        ours, theirs = (each.box.span(self.camera.position, ray)[0] for each in (polygon, other))
        return bool(ours < theirs)

    def occluders(self, bodies: Iterable[Body], frame: int, solid: bool = True) -> list[Polygon]:
        """Of the bodies that hide others. With `solid`, only those that surely have no holes."""
        return [
            self.of(body, box)
            for body in bodies
            if body.track and not body.transparent and not (solid and body.shape in OTHER_SHAPES)
            if (box := body.pose(frame))
        ]

    def covering(self, polygon: Polygon, occluders: Iterable[Polygon]) -> tuple[Polygon, ...]:
        """The occluders that hide some of it."""
        others = (o for o in occluders if o.nears(polygon) and o.box is not polygon.box)
        return tuple(other for other in others if self._hides(other, polygon))

    def in_front(
        self, polygon: Polygon, bodies: Iterable[Body], frame: int, solid: bool = True
    ) -> tuple[Polygon, ...]:
        return self.covering(polygon, self.occluders(bodies, frame, solid))

    def _shown(self, polygon: Polygon, covers: Sequence[Polygon] = ()) -> tuple[float, Array]:
        """The area that is in the picture and not covered, and the box around it."""
        left, top, right, bottom = polygon.extent
        if not covers and min(left, top, self.size[0] - right, self.size[1] - bottom) > 0:
            return polygon.area, np.array(polygon.extent)
        low, high = np.reshape(polygon.extent, (2, 2)).clip(0, self.size)
        if (high - low).min() <= 0:
            return 0.0, np.zeros(4)
        cells = np.ceil(high - low).clip(32, _FINEST).astype(int)
        canvas, cell = np.zeros(cells[::-1], np.uint8), (high - low) / cells
        for each in (polygon, *covers):
            corners = ((each.corners - low) / cell - 0.5) * 16
            cv2.fillConvexPoly(canvas, corners.astype(np.int32), int(each is polygon), shift=4)
        box = mask_box(canvas).reshape(2, 2) * cell + low
        return float(cv2.countNonZero(canvas) * cell.prod()), box.ravel()
