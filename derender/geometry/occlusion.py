"""What a camera sees of convex solids that hide one another, as polygons in its pixels."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache, cached_property, lru_cache, partial

import cv2
import numpy as np
import scipy
import shapely
from shapely import Geometry

from derender.geometry.box import EDGES, Box
from derender.geometry.camera import NEAR, Camera
from derender.geometry.rotation import Array
from derender.geometry.shapes import shape_points

_KEPT = 1024  # Results that are remembered, since most solids stay as they are between frames.
_GRID = 1 / 32  # Pixels. Corners are snapped to this, so that solids that abut leave no slivers.
_FAR_OUT = 1e7  # Pixels.
_BENT_STEP = 8  # Pixels between the points of an edge that a lens bends.
_NOTHING = shapely.Polygon()


@cache
def _unit_mesh(shape: str) -> tuple[Array, Array]:
    """A shape's faces (n, 4), and its edges (m, 2) as indices of its points.

    A point p of the unit cube is inside when every `face[:3] @ p + face[3]` <= 0.
    """
    if shape == "cube":  # This spares most states the import of Qhull.
        faces = np.column_stack([np.vstack([np.eye(3), -np.eye(3)]), np.full(6, -0.5)])
        return faces, np.array(EDGES)
    hull = scipy.spatial.ConvexHull(shape_points(shape))
    edges = np.sort(hull.simplices[:, [0, 1, 1, 2, 2, 0]].reshape(-1, 2))
    return np.unique(hull.equations.round(9) + 0.0, axis=0), np.unique(edges, axis=0)


def cut(points: Array, heights: Array, edges: Array | None = None) -> Array:
    """Points whose hull is the part of these points' hull that has a positive height.

    `heights` are those of the points over some plane. It is quicker with the hull's `edges` (m, 2).
    """
    if np.count_nonzero(over := heights > 0) in (0, len(points)):
        return points[over]
    if edges is None:
        edges = np.argwhere(over[:, None] & ~over)
    start, stop = edges[over[edges[:, 0]] != over[edges[:, 1]]].T
    shares = (heights[start] / (heights[start] - heights[stop]))[:, None]
    return np.vstack([points[over], points[start] * (1 - shares) + points[stop] * shares])


def polygonal(area: Geometry) -> Geometry:
    """Without the lines and points that operations on polygons may leave."""
    if isinstance(area, shapely.Polygon | shapely.MultiPolygon):
        return area
    return shapely.union_all([_NOTHING, *(part for part in shapely.get_parts(area) if part.area)])


def rings_of(area: Geometry) -> list[Array]:
    """The corners (n + 1, 2) of each border of an area, with the first repeated at the end."""
    parts = area if isinstance(area, shapely.Polygon) else shapely.get_parts(polygonal(area))
    return [shapely.get_coordinates(ring) for ring in shapely.get_rings(parts)]


@dataclass(frozen=True, eq=False)
class Solid:
    """A shape in a box. What is under the floor, or at a z under `back`, does not show."""

    shape: str
    box: Box
    back: float = -np.inf
    is_transparent: bool = False  # It shows only where nothing opaque does.


@dataclass(frozen=True, eq=False)
class _Projected:
    """A solid before a camera with no distortion."""

    solid: Solid
    camera: Camera
    frame: Geometry  # The picture.
    points: Array  # Of the part that is in front of the camera.
    is_whole: bool  # Whether that is all of it.

    @classmethod
    def of(cls, solid: Solid, camera: Camera, frame: Geometry) -> _Projected:
        points = solid.box.place(shape_points(solid.shape))
        depths = camera.to_camera(points)[:, 2] - NEAR
        return cls(solid, camera, frame, cut(points, depths), bool(depths.min() > 0))

    def over(self, heights: Array) -> Geometry:
        """The silhouette of its part above a plane, given its points' heights over that."""
        has_edges = self.is_whole and heights.min() <= 0
        edges = _unit_mesh(self.solid.shape)[1] if has_edges else None
        pixels = self.camera.project(cut(self.points, heights, edges)).clip(-_FAR_OUT, _FAR_OUT)
        corners = (
            cv2.convexHull((pixels / _GRID).round().astype(np.int32)) if len(pixels) else pixels
        )
        return shapely.polygons(corners[:, 0] * _GRID) if len(corners) > 2 else _NOTHING

    @cached_property
    def front_faces(self) -> Array:
        """(n, 4): the planes of those that face the camera, which is at a positive height."""
        faces, box = _unit_mesh(self.solid.shape)[0], self.solid.box
        normals = faces[:, :3] / np.maximum(box.size, 1e-6) @ box.world_from_box.T
        planes = np.column_stack([normals, faces[:, 3] - normals @ box.center])
        return planes[normals @ self.camera.position + planes[:, 3] > 0]

    @cached_property
    def silhouette(self) -> Geometry:
        points, area = self.points, self.frame
        if self.solid.back > -np.inf:
            area &= self.over(points[:, 2] - self.solid.back)
        if self.solid.box.holds(np.array(self.camera.position)):
            return _NOTHING
        hull = self.over(points[:, 1] + 1e-6)
        return hull if area.contains(hull) else polygonal(hull & area)

    @cached_property
    def rank(self) -> tuple[float, ...]:
        """A fixed order, so that two solids agree on which has a face that they share."""
        return len(self.front_faces), *self.solid.box.frame.flat, id(self)

    def heights_over(self, other: _Projected) -> Array:
        """(faces, points): those of this one's points over the other's front faces."""
        return other.front_faces[:, :3] @ self.points.T + other.front_faces[:, 3:] - 1e-6


