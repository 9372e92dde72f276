"""From a fitted scene to the entities of each frame."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from typing import Any

import numpy as np

from derender.fit.body import Body
from derender.fit.outline import OTHER_SHAPES, state_shape
from derender.geometry import Box
from derender.geometry.rotation import Array, as_tuple
from derender.geometry.similarity import Similarity
from derender.reconstruct.drawing import Drawing, Polygon
from derender.scene import Scene
from derender.scene.types import reading_order
from derender.state import Entity
from derender.state.labels import AGENT
from derender.state.passes import VISIBLE_SHARE
from derender.track.outlines import POINT

_CALIBRATION = 0.8  # Makes 90% intervals cover about that share of validation errors.
_LEAST_SIGMA = 0.3  # Pixels: what is left of an edge's error, however often it is measured.


def _row(values: Sequence[Any] | Array, number: int) -> Any:
    return values[min(number, len(values) - 1)]


def as_outline(polygons: Sequence[Array]) -> list[list[tuple[float, float]]]:
    return [[(x, y) for x, y in each.astype(float).round(1).tolist()] for each in polygons]


def _traced(body: Body, index: int) -> Sequence[Array]:
    """What shows of a flat thing, or of one that has no known shape."""
    if (track := body.track) and track.seen[index] and (track.cutout or body.shape in OTHER_SHAPES):
        return track.contours[track.rows[index]]
    return ()


class Writer:
    """`frame` goes from the fit's to the state's. `camera_doubt` gives its sigmas at a point."""

    def __init__(
        self,
        scene: Scene[Body],
        times: Array,
        frame: Similarity,
        camera_doubt: Callable[[Array], Array],
    ) -> None:
        self.scene, self.times, self.frame, self.camera_doubt = scene, times, frame, camera_doubt
        self._drawing = Drawing(scene.camera, scene.size)

    def _box2d(
        self, body: Body, box: Box, index: int, occluders: Sequence[Polygon]
    ) -> tuple[float, ...] | None:
        """Around what shows of it, if anything does."""
        if body.track and body.track.cutout and (polygons := _traced(body, index)):
            pixels = np.concatenate(polygons)
            return as_tuple([*pixels.min(axis=0), *pixels.max(axis=0)], 1)
        track, polygon = body.track, self._drawing.of(body, box)
        # One that moves and is not seen may be anywhere behind what hides it.
        if track and not track.seen[index] and (body.label <= AGENT or track.cutout):
            return None
        covers = self._drawing.covering(polygon, occluders)
        area, extent = self._drawing.shown(polygon, covers)
        shows = area >= VISIBLE_SHARE * self.scene.size[0] * self.scene.size[1]
        if track and track.seen[index]:
            seen_anyway = not shows and track.detected[index] and body.label <= AGENT
            if seen_anyway or (shows and body.shape in OTHER_SHAPES):
                pixels = track.outlines[track.rows[index], :, POINT].clip(0, self.scene.size)
                return as_tuple([*pixels.min(axis=0), *pixels.max(axis=0)], 1)
        return as_tuple(extent, 1) if shows else None

    def _name_of(self, support: Box, index: int) -> str:
        """Of the body that was there when this box was taken for a support."""

        def distance(body: Body) -> float:
            return float(np.abs((body.pose(index) or body.rest).center - support.center).sum())

        return min(self.scene.bodies, key=distance).name

    def _entity(self, body: Body, box: Box, index: int, box2d: tuple[float, ...] | None) -> Entity:
        camera, row, rest = self.scene.camera, index - body.start, dict[str, Any]()
        if body.track:
            rest["score"] = round(min(float(body.track.votes.sum()), 1), 3)
        if box2d and (polygons := _traced(body, index)):
            rest["outline"] = as_outline([each.clip(0, self.scene.size) for each in polygons])
        if body.headings is not None:
            rest["heading"] = round(
                (float(_row(body.headings, row)) + self.frame.degrees + 180) % 360 - 180, 1
            )
        if isinstance(support := _row(body.supports, row), Box):
            support = self._name_of(support, index)
        ends = [
            n for n in (index - 1, index, index + 1) if 0 <= n < len(self.times) and body.pose(n)
        ]
        (first, last), seconds = (
            (body.pose(n) or box for n in (ends[0], ends[-1])),
            self.times[ends[-1]] - self.times[ends[0]],
        )
        velocity = self.frame.axes @ (last.center - first.center) / max(seconds, 1e-3)
        pixel = np.linalg.norm(box.center - camera.position) / camera.fx
        variance = (_CALIBRATION * _row(body.sigmas, row)) ** 2 + self.camera_doubt(box.center) ** 2
        sigma = np.sqrt(self.frame.axes**2 @ variance + (_LEAST_SIGMA * pixel * 0.5) ** 2)
        return Entity.from_box(
            body.name,
            body.label,
            self.frame.carry(box),
            box2d is not None,
            box2d=box2d,
            shape=state_shape(body.shape),
            color=body.color,
            transparent=body.transparent,
            support=support,
            velocity=as_tuple(self.frame.scale * velocity, 4),
            sigma=as_tuple(self.frame.scale * sigma, 5),
            **rest,
        )

    def frames(self) -> Iterator[list[Entity]]:
        """An entity is made again only when something that it depends on has changed."""
        bodies = sorted(self.scene.bodies, key=lambda b: (reading_order(b), b.name))
        made: dict[Body, tuple[object, Entity]] = {}
        for index in range(self.scene.frame_count):
            entities, occluders = [], self._drawing.occluders(self.scene.bodies, index)
            beside = max(index - 1, 0), min(index + 1, len(self.times) - 1)
            for body in bodies:
                if box := body.pose(index):
                    row = body.track.rows[index] if body.track and _traced(body, index) else 0
                    box2d = self._box2d(body, box, index, occluders)
                    key = box, [*map(body.pose, beside)], row, box2d
                    if body not in made or made[body][0] != key:
                        made[body] = key, self._entity(body, box, index, box2d)
                    entities.append(made[body][1])
            yield entities
