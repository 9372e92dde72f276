"""A scene rebuilt in PyBullet: obstacles as boxes, grown by the radius of the agent's sphere."""

from __future__ import annotations

import os
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cache

import numpy as np

from derender.errors import InputError
from derender.geometry import Box
from derender.geometry.rotation import Array, quaternion_from_matrix
from derender.reasoning.episode import Episode


@contextmanager
def _hushed() -> Iterator[None]:
    """Importing PyBullet prints its build time, from C, on standard error."""
    kept = os.dup(2)
    with open(os.devnull, "w") as nowhere:
        os.dup2(nowhere.fileno(), 2)
    try:
        yield
    finally:
        os.dup2(kept, 2)
        os.close(kept)


try:
    with _hushed():
        import pybullet
except ModuleNotFoundError as error:
    cause = 'not installed: run pip install ".[reasoning]" in a clone'
    raise InputError("pybullet", cause) from error

GRAVITY = 9.81
CELL = 0.05
_NARROWEST_FOOTING = 0.55  # A narrower box is a wall, which cannot be landed on.
_CHASM = 0.6  # Ground this far below where the agent starts is the bottom of a pit.
_MARGIN, _WIDEST = (0.7, 2.1), 12.0  # Around the agent and goals, along x and z; and at most.
_GROUND, _WALLS = 1, 2
_BATCH = 8000


@cache
def _client() -> int:
    return pybullet.connect(pybullet.DIRECT)


class World:
    """There is one at a time. Boxes are grown by `padding`, so a ray stands for a sphere's path.

    PyBullet takes gravity along any axis, so y stays up; a mirror image has the same physics.
    """

    def __init__(self, boxes: Sequence[Box], padding: float = 0.0) -> None:
        self.client = _client()
        pybullet.resetSimulation(physicsClientId=self.client)
        pybullet.setGravity(0, -GRAVITY, 0, physicsClientId=self.client)
        floor = Box.between((-100, -1, -100), (100, 0, 100))
        for box in (floor, *boxes):
            upright = np.abs(box.world_from_box[1]).max() > 0.99
            thin = np.ptp(box.corners, axis=0)[::2].min() < _NARROWEST_FOOTING
            # A pit's narrow bridge is far taller than a wall.
            wall = upright and thin and np.ptp(box.corners[:, 1]) < 1.5
            self._add(box, padding, _WALLS if wall else _GROUND)

    def _add(self, box: Box, padding: float, group: int) -> None:
        at = {"physicsClientId": self.client}
        half = box.size / 2 + padding
        collider = pybullet.createCollisionShape(pybullet.GEOM_BOX, halfExtents=half, **at)
        turn = quaternion_from_matrix(box.world_from_box)
        body = pybullet.createMultiBody(
            0, collider, basePosition=box.center, baseOrientation=turn, **at
        )
        pybullet.setCollisionFilterGroupMask(body, -1, group, -1, **at)

    def trace(self, starts: Array, ends: Array, groups: int = _GROUND | _WALLS) -> Array:
        """The share of each segment (n, 3) that is clear; 1 if it hits nothing."""
        return np.array(
            [
                hit[2]
                for i in range(0, len(starts), _BATCH)
                for hit in pybullet.rayTestBatch(
                    starts[i : i + _BATCH].tolist(),
                    ends[i : i + _BATCH].tolist(),
                    collisionFilterMask=groups,
                    physicsClientId=self.client,
                )
            ]
        )

    def heights(self, places: Array, start: float, end: float, groups: int) -> Array:
        """Where vertical rays at places (n, 2) first hit; `end` if they do not."""
        starts, ends = (np.insert(places, 1, level, axis=1) for level in (start, end))
        return start + (end - start) * self.trace(starts, ends, groups)


@dataclass(frozen=True, eq=False)
class Terrain:
    """Heights of the agent's centre over a grid (x, z) whose cell 0 is at `origin`."""

    origin: Array
    standing: Array  # On the ground, a slope or a platform.
    clearing: Array  # Just over everything, walls too.
    open: Array  # Whether it can stand there: not in a wall or a pit.

    def cells(self, places: Array) -> tuple[Array, Array]:
        cell = np.rint((places - self.origin) / CELL).astype(int)
        return cell[..., 0].clip(0, len(self.open) - 1), cell[..., 1].clip(
            0, self.open.shape[1] - 1
        )


def survey(episode: Episode) -> Terrain:
    """Feel the scene out with vertical rays."""
    start, padding = episode.path[0], 0.9 * episode.radius
    world = World(episode.obstacles, padding)
    points = np.array([start, *(goal.center for goal in episode.goals)])[:, ::2]
    low = np.maximum(points.min(axis=0) - _MARGIN, start[::2] - _WIDEST / 2)
    high = np.minimum(points.max(axis=0) + _MARGIN, start[::2] + _WIDEST / 2)
    grid = np.stack(np.meshgrid(*map(np.arange, low, high, (CELL, CELL)), indexing="ij"), axis=-1)
    places, sky = grid.reshape(-1, 2), start[1] + 6
    standing, clearing = np.full((2, len(places)), padding)
    underside = np.full(len(places), sky)
    near = np.zeros(len(places), bool)  # Elsewhere there is only the floor.
    for corners in (box.corners[:, ::2] for box in episode.obstacles):
        near |= ((places > corners.min(axis=0) - 0.3) & (places < corners.max(axis=0) + 0.3)).all(
            axis=1
        )
    standing[near] = world.heights(places[near], sky, -2, _GROUND)
    clearing[near] = world.heights(places[near], sky, -2, _GROUND | _WALLS)
    walled = clearing > standing + 1e-3
    underside[walled] = world.heights(places[walled], -2, sky, _WALLS)
    passable = (underside > standing) & (standing > start[1] - _CHASM)
    return Terrain(low, *(v.reshape(grid.shape[:2]) for v in (standing, clearing, passable)))
