"""AGENT's obstacles and its occluder on a stage, for single scenes and trials alike."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from derender.geometry import Box, Camera
from derender.geometry.rotation import Array, matrix_from_euler
from derender.geometry.structures import OCCLUDER_DISTANCE, occluder_box, pit_slabs
from derender.state.labels import OBSTACLE, slab_names
from derender.synth.obstacles import Obstacle
from derender.synth.scene import Body, Color
from derender.synth.stage import Stage

#: With one goal, it, the agent and a wall each take one of these.
ONE_GOAL_ZS = (-2.795, -2.466, -1.917)

_SIZES = {
    "pyramid": (0.212, 0.2, 0.212),
    "octahedron": (0.2, 0.3, 0.2),
    "bowl": (0.196, 0.095, 0.196),
}


def usual_size(shape: str, agent: bool = False) -> Array:
    """That of AGENT's goals, or of its agents."""
    tall = agent and shape == "cone"
    return np.array((0.2, 0.25, 0.2) if tall else _SIZES.get(shape, (0.2, 0.2, 0.2)))


def lane_suffixes(count: int) -> list[str]:
    return [""] if count == 1 else ["_1", "_2"]


def obstacle_bodies(
    obstacles: Sequence[Obstacle], transparent: Sequence[bool], color: Color, ground: float
) -> tuple[list[Body], list[Box]]:
    """For an obstacle a lane: the bodies, a pit's slabs too, and the boxes that can be stood on."""
    pieces, floors, own = [], [], None if ground else color
    suffixes = lane_suffixes(len(obstacles))
    for obstacle, clear, suffix in zip(obstacles, transparent, suffixes, strict=True):
        for name, box in obstacle.pieces.items():
            pieces.append(Body(name.format(suffix), OBSTACLE, "cube", own, [box], 0, clear))
            floors += [box] * obstacle.walkable
    if ground:
        two_goals = len(obstacles) == 2
        slabs = pit_slabs([own.gap for own in obstacles if own.gap], ground, two_goals)
        floors += slabs
        for name, box in zip(slab_names(len(slabs), two_goals), slabs, strict=True):
            pieces.append(Body(name, OBSTACLE, "cube", None, [box]))
    return pieces, floors


def drop_walls(stage: Stage) -> bool:
    """Any walls fall into place now, while the agent waits. Returns whether there were any."""
    walls: dict[str, list[str]] = {}
    for name in stage.bodies:
        if name.startswith("barrier"):
            walls.setdefault(name.split("_with_door")[0], []).append(name)
    if walls:
        stage.drop_in(list(walls.values()))
        stage.wait(4)
    return bool(walls)


def occluder_for(camera: Camera, hidden: Array, distance: float = OCCLUDER_DISTANCE) -> Box:
    """A board that faces the camera, just large enough to hide the points `hidden`."""
    heading = camera.euler[1]
    right, _, forward = matrix_from_euler(0, heading).T
    offsets = hidden - camera.position
    on_board = offsets * (distance / (offsets @ forward))[:, None]
    low, high = (on_board @ right).min() - 0.02, (on_board @ right).max() + 0.02
    foot = (camera.position + forward * distance + right * (low + high) / 2) * (1, 0, 1)
    height = camera.position[1] + on_board[:, 1].max() + 0.03
    return occluder_box(foot, high - low, height, heading + 180)
