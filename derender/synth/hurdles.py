"""Obstacles of a chosen difficulty, for trials, each with the scripted way past it."""

from __future__ import annotations

from dataclasses import dataclass, replace

import numpy as np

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
#: What each level is in metres: a height, a gap's width, or how far a fence crosses the lane.
_AMOUNTS = {
    "wall": (0.15, 0.5, 0.85),
    "fence": (0.12, 0.42, 0.72),
    "platform": (0.22, 0.5, 0.78),
    "ramp": (0.22, 0.5, 0.78),
    "pit": (0.32, 0.8, 1.3),
}
_NARROW_PITS = (0.3, 0.5, 0.7)


@dataclass(frozen=True)
class Hurdle:
    """A "wall" is long and is jumped; a "fence" is tall and is walked around.

    `variety` is five numbers from 0 to 1 that vary its proportions and which end is passed.
    """

    kind: str
    level: int
    variety: tuple[float, ...]
    opening: str | None = None  # "door", "floating" or "bridge".

    def amount(self, cramped: bool) -> float:
        amounts = _NARROW_PITS if cramped and self.kind == "pit" else _AMOUNTS[self.kind]
        return amounts[self.level - 1] + 0.08 * (self.variety[0] - 0.5)

    def at(self, level: int, opening: str | None = None) -> Hurdle:
        return replace(self, level=level, opening=opening)


def _block(lane: Lane, width: float, height: float, far: float, near: float) -> Box:
    low = lane.x - width / 2, lane.ground, max(lane.z - far, BACK_WALL_Z + 0.05)
    return Box.between(low, (lane.x + width / 2, lane.ground + height, lane.z + near))


def _wall(lane: Lane, hurdle: Hurdle, height: float) -> Obstacle:
    width, aside = 0.1 + 0.2 * hurdle.variety[1] ** 2, (lane.wall_z or lane.z) - lane.z
    # Both ends stay so far from the agent's way that a jump is the cheapest way past.
    half = min(lane.longest * (0.42 + 0.08 * hurdle.variety[2]) + abs(aside), LONGEST_WALL / 2)
    half = LONGEST_WALL / 2 if lane.longest == LONGEST_WALL else half
    wall = _block(lane, width, height, half - aside, half + aside)
    if hurdle.opening == "door":
        z = lane.z + 0.3 * (hurdle.variety[3] - 0.5)
        boxes = door_boxes(wall, (z - 0.35, z + 0.35), 0.7 * height)
        pieces = {f"barrier{{}}_with_door_{i + 1}": box for i, box in enumerate(boxes)}
        return Obstacle(pieces, lane.across(width, z))
    if hurdle.opening == "floating":
        lintel = Box(wall.center + (0, 0.275 * height, 0), wall.size * (1, 0.45, 1))
        return Obstacle({"barrier{}": lintel})
    jump = 1.2 * height + 0.4 * width + lane.rng.uniform(0.08, 0.22)
    return Obstacle({"barrier{}": wall}, lane.across(width + 0.3 * height, lane.z, jump))


def _fence(lane: Lane, hurdle: Hurdle, short: float) -> Obstacle:
    """It crosses the agent's way by `short` towards one end, and by more towards the other."""
    width, height = 0.1 + 0.1 * hurdle.variety[1], 0.65 + 0.25 * hurdle.variety[3]
    long, end = short + 0.5 + 0.3 * hurdle.variety[2], 1 if hurdle.variety[4] < 0.5 else -1
    fence = _block(lane, width, height, *(long, short)[::end])
    z = lane.z + end * (short + lane.rng.uniform(0.19, 0.25))
    return Obstacle({"barrier{}": fence}, lane.across(width - 0.3, z))


def _raised(lane: Lane, hurdle: Hurdle, height: float) -> Obstacle:
    side, z = 0.66 + 0.08 * hurdle.variety[1], lane.goal.z
    x = lane.way * TWO_GOAL_PLATFORM_X if lane.one_of_two else lane.goal.x - lane.way * 0.12
    platform = Box(np.array([x, lane.ground + height / 2, z]), np.array([side, height, side]))
    goal = x, lane.ground + height, z
    obstacle = Obstacle({"ramp_platform{}": platform}, goal=goal, walkable=True)
    edge = x - lane.way * side / 2
    if hurdle.kind == "platform":
        jump = 0.2 + height / 2 + lane.rng.uniform(0, 0.12)
        obstacle.route = [Step(edge - lane.way * 0.5, z), Step(edge + lane.way * 0.1, z, jump)]
    else:
        top, run = np.array([edge, lane.ground + height, z]), np.sqrt(1 - height**2)
        slope = slope_box(top, run, height, side, 0 if lane.way > 0 else 180, SLOPE_THICKNESS)
        obstacle.pieces["ramp_slope{}"] = slope
        obstacle.route = [Step(edge - lane.way * (run + 0.2), z)]
    return obstacle


def _pit(lane: Lane, hurdle: Hurdle, width: float) -> Obstacle:
    gap = lane.x - width / 2, lane.x + width / 2
    if hurdle.opening == "bridge":
        z = lane.z + 0.5 * (hurdle.variety[3] - 0.5)
        bridge = {"pit_bridge{}": pit_box(gap, lane.ground, (z - 0.3, z + 0.3))}
        return Obstacle(bridge, lane.across(width - 0.2, z), gap=gap, walkable=True)
    jump = 0.55 * width + lane.rng.uniform(0.05, 0.2)
    return Obstacle(route=lane.across(width - 0.4, lane.z, jump), gap=gap)


def build_hurdle(lane: Lane, hurdle: Hurdle) -> Obstacle:
    if hurdle.level == NONE:
        return Obstacle()
    builders = {"wall": _wall, "fence": _fence, "platform": _raised, "ramp": _raised, "pit": _pit}
    return builders[hurdle.kind](lane, hurdle, hurdle.amount(lane.one_of_two))
