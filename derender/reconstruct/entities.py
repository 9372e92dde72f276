"""From a fitted scene to the entities of each frame."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from functools import lru_cache
from typing import Any

import numpy as np

from derender.fit.body import Body
from derender.geometry import Box
from derender.geometry.rotation import Array, as_tuple
from derender.geometry.similarity import Similarity
from derender.geometry.visibility import image_extent, visible_pixels
from derender.scene import Scene
from derender.scene.types import reading_order
from derender.state import Entity
from derender.state.labels import AGENT, OBSTACLE
from derender.state.passes import VISIBLE_SHARE

_CALIBRATION = 0.8  # Makes 90% intervals cover about that share of validation errors.
_LEAST_SIGMA = 0.3  # Pixels: what is left of an edge's error, however often it is measured.


def _row(values: Sequence[Any] | Array, number: int) -> Any:
    return values[min(number, len(values) - 1)]


def _overlap(a: Sequence[float], b: Sequence[float]) -> bool:
    return a[0] < b[2] and b[0] < a[2] and a[1] < b[3] and b[1] < a[3]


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
        # Most boxes stay as they are from one frame to the next.
        recent = lru_cache(4 * len(scene.bodies))
        self._extent, self._shows = recent(self._measure), recent(self._is_in_sight)

    def _measure(self, box: Box) -> list[float]:
        return list(image_extent(self.scene.camera, self.scene.size, box.corners).tolist())

    def _is_in_sight(self, box: Box, opaque: tuple[Box, ...], is_on_floor: bool) -> bool:
        below = 0 if is_on_floor else box.corners[:, 1].min()  # A pit's slab is under the floor.
        shown = visible_pixels(self.scene.camera, self.scene.size, box, opaque, below)
        return bool(shown >= VISIBLE_SHARE * np.prod(self.scene.size))

    def _is_visible(self, body: Body, box: Box, index: int) -> bool:
        track = body.track
        if track and body.label <= AGENT:
            if track.moves or body.label == AGENT or not track.seen[index]:
                return bool(track.seen[index])
            if track.detected[index]:
                return True
        opaque = tuple(
            own
            for other, own in self.scene.posed(index)
            if other is not body and other.label >= OBSTACLE and not other.transparent
            if _overlap(self._extent(own), self._extent(box))
        )
        return self._shows(box, opaque, bool(track))

    def _entity(self, body: Body, box: Box, index: int, visible: bool) -> Entity:
        camera, row, rest = self.scene.camera, index - body.start, dict[str, Any]()
        if visible:
            rest["box2d"] = as_tuple(self._extent(box), 1)
        if body.track:
            rest["score"] = round(min(float(body.track.votes.sum()), 1), 3)
        if body.headings is not None:
            rest["heading"] = round(
                (float(_row(body.headings, row)) + self.frame.degrees + 180) % 360 - 180, 1
            )
        if isinstance(support := _row(body.supports, row), Box):
            support = next(other.name for other in self.scene.bodies if other.rest is support)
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
            visible,
            shape=body.shape,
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
            entities = []
            for body in bodies:
                if box := body.pose(index):
                    poses = [
                        body.pose(min(max(n, 0), len(self.times) - 1))
                        for n in (index - 1, index + 1)
                    ]
                    key = box, poses, (visible := self._is_visible(body, box, index))
                    if body not in made or made[body][0] != key:
                        made[body] = key, self._entity(body, box, index, visible)
                    entities.append(made[body][1])
            yield entities
