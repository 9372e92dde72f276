"""Obstacles of a chosen difficulty, for trials, each with the scripted way past it."""

from __future__ import annotations

from dataclasses import dataclass, fields, replace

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
from derender.synth.obstacles import TWO_GOAL_PLATFORM_X, Lane, Obstacle

NONE, LOW, MEDIUM, HIGH = range(4)
#: Each level's range in metres: a height, a gap's width, or how far a fence crosses the lane.
_AMOUNTS = {
    "wall": ((0.1, 0.25), (0.4, 0.55), (0.7, 0.9)),
    "fence": ((0.08, 0.25), (0.4, 0.55), (0.7, 0.9)),
    "platform": ((0.18, 0.26), (0.45, 0.55), (0.74, 0.82)),
    "ramp": ((0.18, 0.26), (0.45, 0.55), (0.74, 0.82)),
    "pit": ((0.3, 0.4), (0.6, 0.85), (1.05, 1.38)),
}
_NARROW_PITS = ((0.27, 0.33), (0.47, 0.53), (0.67, 0.73))
_DOORWAY = 0.7


@dataclass(frozen=True)
class Variety:
    """Numbers from 0 to 1, which stay the same while a hurdle changes its level."""

    amount: float
    width: float
    length: float
    height: float
    aside: float  # Where a doorway or a bridge is, and which way a ramp faces.
    end: float  # Which end of a fence is passed.
    run_up: float
    excess: float  # By how much the agent clears it.

    @classmethod
    def drawn(cls, rng: Generator) -> Variety:
        return cls(*rng.random(len(fields(cls))))


@dataclass(frozen=True)
class Hurdle:
    """A "wall" is jumped, and a "fence" is a wall that is walked around."""

    kind: str
    level: int
    variety: Variety
    opening: str | None = None  # "door", "floating" or "bridge".

    def amount(self, cramped: bool) -> float:
        ranges = _NARROW_PITS if cramped and self.kind == "pit" else _AMOUNTS[self.kind]
        low, high = ranges[self.level - 1]
        return low + (high - low) * self.variety.amount

    def at(self, level: int, opening: str | None = None) -> Hurdle:
        return replace(self, level=level, opening=opening)

    def varied(self, **numbers: float) -> Hurdle:
        return replace(self, variety=replace(self.variety, **numbers))

    @property
    def tag(self) -> str:
        return self.opening or {"fence": "wall", "distance": "none"}.get(self.kind, self.kind)


def _block(lane: Lane, width: float, height: float, far: float, near: float) -> Box:
    low = lane.x - width / 2, lane.ground, max(lane.z - far, BACK_WALL_Z + 0.05)
    return Box.between(low, (lane.x + width / 2, lane.ground + height, lane.z + near))


def _leap(lane: Lane, half: float, height: float) -> list[Step]:
    """A jump along the straight way, from `half` before the obstacle's middle to as far past."""
    slope = (lane.goal.z - lane.start.z) / (lane.goal.x - lane.start.x)
    before, after = lane.x - lane.way * half, lane.x + lane.way * half
    zs = [lane.start.z + slope * (x - lane.start.x) for x in (before, after)]
    return [Step(before, zs[0]), Step(after, zs[1], height)]


def _room(lane: Lane) -> float:
    """How far from an obstacle's middle the agent can be, short of its start and its goal."""
    return min(abs(lane.x - lane.start.x) - 0.03, abs(lane.goal.x - lane.x) - 0.2)


def over(lane: Lane, wall: Box, variety: Variety) -> list[Step]:
    """A jump that clears a wall."""
    width, height = wall.size[:2]
    half = min(width / 2 + 0.25 + 0.2 * height + 0.35 * variety.run_up, _room(lane))
    least = height / (1 - min((width / 2 + 0.1) / half, 0.8) ** 2)
    return _leap(lane, half, least + 0.06 + 0.25 * variety.excess)


def around(lane: Lane, wall: Box, end: int, variety: Variety) -> list[Step]:
    """A walk past a wall's near end (1) or its far end (-1)."""
    z = wall.center[2] + end * (wall.size[2] / 2 + 0.17 + 0.15 * variety.excess)
    half = lane.way * min(wall.size[0] / 2 + 0.06 + 0.2 * variety.run_up, _room(lane))
    return [Step(lane.x - half, z), Step(lane.x + half, z)]


def _width(lane: Lane, variety: Variety) -> float:
    return 0.1 + min(0.4, max(_room(lane) - 0.33, 0)) * variety.width**2


