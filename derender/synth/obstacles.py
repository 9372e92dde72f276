"""Each kind of obstacle, placed between an agent and a goal, with a way past it."""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

import numpy as np
from numpy.random import Generator

from derender.geometry import Box
from derender.geometry.rigs import BACK_WALL_Z
from derender.geometry.structures import (
    LONGEST_WALL,
    SLOPE_THICKNESS,
    door_boxes,
    pit_box,
    slope_box,
)
from derender.synth.motion import Step

_CLEAR = 0.24  # From an obstacle's face to the centre of an agent that passes it.
TWO_GOAL_PLATFORM_X = 2.018


@dataclass
class Lane:
    """The way from an agent to a goal, and where an obstacle goes on it."""

    rng: Generator
    on_grid: bool
    start: Step
    goal: Step
    x: float
    ground: float
    longest: float  # The greatest depth of a wall.
    wall_z: float | None = None  # A wall's centre; by default, on the straight way.

    @property
    def way(self) -> float:
        """+1 if the agent travels towards +x."""
        return math.copysign(1, self.goal.x - self.start.x)

    @property
    def one_of_two(self) -> bool:
        """Whether the agent starts in the middle, between two goals."""
        return abs(self.start.x) < 0.5

    @property
    def z(self) -> float:
        return (self.start.z + self.goal.z) / 2

    def pick(self, values: Sequence[float]) -> float:
        """One of AGENT's values; off its grids, anything in their range."""
        if self.on_grid:
            return float(self.rng.choice(values))
        if len(values) == 1:
            return float(values[0] * self.rng.uniform(0.85, 1.15))
        return float(self.rng.uniform(min(values), max(values)))

    def across(self, width: float, z: float, jump: float = 0.0) -> list[Step]:
        reach = self.way * (width / 2 + _CLEAR + (0.08 if jump else 0))
        return [Step(self.x - reach, z), Step(self.x + reach, z, jump)]


@dataclass
class Obstacle:
    """Boxes by name, where {} takes a lane's suffix. `route` stops short of the goal."""

    pieces: dict[str, Box] = field(default_factory=dict)
    route: list[Step] = field(default_factory=list)
    goal: tuple[float, float, float] | None = None  # Where the goal's base moves to.
    gap: tuple[float, float] | None = None
    walkable: bool = False


def _wall_box(lane: Lane, heights: Sequence[float], shortest: float = 0.6) -> Box:
    depths = [d for d in (0.6, 1.0, 1.6, 2.2, 3.0, LONGEST_WALL) if shortest <= d <= lane.longest]
    width = lane.pick((0.1, 0.1, 0.2, 0.3, 0.5))
    if not lane.on_grid and lane.rng.random() < 0.4:
        width = lane.pick((0.08, 0.2))
    size = np.array([width, lane.pick(heights), lane.pick(depths)])
    z = max(lane.wall_z or lane.z, BACK_WALL_Z + 0.1 + size[2] / 2)
    return Box(np.array([lane.x, lane.ground + size[1] / 2, z]), size)


def _none(lane: Lane) -> Obstacle:
    leap = lane.across(0.4, lane.z, lane.rng.uniform(0.3, 0.8))
    return Obstacle(route=leap if lane.rng.random() < 0.6 else [])


def _wall(lane: Lane, shortest: float = 0.6) -> Obstacle:
    wall = _wall_box(lane, (0.1, 0.2, 0.3, 0.5, 0.7, 0.9), shortest)
    width, height, depth = wall.size
    choice = lane.rng.random()
    if choice < 0.08:
        route = []  # Straight through it, as in type 2.5.
    elif choice < 0.45 and depth < 1.7:
        end = lane.rng.choice((1, -1)) * (depth / 2 + _CLEAR)
        route = lane.across(width, max(wall.center[2] + end, BACK_WALL_Z + _CLEAR))
    else:
        route = lane.across(width, lane.z, height * 1.25 + lane.rng.uniform(0.15, 0.3))
    return Obstacle({"barrier{}": wall}, route)


def _behind(lane: Lane) -> Obstacle:
    """A wall out of the way, beyond the goal."""
    wall = _wall_box(lane, (0.1, 0.3, 0.5, 0.9))
    x = min(lane.start.x, lane.goal.x) - 0.3 - wall.size[0] / 2
    return Obstacle({"barrier{}": wall.moved((x - lane.x, 0, 0))}, _none(lane).route)


def _floating(lane: Lane) -> Obstacle:
    wall = _wall_box(lane, (0.6, 0.7, 0.9), 1.0)
    share = lane.pick((0.45,))
    lift = wall.size[1] * (1 - share) / 2
    lintel = Box(wall.center, wall.size * (1, share, 1)).moved((0, lift, 0))
    return Obstacle({"barrier{}": lintel}, lane.across(wall.size[0], lane.z))


def _door(lane: Lane) -> Obstacle:
    wall = _wall_box(lane, (0.5, 0.6, 0.7, 0.9), 1.6)
    half = lane.pick((0.7,)) / 2
    slack = wall.size[2] / 2 - half - 0.25
    z = wall.center[2] + float(np.clip(lane.pick((-0.4, 0, 0, 0.4)), -slack, slack))
    boxes = door_boxes(wall, (z - half, z + half), wall.size[1] * (1 - lane.pick((0.3,))))
    pieces = {f"barrier{{}}_with_door_{i + 1}": box for i, box in enumerate(boxes)}
    jump = wall.size[1] * 1.25 + 0.2 if lane.rng.random() < 0.25 else 0
    return Obstacle(pieces, lane.across(wall.size[0], z, jump))


