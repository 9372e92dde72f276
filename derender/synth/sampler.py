"""Drawing whole scenes from a seed."""

from __future__ import annotations

import math
from dataclasses import dataclass, replace

import numpy as np
from numpy.random import Generator

from derender.geometry import Box, Camera
from derender.geometry.rigs import RIGS
from derender.geometry.rotation import Array, matrix_from_euler
from derender.geometry.shapes import AGENT_SHAPES, SHAPES
from derender.geometry.structures import OCCLUDER_DISTANCE
from derender.state import labels
from derender.synth.cameras import CAMERA_MODES, sample_camera
from derender.synth.looks import sample_look, vary_color
from derender.synth.motion import Step, Walker, topple
from derender.synth.obstacles import BUILDERS, PIT_KINDS, WALL_KINDS, Lane, Obstacle
from derender.synth.props import drop_in, lane_suffixes, obstacle_bodies
from derender.synth.scene import Body, Scene

_SIZES = {
    "pyramid": (0.212, 0.2, 0.212),
    "octahedron": (0.2, 0.3, 0.2),
    "bowl": (0.196, 0.095, 0.196),
}

#: Consecutive scenes take these rigs and obstacles in turn, so that a small set covers them all.
CYCLE = (
    ("one_goal", "wall"),
    ("one_goal", "ramp"),
    ("occluder", "wall"),
    ("two_goals", "wall"),
    ("one_goal", "door"),
    ("one_goal", "pit"),
    ("two_goals", "ramp"),
    ("one_goal", "bridge"),
    ("occluder", "door"),
    ("one_goal", "platform"),
    ("two_goals", "none"),
    ("one_goal", "floating"),
    ("two_goals", "door"),
    ("two_goals", "pit"),
    ("one_goal", "ramp"),
    ("one_goal", "behind"),
    ("two_goals", "platform"),
    ("occluder", "none"),
    ("two_goals", "bridge"),
    ("one_goal", "door"),
    ("one_goal", "flat_pit"),
    ("two_goals", "ramp"),
    ("one_goal", "ramp"),
)


@dataclass(frozen=True)
class Recipe:
    """What to draw. `wide` randomizes the look well past AGENT's."""

    rig: str
    obstacle: str
    on_grid: bool = True
    large: bool = False
    camera: str = "rig"
    wide: bool = False


def recipe_for(index: int, rng: Generator, wide: bool, camera: str | None, size: str) -> Recipe:
    """Scene `index` of a set. The cycle's odd length pairs each entry with every size and grid."""
    if camera is None:
        camera = str(rng.choice(CAMERA_MODES, p=(0.55, 0.05, 0.15, 0.25))) if wide else "rig"
    large = index // 2 % 2 == 1 if size == "both" else size == "large"
    on_grid = bool(rng.random() < 0.2) if wide else index % 2 == 0
    return Recipe(*CYCLE[index % len(CYCLE)], on_grid, large, camera, wide)


def _lanes(rng: Generator, recipe: Recipe, ground: float) -> list[Lane]:
    def near(value: float, slack: float) -> float:
        return value if recipe.on_grid else value + rng.uniform(-slack, slack)

    if recipe.rig != "two_goals":
        xs = rng.permutation([near(0.98 if not recipe.on_grid else 1.08, 0.12), near(-1.32, 0.15)])
        start, goal = (Step(x, near(rng.choice((-2.795, -2.466, -1.917)), 0.12)) for x in xs)
        if max(start, goal, key=lambda step: step.x).z > -2.2 and recipe.rig == "one_goal":
            start, goal = replace(start, z=start.z - 0.329), replace(goal, z=goal.z - 0.329)
        longest = 1.6 if recipe.rig == "occluder" else 4.0
        return [Lane(rng, recipe.on_grid, start, goal, near(-0.12, 0.12), ground, longest)]
    z = near(-4.342 if ground else -3.806, 0.2)
    start = Step(near(0, 0.08), z)
    lanes = []
    for side in (1, -1):
        goal = Step(side * near(1.66, 0.1), z + near(rng.choice((-0.45, 0, 0, 0.45)), 0.1))
        if recipe.obstacle == "none":
            goal = Step(side * near(rng.choice((0.83, 1.25)), 0.4), near(goal.z, 0.6))
        lanes.append(Lane(rng, recipe.on_grid, start, goal, side * near(0.83, 0.05), ground, 2.2))
    return lanes


def solid_size(rng: Generator, shape: str, on_grid: bool, spread: float) -> Array:
    size = np.array(_SIZES.get(shape, (0.2, 0.2, 0.2)))
    return size if on_grid else size * rng.uniform(1 - spread, 1 + spread)


def _goal(
    rng: Generator, recipe: Recipe, name: str, code: int, base: tuple[float, float, float]
) -> Body:
    shape = str(rng.choice(SHAPES))
    size = solid_size(rng, shape, recipe.on_grid, 0.3 if recipe.wide else 0.15)
    color = vary_color(rng, labels.GOAL_COLORS[code], recipe.wide, 0.25)
    heading = rng.uniform(0, 90) if recipe.wide and rng.random() < 0.25 else 0
    box = Box(np.array(base) + (0, size[1] / 2, 0), size, matrix_from_euler(0, heading))
    return Body(name, labels.nearest_goal_label(color), shape, color, [box])