def _covers(other: _Projected, one: _Projected) -> dict[_Projected, Geometry]:
    """For each of two solids, what the other hides. It is quickest if the first has few faces.

    A point is nearer than a solid exactly when it is outside one of that solid's front faces.
    """
    if one.solid.is_transparent != other.solid.is_transparent:
        is_nearer = other.solid.is_transparent
    elif (heights := one.heights_over(other)).min(axis=1).max() > 0 or heights.max() <= 0:
        is_nearer = heights.max() > 0
    elif other.heights_over(one).min(axis=1).max() > 0:
        is_nearer = False
    else:
        parts = [one.over(row) for row in heights[heights.max(axis=1) > 0]]
        nearer = polygonal(shapely.union_all(parts) & one.silhouette)
        return {other: nearer, one: other.silhouette - nearer}
    near, far = (one, other) if is_nearer else (other, one)
    return {near: _NOTHING, far: near.silhouette}


class View:
    """One camera's view of a series of frames. It recomputes only what a change touches."""

    def __init__(self, camera: Camera, size: tuple[int, int]) -> None:
        self._camera, self._pinhole = camera, camera.model_copy(update={"distortion": None})
        self._picture = frame = shapely.box(0, 0, *size)
        if camera.distortion:
            frame = shapely.convex_hull(self._carried(frame, camera, self._pinhole))
        self._projected = lru_cache(_KEPT)(
            partial(_Projected.of, camera=self._pinhole, frame=frame)
        )
        self._covers, self._rest = lru_cache(_KEPT)(_covers), lru_cache(_KEPT)(self._uncovered)

    @staticmethod
    def _carried(area: Geometry, source: Camera, target: Camera) -> Geometry:
        """From the pixels of one lens to those of another."""

        def carry(pixels: Array) -> Array:
            return target.project(source.position + source.rays(pixels))

        return shapely.transform(shapely.segmentize(area, _BENT_STEP), carry).buffer(0)

    def _uncovered(self, own: _Projected, others: tuple[_Projected, ...]) -> Geometry:
        """`others` are the solids that overlap it."""
        area = own.silhouette
        for other in others:
            if cover := self._covers(*sorted((own, other), key=lambda each: each.rank))[own]:
                area = polygonal(shapely.difference(area, cover, grid_size=_GRID))
        if self._camera.distortion:
            return self._carried(area, self._pinhole, self._camera) & self._picture
        return area

    def areas(self, solids: Sequence[Solid]) -> list[Geometry]:
        """What shows of each solid."""
        seen = [self._projected(solid) for solid in solids]
        silhouettes = np.array([each.silhouette for each in seen], object)
        # Shapely 2.1 fails on an array together with a view of it, so both arguments are views.
        meet = shapely.intersects(silhouettes[:, None], silhouettes[None])
        np.fill_diagonal(meet, False)
        return [
            self._rest(own, tuple(other for other, met in zip(seen, row, strict=True) if met))
            for own, row in zip(seen, meet.tolist(), strict=True)
        ]
