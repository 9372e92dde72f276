"""Turning one video's script into a scene. The videos of a trial share a `Troupe`."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.random import Generator

from derender.geometry import Box
from derender.geometry.rigs import PIT_GROUND, RIGS
from derender.geometry.shapes import AGENT_SHAPES, SHAPES
from derender.state import labels
from derender.synth.looks import sample_look
from derender.synth.motion import WALK_PER_FRAME, Step
from derender.synth.obstacles import Lane, Obstacle
from derender.synth.props import ONE_GOAL_ZS, drop_walls, lane_suffixes, obstacle_bodies, usual_size
from derender.synth.scene import Body, Scene, as_color
from derender.synth.stage import Stage

A, B = 0, 1  # The goal that the agent prefers, and the other.


@dataclass(frozen=True)
class Side:
    """A goal, the lane to it and what is on that."""

    goal: int
    lane: Lane
    obstacle: Obstacle
    transparent: bool = False
    looked_at: bool = True


class Troupe:
    """The room, the agent and the two goals of a trial."""

    def __init__(self, rng: Generator, basic: bool, large: bool) -> None:
        self.rng, self.basic, self.large = rng, basic, large
        self.look = sample_look(rng, False)
        self.shape = str(rng.choice(AGENT_SHAPES))
        self.color = as_color(labels.AGENT_COLORS[rng.integers(5)])
        self.codes = rng.permutation([rng.integers(4), rng.integers(4, 8)])
        self.goal_shapes = [str(s) for s in rng.choice(AGENT_SHAPES if basic else SHAPES, 2)]
        self.speed = WALK_PER_FRAME * rng.uniform(0.9, 1.15)

    def lane(self, pit: bool, longest: float = 3.4) -> Lane:
        """For the one-goal and occluder rigs. The agent, the goal and a wall each have their z."""
        *zs, wall_z = self.rng.choice(ONE_GOAL_ZS, 3) + self.rng.uniform(-0.04, 0.04, 3)
        xs = self.rng.permutation([1.08, -1.32]) - self.rng.uniform(0, 0.06, 2)
        start, goal = map(Step, xs, zs)
        return Lane(self.rng, False, start, goal, -0.12, PIT_GROUND * pit, longest, wall_z)

    def lanes(self, pit: bool, distances: Sequence[float], aside: float = 0.0) -> list[Lane]:
        """For the two-goal rig: towards +x, and towards -x. Goals are `aside` nearer or farther."""
        z = -4.342 if pit else -3.806 + self.rng.uniform(-0.15, 0.15)
        goals = [
            Step(way * far, z + aside * self.rng.choice((1, -1)))
            for way, far in zip((1, -1), distances, strict=True)
        ]
        return [
            Lane(self.rng, False, Step(0, z), goal, way * 0.83, PIT_GROUND * pit, 3)
            for way, goal in zip((1, -1), goals, strict=True)
        ]

    def _goal(self, side: Side, suffix: str) -> Body:
        shape, code = self.goal_shapes[side.goal], int(self.codes[side.goal])
        size = usual_size(shape)
        base = side.obstacle.goal or (side.lane.goal.x, side.lane.ground, side.lane.goal.z)
        box = Box(np.array(base) + (0, size[1] / 2, 0), size)
        return Body(f"goal{suffix}", code + 1, shape, as_color(labels.GOAL_COLORS[code]), [box])

    def stage(
        self,
        rig_name: str,
        sides: Sequence[Side],
        chosen: int | None,
        kind: str,
        drops: bool = True,
        route: list[Step] | None = None,
    ) -> Scene:
        """The agent looks, walls drop, and it goes to goal `chosen` or with None stays.

        It takes `route` if one is given, and otherwise the way past that goal's obstacle.
        """
        lane = sides[0].lane
        rig = RIGS[rig_name + "_pit" * bool(lane.ground)]
        goals = list(map(self._goal, sides, lane_suffixes(len(sides))))
        obstacles, clear = [side.obstacle for side in sides], [side.transparent for side in sides]
        pieces, floors = obstacle_bodies(obstacles, clear, labels.OBSTACLE_COLOR, lane.ground)

        stage = Stage(floors)
        pose = stage.standing(self.shape, usual_size(self.shape, agent=True), lane.start, 0)
        stage.add(Body("agent", labels.AGENT, self.shape, self.color, [pose]), *goals, *pieces)
        stage.wait(int(self.rng.integers(3, 10)))
        for number in self.rng.permutation(len(goals)):
            if sides[number].looked_at:
                stage.look_at("agent", goals[number].last.center)
        drops = drops and drop_walls(stage)
        for side, goal in zip(sides, goals, strict=True):
            if side.goal == chosen:
                speed = self.speed * self.rng.uniform(0.9, 1.1)
                stage.go("agent", side.obstacle.route if route is None else route, speed)
                stage.reach("agent", goal.name, speed)
        stage.wait(6 if chosen is not None else int(self.rng.integers(40, 80)))
        pixels = rig.sizes[self.large]
        tags: dict[str, str | bool] = {"rig": rig.name, "obstacle": kind, "drops": drops}
        return stage.scene(rig.camera(pixels), pixels, self.look, rig.ground, tags)
