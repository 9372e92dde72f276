"""What is around an agent as it travels, and the legs that changes cut its path into."""

from __future__ import annotations

import itertools
import math
from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from numpy.typing import ArrayLike

from derender.errors import InputError
from derender.geometry import Box
from derender.geometry.rotation import Array
from derender.reasoning.changes import follow, leg_ends, shifts
from derender.reasoning.episode import Episode, Goal
from derender.reasoning.flat import endless
from derender.reasoning.looks import GOAL_LABELS, Look
from derender.reasoning.scenes import rated_agent
from derender.state import Entity, FrameState, VideoState
from derender.state.labels import AGENT, OBSTACLE, OCCLUDER
from derender.state.records import FLAT_WORLDS

_STILL = 0.06  # Metres: an obstacle that moves less during a leg counts as still.


class Scenery:
    """The goals and the obstacles of a scene, by the rows of the frames that its agent is in."""

    def __init__(
        self, state: VideoState, frames: list[FrameState], path: Array, rows: Array, scale: float
    ) -> None:
        """Goals are followed through these `rows` only."""
        self._world, self._scale, self._rows, name = state.world, scale, rows, rated_agent(state)
        self._boxes: dict[tuple[object, ...], Box] = {}
        others = [
            [
                e
                for e in frames[row].entities
                if e.label <= (AGENT if name else GOAL_LABELS) and e.id != name
            ]
            for row in rows
        ]
        if not (trails := follow(others, scale)):
            raise InputError(state.video.source, "the scene has no goal")
        trails.sort(key=lambda t: (t.entities[0].label, math.dist(t.entities[0].center, path[0])))
        self._places = np.stack([trail.places(path[rows], scale) for trail in trails], axis=1)
        looks = [Look.of(trail.entities, scale) for trail in trails]
        self._goals = [
            Goal(min(look.label, GOAL_LABELS), np.array(last.center), np.array(last.size), look)
            for look, last in zip(looks, (trail.entities[-1] for trail in trails), strict=True)
        ]

    def places(self, rows: ArrayLike) -> Array:
        return self._places[np.searchsorted(self._rows, rows)]

    def goals(self, rows: Sequence[int], gone_too: bool = False) -> list[Goal]:
        """Each where it is in the later half of these rows."""
        centers = np.median(self.places(rows[len(rows) // 2 :]), axis=0)
        there = np.isfinite(centers[:, 0])
        return [
            replace(goal, center=center) if is_there else goal
            for goal, center, is_there in zip(self._goals, centers, there, strict=True)
            if is_there or gone_too or not there.any()
        ]

    def _box(self, entity: Entity) -> Box:
        """Boxes that are equal are one object."""
        if (key := (entity.center, entity.size, entity.rotation)) not in self._boxes:
            self._boxes[key] = endless(entity.box, self._world, self._scale)
        return self._boxes[key]

    def obstacles(self, frame: FrameState) -> list[Box]:
        return [self._box(e) for e in frame.entities if e.label == OBSTACLE and min(e.size) > 0]

    def opaque(self, frame: FrameState) -> list[Box]:
        """A flat world's screens are between the scene and the camera, not in the scene."""
        labels = (OBSTACLE,) if self._world in FLAT_WORLDS else (OBSTACLE, OCCLUDER)
        return [self._box(e) for e in frame.entities if e.label in labels and not e.transparent]


def legs_of(
    whole: Episode, scenery: Scenery, kept: list[int], walls: list[list[Box]], scale: float
) -> list[Episode]:
    """`kept` has the row of each point of the path, and `walls` its obstacles."""
    ends, legs = leg_ends(whole.path, scenery.places(kept), walls, scale), []
    for start, end in itertools.pairwise(ends):
        points, arrives = slice(start, end + 1), end == ends[-1]
        boxes = whole.obstacles if arrives else walls[end - 1]
        moves = (shifts(boxes, walls[max(start, 1)]) > _STILL * scale) & (len(ends) > 2)
        leg = replace(
            whole,
            path=whole.path[points],
            times=whole.times[points],
            hidden=whole.hidden[points],
            goals=scenery.goals(kept[start : end + arrives]),
            obstacles=list(itertools.compress(boxes, ~moves)),
            hindrances=[*whole.hindrances, *itertools.compress(boxes, moves)],
            moments=[],
            share=(end - start) / ends[-1],
            arrives=arrives,
        )
        legs.append(leg)
    return legs