def occluder_poses(rng: Generator, on_grid: bool, camera: Camera, hidden: Array) -> list[Box]:
    """A board just large enough to hide the points `hidden`, toppling towards the camera."""
    heading = camera.euler[1]
    right, _, forward = matrix_from_euler(0, heading).T
    distance = OCCLUDER_DISTANCE * (1 if on_grid else rng.uniform(0.9, 1.1))
    offsets = hidden - camera.position
    on_board = offsets * (distance / (offsets @ forward))[:, None]
    low, high = (on_board @ right).min() - 0.02, (on_board @ right).max() + 0.02
    foot = (camera.position + forward * distance + right * (low + high) / 2) * (1, 0, 1)
    height = camera.position[1] + on_board[:, 1].max() + 0.03
    return topple(foot, high - low, height, heading + 180, int(rng.integers(22, 36)))


def _obstacles(rng: Generator, recipe: Recipe, lanes: list[Lane]) -> list[Obstacle]:
    kinds = [recipe.obstacle] * len(lanes)
    if len(lanes) == 2 and rng.random() < 0.5:
        others = ("none", "pit") if recipe.obstacle in PIT_KINDS else ("none", "wall")
        kinds[rng.integers(2)] = "none" if recipe.obstacle == "none" else str(rng.choice(others))
    return [BUILDERS[kind](lane) for kind, lane in zip(kinds, lanes, strict=True)]


def travel(walker: Walker, route: list[Step], goal: Box, speed: float) -> None:
    for step in route:
        walker.go(step, speed)
    offset = goal.center[::2] - walker.place
    distance = math.hypot(*offset)
    touching = (walker.size[2] + goal.size[0] * np.abs(offset).sum() / distance) / 2
    walker.go(Step(*(walker.place + offset * max(1 - touching / distance, 0))), speed)


def sample_scene(rng: Generator, recipe: Recipe) -> Scene:
    """The agent looks at each goal, walls may drop, it travels to one, and an occluder falls."""
    rig = RIGS[recipe.rig + ("_pit" if recipe.obstacle in PIT_KINDS else "")]
    lanes = _lanes(rng, recipe, rig.ground)
    obstacles = _obstacles(rng, recipe, lanes)
    size = rig.sizes[recipe.large]
    middle = np.array([-0.12 if len(lanes) == 1 else 0, rig.ground, lanes[0].z])
    camera = sample_camera(rng, recipe.camera, rig, size, middle)

    codes = rng.permutation([rng.integers(4), rng.integers(4, 8)])
    green = vary_color(rng, labels.OBSTACLE_COLOR, recipe.wide, 0.08)
    goals, clear = [], []
    may_be_clear = recipe.obstacle == "wall" and recipe.rig != "occluder"
    suffixes = lane_suffixes(len(lanes))
    for lane, obstacle, suffix, code in zip(lanes, obstacles, suffixes, codes, strict=False):
        base = obstacle.goal or (lane.goal.x, rig.ground, lane.goal.z)
        goals.append(_goal(rng, recipe, f"goal{suffix}", code, base))
        clear.append(bool(may_be_clear and rng.random() < 0.25))
    pieces, floors = obstacle_bodies(obstacles, clear, green, rig.ground)

    shape = str(rng.choice(AGENT_SHAPES))
    agent_size = solid_size(rng, shape, recipe.on_grid, 0.15 if recipe.wide else 0.06)
    agent_size[1] *= 1.25 if shape == "cone" else 1
    walker = Walker(shape, agent_size, lanes[0].start, rng.uniform(-40, 40), floors)
    walker.wait(int(rng.integers(3, 10)))
    for number in rng.permutation(len(goals)):
        walker.look_at(goals[number].poses[0].center)
    drops = bool(recipe.obstacle in WALL_KINDS and recipe.rig != "occluder" and rng.random() < 0.5)
    if drops:
        drop_in(pieces, walker)
    chosen = rng.integers(len(goals))
    travel(walker, obstacles[chosen].route, goals[chosen].poses[0], rng.uniform(0.025, 0.04))
    walker.wait(6)
    color = vary_color(rng, labels.AGENT_COLORS[rng.integers(5)], recipe.wide, 0.1)
    bodies = [Body("agent", labels.AGENT, shape, color, walker.poses), *goals, *pieces]

    frame_count = len(walker.poses)
    if recipe.rig == "occluder":
        hidden = [body.poses[0] for body in pieces] or [
            Box(middle + (0, 0.3, 0), np.array([0.2, 0.6, 1.2]))
        ]
        fall = occluder_poses(
            rng, recipe.on_grid, camera, np.concatenate([box.corners for box in hidden])
        )
        olive = vary_color(rng, labels.OCCLUDER_COLOR, recipe.wide, 0.03)
        poses = fall[:1] * frame_count + fall
        bodies.append(Body("occluder", labels.OCCLUDER, "cube", olive, poses))
        frame_count = len(poses) + 15
    tags: dict[str, str | bool] = {
        "rig": rig.name,
        "obstacle": recipe.obstacle,
        "camera": recipe.camera,
        "on_grid": recipe.on_grid,
        "drops": drops,
    }
    return Scene(camera, size, sample_look(rng, recipe.wide), rig.ground, bodies, frame_count, tags)
