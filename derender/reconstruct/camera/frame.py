"""From the fit's frame to the state's, and what the camera's errors do to a point in it."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import replace

import numpy as np

from derender.fit.body import Body
from derender.fit.camera import HEADING, HEIGHT
from derender.geometry.rotation import Array, euler_from_matrix, matrix_from_quaternion
from derender.geometry.similarity import Similarity
from derender.reconstruct.camera.viewpoint import Viewpoint
from derender.state.labels import AGENT
from derender.track.types import Observations
from derender.worlds.flat import FlatWorld

_ESTIMATED_SCALE = 0.04  # The share by which an estimated camera's distances are uncertain.
_MEASURED_SCALE = 0.015  # The same, when the user gives a size.


def state_frame(scene: Observations, viewpoint: Viewpoint, bodies: Sequence[Body]) -> Similarity:
    """What is known of the camera is kept, and the world's conventions give the rest."""
    camera, world, known = viewpoint.camera, viewpoint.world, viewpoint.known
    if isinstance(world, FlatWorld):
        scale = 1 / world.oversize(bodies)
        return Similarity(0, scale, scale * np.multiply(world.plane.camera.position, (1, 0, 1)))
    turn = 0.0
    if known.rotation:
        turn = euler_from_matrix(matrix_from_quaternion(known.rotation))[1] - camera.values[HEADING]
    if known.position:
        x, y, z = known.position
        return Similarity(
            turn, (y - world.ground) / camera.pinhole.position[1], np.array([x, world.ground, z])
        )
    frame = Similarity(turn, 1 / world.oversize(bodies), np.zeros(3))
    small = [body for body in bodies if body.label <= AGENT] or bodies
    carried = np.reshape([frame.carry(body.rest).center for body in small], (-1, 3))
    x, z = world.origin(scene, frame.carry_camera(camera.pinhole), carried)
    return replace(frame, shift=np.array([x, world.ground, z]))


def camera_doubt(viewpoint: Viewpoint, is_measured: bool) -> Callable[[Array], Array]:
    """How far a point moves as the camera does within its errors, if its pixel and height stay."""
    camera, pinhole = viewpoint.camera, viewpoint.camera.pinhole
    if viewpoint.source != "estimate":
        return lambda _: np.zeros(3)
    others = np.arange(7) != HEIGHT
    variances, ways = np.linalg.eigh(viewpoint.covariance * np.outer(others, others))
    matrices = camera.projection(camera.values + 0.01 * (ways * np.sqrt(variances.clip(0))).T)
    inverses = np.linalg.inv(matrices[..., :3])
    scale = 0 if viewpoint.known.position else _MEASURED_SCALE if is_measured else _ESTIMATED_SCALE

    def doubt(point: Array) -> Array:
        way = point - pinhole.position
        rays = inverses @ np.append(pinhole.project(point), 1)
        fall = min(way[1], -0.05 * np.linalg.norm(way))  # Near the horizon, size gives the depth.
        depth = pinhole.to_camera(point)[2]
        across = rays * depth - way
        moves = 100 * (across - way * across[:, 1:2] / fall)
        return np.sqrt((moves**2).sum(axis=0) + (scale * np.linalg.norm(way)) ** 2)

    return doubt
