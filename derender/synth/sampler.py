"""Drawing scenes of AGENT's kind from a seed."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np
from numpy.random import Generator

from derender.geometry import Box
from derender.geometry.rigs import RIGS
from derender.geometry.rotation import matrix_from_euler
from derender.geometry.shapes import AGENT_SHAPES, SHAPES
from derender.geometry.structures import LONGEST_WALL, OCCLUDER_DISTANCE
from derender.state import labels
from derender.synth.cameras import CAMERA_MODES, sample_camera
from derender.synth.looks import dull_color, sample_look, vary_color
from derender.synth.motion import WALK_PER_FRAME, Step
from derender.synth.obstacles import BUILDERS, PIT_KINDS, Lane, Obstacle
from derender.synth.props import (
    ONE_GOAL_ZS,
    drop_walls,
    lane_suffixes,
    obstacle_bodies,
    occluder_for,
    usual_size,
)
from derender.synth.scene import Body, Scene
from derender.synth.stage import Stage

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
    ("one_goal", "long_wall"),
    ("one_goal", "behind"),
    ("two_goals", "platform"),
    ("occluder", "none"),
    ("two_goals", "bridge"),
    ("one_goal", "pit_behind"),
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
        *zs, wall_z = (near(z, 0.12) for z in rng.choice(ONE_GOAL_ZS, 3))
        start, goal = map(Step, xs, zs)
        longest = 1.6 if recipe.rig == "occluder" else LONGEST_WALL
        return [Lane(rng, recipe.on_grid, start, goal, near(-0.12, 0.12), ground, longest, wall_z)]
    z = near(-4.342 if ground else -3.806, 0.2)
    start = Step(near(0, 0.08), z)
    lanes = []
    for side in (1, -1):
        goal = Step(side * near(1.66, 0.1), z + near(rng.choice((-0.55, 0, 0, 0.55)), 0.1))
        if recipe.obstacle == "none":
            goal = Step(side * near(rng.choice((0.83, 1.25)), 0.4), near(goal.z, 0.6))
        lanes.append(Lane(rng, recipe.on_grid, start, goal, side * near(0.83, 0.05), ground, 2.2))
    return lanes


def _scale(rng: Generator, recipe: Recipe, spread: float) -> float:
    spread *= 2.2 if recipe.wide else 1
    return 1.0 if recipe.on_grid else rng.uniform(1 - spread, 1 + spread)


def _goal(
    rng: Generator, recipe: Recipe, name: str, code: int, base: tuple[float, float, float]
) -> Body:
    shape = str(rng.choice(SHAPES))
    size = usual_size(shape) * _scale(rng, recipe, 0.15)
    color = vary_color(rng, labels.GOAL_COLORS[code], recipe.wide, 0.25)
    heading = rng.uniform(0, 90) if recipe.wide and rng.random() < 0.25 else 0
    box = Box(np.array(base) + (0, size[1] / 2, 0), size, matrix_from_euler(0, heading))
    return Body(name, labels.nearest_goal_label(color), shape, color, [box])


def _obstacles(rng: Generator, recipe: Recipe, lanes: list[Lane]) -> list[Obstacle]:
    """Two goals may have obstacles of different kinds."""
    kinds = [recipe.obstacle] * len(lanes)
    if len(lanes) == 2 and recipe.obstacle != "none" and rng.random() < 0.6:
        on_floor = "none", "wall", "door", "platform", "ramp"
        others = ("none", "pit", "bridge") if recipe.obstacle in PIT_KINDS else on_floor
        kinds[rng.integers(2)] = str(rng.choice(others))
    return [BUILDERS[kind](lane) for kind, lane in zip(kinds, lanes, strict=True)]


def sample_scene(rng: Generator, recipe: Recipe) -> Scene:
    """The agent looks at each goal, walls may drop, it goes to one or stays, an occluder falls."""
    rig = RIGS[recipe.rig + ("_pit" if recipe.obstacle in PIT_KINDS else "")]
    lanes = _lanes(rng, recipe, rig.ground)
    obstacles = _obstacles(rng, recipe, lanes)
    size = rig.sizes[recipe.large]
    middle = np.array([-0.12 if len(lanes) == 1 else 0, rig.ground, lanes[0].z])
    camera = sample_camera(rng, recipe.camera, rig, size, middle)

    codes = rng.permutation([rng.integers(4), rng.integers(4, 8)])
    green = vary_color(rng, labels.OBSTACLE_COLOR, recipe.wide, 0.12)
    green = dull_color(rng) if recipe.wide and rng.random() < 0.08 else green
    goals, clear = [], []
    may_be_clear = recipe.obstacle == "wall" and recipe.rig != "occluder"
    suffixes = lane_suffixes(len(lanes))
    for lane, obstacle, suffix, code in zip(lanes, obstacles, suffixes, codes, strict=False):
        base = obstacle.goal or (lane.goal.x, rig.ground, lane.goal.z)
        goals.append(_goal(rng, recipe, f"goal{suffix}", code, base))
        clear.append(bool(may_be_clear and "barrier{}" in obstacle.pieces and rng.random() < 0.25))
    pieces, floors = obstacle_bodies(obstacles, clear, green, rig.ground)

    shape = str(rng.choice(AGENT_SHAPES))
    agent_size = usual_size(shape, agent=True) * _scale(rng, recipe, 0.06)
    color = vary_color(rng, labels.AGENT_COLORS[rng.integers(5)], recipe.wide, 0.1)
    stage = Stage(floors=floors)
    pose = stage.standing(shape, agent_size, lanes[0].start, rng.uniform(-40, 40))
    stage.add(Body("agent", labels.AGENT, shape, color, [pose]), *goals, *pieces)

    stage.wait(int(rng.integers(3, 10)))
    for number in rng.permutation(len(goals)):
        stage.look_at("agent", goals[number].last.center)
    long = recipe.obstacle == "long_wall"
    drops = recipe.rig != "occluder" and (long or rng.random() < 0.6) and drop_walls(stage)
    stays = bool(drops and rng.random() < (0.5 if long else 0.1))
    if not stays:
        chosen, speed = rng.integers(len(goals)), WALK_PER_FRAME * rng.uniform(0.85, 1.3)
        stage.go("agent", obstacles[chosen].route, speed)
        stage.reach("agent", goals[chosen].name, speed)
    stage.wait(int(rng.integers(40, 80)) if stays else 6)

    if recipe.rig == "occluder":
        nothing = Box(middle + (0, 0.3, 0), np.array([0.2, 0.6, 1.2]))
        hidden = np.concatenate([box.corners for box in [p.last for p in pieces] or [nothing]])
        distance = OCCLUDER_DISTANCE * (1 if recipe.on_grid else rng.uniform(0.9, 1.1))
        olive = vary_color(rng, labels.OCCLUDER_COLOR, recipe.wide, 0.12)
        board = occluder_for(camera, hidden, distance)
        stage.add(Body("occluder", labels.OCCLUDER, "cube", olive, [board]))
        stage.topple("occluder", np.array(camera.position), int(rng.integers(22, 36)))
        stage.wait(15)
    tags: dict[str, str | bool] = {
        "rig": rig.name,
        "obstacle": recipe.obstacle,
        "camera": recipe.camera,
        "on_grid": recipe.on_grid,
        "drops": drops,
        "stays": stays,
    }
    return stage.scene(camera, size, sample_look(rng, recipe.wide), rig.ground, tags)
