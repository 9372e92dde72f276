"""The scene from above, with the agents' paths. It is turned as the video shows it."""

from __future__ import annotations

import itertools
import math
from collections.abc import Iterable
from operator import attrgetter

import cv2
import numpy as np
from numpy.typing import ArrayLike

from derender.geometry.rotation import Array
from derender.geometry.shapes import SHAPES, shape_points
from derender.state import Entity, VideoState
from derender.state.labels import AGENT, OBSTACLE, is_slab
from derender.state.records import FLAT_WORLDS
from derender.viz import draw

_ROOM, _GRID, _SLAB, _WALL = (24, 26, 30), (44, 47, 54), (62, 58, 52), (70, 110, 84)
_AHEAD, _IN_AIR, _TEXT = (110, 100, 50), (255, 90, 160), (190, 190, 190)
_USUAL_MIDDLE = np.array([(0, 0, -3)])
_LEAST_SPAN, _MARGIN = 3.0, 0.4  # Metres.
#: What `PlanView.solid` reads of an obstacle. Its other fields change as things pass before it.
_DRAWN_FIELDS = attrgetter(
    *("id", "label", "shape", "center", "size", "rotation", "heading"),
    *("support", "transparent", "visible"),
)


class PlanView:
    """Draws squares of `side` pixels, all of the one area that holds `entities`.

    A 3D scene's camera faces -z, so +x is left and +z is down. A flat `world` has the reverse.
    """

    def __init__(self, entities: Iterable[Entity], side: int, world: str | None = None) -> None:
        poses = {
            (e.center, e.size): e for e in entities if e.label <= OBSTACLE and not is_slab(e.id)
        }
        points = np.concatenate([e.box.corners for e in poses.values()] or [_USUAL_MIDDLE])[:, ::2]
        self._middle = (points.min(axis=0) + points.max(axis=0)) / 2
        span = max(np.ptp(points, axis=0).max() + 2 * _MARGIN, _LEAST_SPAN)
        self.side, self._scale = side, side / span * (-1 if world in FLAT_WORLDS else 1)
        self._step = 10 ** math.floor(math.log10(span / 2))  # Of the grid.
        self._room = np.full((side, side, 3), _ROOM, np.uint8)

    def pixels(self, points: ArrayLike) -> Array:
        """World points (..., 3) to pixels (..., 2)."""
        return (np.asarray(points)[..., ::2] - self._middle) * (
            -self._scale,
            self._scale,
        ) + self.side / 2

    def blank(self, entities: Iterable[Entity] = ()) -> Array:
        """The grid, over any slabs of a pit."""
        image = self._room.copy()
        for entity in (e for e in entities if is_slab(e.id)):
            draw.fill_hull(image, self.pixels(entity.box.corners), _SLAB)
        for axis, name in enumerate("xz"):
            for level in (round(self._middle[axis] / self._step) + np.arange(-10, 11)) * self._step:
                at = round(self.pixels((level, 0, level))[axis])
                if 36 < at < self.side - 36:
                    image[np.s_[at, :] if axis else np.s_[:, at]] = _GRID
                    corner = (4, at - 4) if axis else (at + 4, self.side - 6)
                    draw.draw_text(image, f"{name} {level:g}", corner, _TEXT)
        return image

    def outline(self, image: Array, entity: Entity, color: draw.Color) -> None:
        hull = cv2.convexHull(self._footprint(entity).astype(np.float32))[:, 0]
        draw.draw_lines(image, np.concatenate([hull, hull[:1]])[None], color)

    def _footprint(self, entity: Entity) -> Array:
        shape = entity.shape if entity.shape in SHAPES else "cube"
        return self.pixels(entity.box.place(shape_points(shape)))

    def solid(self, image: Array, entity: Entity) -> None:
        """What is overhead or see-through is left unfilled."""
        overhead = entity.label == OBSTACLE and entity.support == "air"
        if not (overhead or entity.transparent or entity.id.endswith("door_3")):
            fill = _WALL if entity.label >= OBSTACLE else entity.color or draw.HIDDEN
            draw.fill_hull(image, self._footprint(entity), fill)
        self.outline(
            image, entity, draw.class_color(entity.label) if entity.visible else draw.HIDDEN
        )
        if entity.heading is not None:
            turn = math.radians(entity.heading)
            nose = np.add(entity.center, np.array([math.sin(turn), 0, math.cos(turn)]) * 0.2)
            draw.draw_lines(image, self.pixels([[entity.center, nose]]), (255, 255, 255), 2)


class PathPanel:
    """A state's frames from above: the scene's paths so far are bright, and flights are pink."""

    def __init__(self, state: VideoState, side: int) -> None:
        self._state = state
        self._view = PlanView((e for f in state.frames for e in f.entities), side, state.world)
        rows, ends, flying = [], [], []
        for row, (earlier, frame) in enumerate(itertools.pairwise(state.frames), 1):
            before = {e.id: e.center for e in earlier.entities if e.label == AGENT}
            for entity in frame.entities:
                if before.get(entity.id, entity.center) != entity.center:
                    rows.append(row)
                    ends.append((before[entity.id], entity.center))
                    flying.append(entity.support == "air")
        self._steps = self._view.pixels(np.reshape(ends, (-1, 2, 3)))
        self._rows, self._flying = np.array(rows, int), np.array(flying, bool)
        self._scenes = np.full(len(state.frames), -1)  # Each frame's, or -1 between scenes.
        for number, scene in enumerate(state.scenes or ()):
            self._scenes[scene.start : scene.stop] = number
        # The room as it was last drawn, with the steps of its scene up to `_drawn_row`.
        self._room, self._drawn_row, self._drawn_for = np.zeros(0), 0, object()

    def _room_with_paths(self, row: int) -> Array:
        """While the scene and its obstacles stay the same, only the new steps are drawn."""
        scene = self._scenes[row]
        in_scene = np.isin(self._scenes[self._rows], (scene, -1))
        fixtures = [e for e in self._state.frames[row].entities if e.label >= OBSTACLE]
        looks = [_DRAWN_FIELDS(entity) for entity in fixtures]
        if row < self._drawn_row or (scene, looks) != self._drawn_for:
            self._room, self._drawn_row = self._view.blank(fixtures), 0
            for entity in (e for e in fixtures if not is_slab(e.id)):
                self._view.solid(self._room, entity)
            draw.draw_lines(self._room, self._steps[in_scene & (self._rows > row)], _AHEAD)
        new = in_scene & (self._drawn_row < self._rows) & (self._rows <= row)
        for is_flying, color in ((False, draw.class_color(AGENT)), (True, _IN_AIR)):
            draw.draw_lines(self._room, self._steps[new & (self._flying == is_flying)], color, 2)
        self._drawn_row, self._drawn_for = row, (scene, looks)
        return self._room.copy()

    def draw(self, row: int) -> Array:
        image, entities = self._room_with_paths(row), self._state.frames[row].entities
        for entity in sorted((e for e in entities if e.label <= AGENT), key=lambda e: e.label):
            self._view.solid(image, entity)
        units = "metres" if draw.is_in_metres(self._state) else "arbitrary units"
        draw.draw_text(
            image, f"from above, in {units}   {self._state.frames[row].time:.2f} s", (6, 16), _TEXT
        )
        return image
