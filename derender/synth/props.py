"""Obstacles as the bodies of a scene, for single scenes and trials alike."""

from __future__ import annotations

from collections.abc import Sequence

from derender.geometry import Box
from derender.geometry.structures import pit_slabs
from derender.state.labels import OBSTACLE
from derender.synth.motion import DROP_FROM, Walker, drop
from derender.synth.obstacles import Obstacle
from derender.synth.scene import Body, Color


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
        slabs = pit_slabs([obstacle.gap for obstacle in obstacles if obstacle.gap], ground)
        floors += slabs
        for number, box in enumerate(slabs, 1):
            pieces.append(Body(f"pit_side_{number}", OBSTACLE, "cube", None, [box]))
    return pieces, floors


def drop_in(pieces: Sequence[Body], walker: Walker) -> None:
    """The pieces fall into place now, while the agent waits."""
    for body in pieces:
        body.start, body.poses = len(walker.poses), drop(body.poses[0], DROP_FROM - 0.3)
    walker.wait(len(pieces[0].poses) + 4)