def _platform_at(lane: Lane, x: float, z: float, size: Sequence[float]) -> Obstacle:
    box = Box(np.array([x, lane.ground + size[1] / 2, z]), np.array(size))
    return Obstacle({"ramp_platform{}": box}, goal=(x, lane.ground + size[1], z), walkable=True)


def _platform_x(lane: Lane, inset: float) -> float:
    if lane.one_of_two:
        return lane.way * (TWO_GOAL_PLATFORM_X - (not lane.on_grid) * lane.rng.uniform(0, 0.35))
    return lane.goal.x - lane.way * inset


def _platform(lane: Lane) -> Obstacle:
    size = [lane.pick((0.7,)), lane.pick((0.2, 0.5, 0.8)), lane.pick((0.7,))]
    if lane.rng.random() < 0.15 and not lane.one_of_two:
        size = [lane.pick((1.0,)), lane.pick((0.2, 0.4)), lane.pick((3.0,))]
    x, z = _platform_x(lane, 0.2), max(lane.goal.z, BACK_WALL_Z + 0.05 + size[2] / 2)
    obstacle = _platform_at(lane, x, z, size)
    edge = x - lane.way * size[0] / 2
    obstacle.route = [
        Step(edge - lane.way * 0.45, z),
        Step(edge + lane.way * 0.08, z, 0.25 + size[1] / 2),
    ]
    return obstacle


def _ramp(lane: Lane) -> Obstacle:
    size = [lane.pick((0.7,)), lane.pick((0.2, 0.5, 0.8)), lane.pick((0.7,))]
    run = math.sqrt(max(lane.pick((1.0,)) ** 2 - size[1] ** 2, 0.3))
    facing = 0 if lane.way > 0 else 180
    roomy = not lane.one_of_two
    turns = (0, 0, 0, 0, 0, 90, 270) + ((0, 180) if roomy else ())
    heading = (facing + lane.rng.choice(turns)) % 360
    if heading == 270 and lane.goal.z - size[2] / 2 - run < BACK_WALL_Z + 0.3:
        heading = 90
    down = np.array([-math.cos(math.radians(heading)), 0, math.sin(math.radians(heading))])
    x = _platform_x(lane, 0.54)
    if heading == (facing + 180) % 360:
        x = lane.x
    elif heading == facing:
        x = lane.start.x + lane.way * max(abs(x - lane.start.x), size[0] / 2 + run + 0.25)
    obstacle = _platform_at(lane, x, lane.goal.z, size)
    half, width = (size[0] / 2, size[2]) if heading % 180 == 0 else (size[2] / 2, size[0])
    top = np.array(obstacle.goal) + down * half
    thickness = lane.pick((SLOPE_THICKNESS,))
    obstacle.pieces["ramp_slope{}"] = slope_box(top, run, size[1], width, heading, thickness)
    foot = top + down * (run + 0.2)
    if heading == (facing + 180) % 360:
        side = lane.goal.z + size[2] / 2 + _CLEAR
        obstacle.route = [Step(x - lane.way * 0.6, side), Step(foot[0], side)]
    elif heading != facing:
        obstacle.route = [Step(foot[0] - lane.way * (width / 2 + _CLEAR), foot[2])]
    obstacle.route.append(Step(foot[0], foot[2]))
    return obstacle


def _pit(lane: Lane) -> Obstacle:
    width = lane.pick((0.3, 0.5, 0.7) if lane.one_of_two else (0.3, 0.55, 0.8, 1.38))
    gap = (lane.x - width / 2, lane.x + width / 2)
    return Obstacle(route=lane.across(width - 0.3, lane.z, lane.rng.uniform(0.3, 0.7)), gap=gap)


def out_of_the_way(gap: tuple[float, float]) -> tuple[float, float]:
    """Where a gap goes in type 2.2."""
    shift = 1.36 + gap[1] - gap[0]
    return gap[0] - shift, gap[1] - shift


def _pit_behind(lane: Lane) -> Obstacle:
    gap = _pit(lane).gap
    assert gap is not None
    gap = out_of_the_way(gap)
    spare = min(min(lane.start.x, lane.goal.x) - 0.16 - gap[1], 0)
    return Obstacle(route=_none(lane).route, gap=(gap[0] + spare, gap[1] + spare))


def _bridge(lane: Lane) -> Obstacle:
    obstacle = _pit(lane)
    assert obstacle.gap is not None
    z, half = lane.z + lane.pick((-0.4, 0, 0.6)), lane.pick((0.6,)) / 2
    obstacle.pieces = {"pit_bridge{}": pit_box(obstacle.gap, lane.ground, (z - half, z + half))}
    obstacle.route = lane.across(obstacle.gap[1] - obstacle.gap[0] - 0.2, z)
    obstacle.walkable = True
    return obstacle


BUILDERS: dict[str, Callable[[Lane], Obstacle]] = {
    "none": _none,
    "wall": _wall,
    "long_wall": lambda lane: _wall(lane, LONGEST_WALL),
    "behind": _behind,
    "floating": _floating,
    "door": _door,
    "platform": _platform,
    "ramp": _ramp,
    "pit": _pit,
    "pit_behind": _pit_behind,
    "bridge": _bridge,
    "flat_pit": _none,
}
PIT_KINDS = ("pit", "pit_behind", "bridge", "flat_pit")