def _wall(lane: Lane, hurdle: Hurdle, height: float) -> Obstacle:
    variety, aside = hurdle.variety, (lane.wall_z or lane.z) - lane.z
    # The higher it is, the longer: jumping must not be much harder than going round.
    least = 0.85 if hurdle.opening else 0.55 + 0.5 * height
    half = max(lane.longest / 2 * (0.4 + 0.6 * variety.length), least + abs(aside))
    half = LONGEST_WALL / 2 if lane.longest == LONGEST_WALL else min(half, LONGEST_WALL / 2)
    wall = _block(lane, _width(lane, variety), height, half - aside, half + aside)
    if hurdle.opening:
        return opened(lane, wall, hurdle)
    return Obstacle({"barrier{}": wall}, over(lane, wall, variety))


def opened(lane: Lane, wall: Box, hurdle: Hurdle, clearance: float | None = None) -> Obstacle:
    """A wall with the hurdle's opening, and the way through that."""
    width, height, depth = wall.size
    if hurdle.opening == "floating":
        lintel = Box(wall.center + (0, 0.275 * height, 0), wall.size * (1, 0.45, 1))
        return Obstacle({"barrier{}": lintel})
    slack = (depth - _DOORWAY) / 2 - 0.05
    z = lane.z + 0.9 * (hurdle.variety.aside - 0.5)
    z = float(np.clip(z, wall.center[2] - slack, wall.center[2] + slack))
    boxes = door_boxes(wall, (z - _DOORWAY / 2, z + _DOORWAY / 2), clearance or 0.7 * height)
    pieces = {f"barrier{{}}_with_door_{i + 1}": box for i, box in enumerate(boxes)}
    return Obstacle(pieces, lane.across(width - 0.2, z))


def _fence(lane: Lane, hurdle: Hurdle, short: float) -> Obstacle:
    """It crosses the agent's way by `short` towards one end, and by no less towards the other."""
    variety = hurdle.variety
    height = np.interp(variety.height, (0, 1), (0.25 + 0.4 * short, 0.9))
    long = max(short + max(1.2 * variety.length - 0.4, 0), 0.6 - short)
    end = 1 if variety.end < 0.5 or lane.z - short < BACK_WALL_Z + 0.5 else -1
    fence = _block(lane, _width(lane, variety), float(height), *(long, short)[::end])
    return Obstacle({"barrier{}": fence}, around(lane, fence, end, variety))


def _raised(lane: Lane, hurdle: Hurdle, height: float) -> Obstacle:
    variety = hurdle.variety
    side, z = 0.66 + 0.08 * variety.width, lane.goal.z
    x = lane.way * TWO_GOAL_PLATFORM_X if lane.one_of_two else lane.goal.x - lane.way * 0.12
    platform = Box(np.array([x, lane.ground + height / 2, z]), np.array([side, height, side]))
    goal = x, lane.ground + height, z
    obstacle = Obstacle({"ramp_platform{}": platform}, goal=goal, walkable=True)
    edge = x - lane.way * side / 2
    if hurdle.kind == "platform":
        jump = 0.15 + height / 2 + 0.2 * variety.excess
        start = edge - lane.way * (0.4 + 0.25 * variety.run_up)
        obstacle.route = [Step(start, z), Step(edge + lane.way * 0.1, z, jump)]
        return obstacle
    run, heading = np.sqrt(1 - height**2), 0 if lane.way > 0 else 180
    if variety.aside > 0.75:
        heading = 270 if variety.end > 0.5 and z - side / 2 - run > BACK_WALL_Z + 0.35 else 90
    down = np.array([-np.cos(np.radians(heading)), 0, np.sin(np.radians(heading))])
    top = np.array(goal) + down * side / 2
    obstacle.pieces["ramp_slope{}"] = slope_box(top, run, height, side, heading, SLOPE_THICKNESS)
    foot = top + down * (run + 0.2)
    beside = [Step(edge - lane.way * 0.15, foot[2])] * bool(heading % 180)
    obstacle.route = [*beside, Step(foot[0], foot[2])]
    return obstacle


def _pit(lane: Lane, hurdle: Hurdle, width: float) -> Obstacle:
    gap, variety = (lane.x - width / 2, lane.x + width / 2), hurdle.variety
    if hurdle.opening == "bridge":
        z = lane.z + 1.1 * (variety.aside - 0.5)
        bridge = {"pit_bridge{}": pit_box(gap, lane.ground, (z - 0.3, z + 0.3))}
        return Obstacle(bridge, lane.across(width - 0.2, z), gap=gap, walkable=True)
    half = min(width / 2 + 0.12 + 0.15 * variety.run_up, _room(lane))
    height = 0.1 + width * (0.3 + 0.45 * variety.excess)
    return Obstacle(route=_leap(lane, half, height), gap=gap)


def build_hurdle(lane: Lane, hurdle: Hurdle) -> Obstacle:
    if hurdle.level == NONE or hurdle.kind == "distance":
        return Obstacle()
    builders = {"wall": _wall, "fence": _fence, "platform": _raised, "ramp": _raised, "pit": _pit}
    return builders[hurdle.kind](lane, hurdle, hurdle.amount(lane.one_of_two))
